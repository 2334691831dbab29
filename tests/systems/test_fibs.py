import random
from collections import defaultdict
from math import sqrt

import pytest

import formbook as fb
from tests.systems.cases import near


@pytest.mark.parametrize(("count_current", "change"), [(False, 22.3607), (True, 22.1371)])
def test_two_newcomers_over_five_points(count_current, change):
    fibs = fb.Fibs(count_current=count_current)
    winner, loser = fibs.duel(fibs.rating(), fibs.rating(), length=5)
    assert (winner.rating, loser.rating) == near((1500 + change, 1500 - change), 5e-5)
    assert winner.experience == loser.experience == 5


@pytest.mark.parametrize(("count_current", "after"), [(False, 1541.53), (True, 1540.95)])
def test_a_newcomer_beats_1925_over_seven_points(count_current, after):
    fibs = fb.Fibs(count_current=count_current)
    winner, _ = fibs.duel(fibs.rating(), fibs.rating(1925), length=7)
    assert winner.rating == near(after, 0.005)


@pytest.mark.parametrize(
    ("gap", "chances"),
    [
        (100, [0.529, 0.550, 0.564, 0.576, 0.585, 0.594]),
        (400, [0.613, 0.689, 0.737, 0.772, 0.799, 0.822]),
    ],
)
def test_a_longer_match_favours_the_favourite(gap, chances):
    fibs = fb.Fibs()
    pair = fibs.rating(1500 + gap), fibs.rating()
    assert [fibs.predict(*pair, length=n) for n in (1, 3, 5, 7, 9, 11)] == near(chances, 5e-4)


def test_favourite_by_50_over_25_points():
    fibs = fb.Fibs()
    chance = fibs.predict(fibs.rating(1550), fibs.rating(), length=25)
    assert chance == near(0.571463117408381, 1e-14)


@pytest.mark.parametrize(("experience", "k"), [(0, 5), (150, 3.5), (400, 1), (9000, 1)])
def test_each_player_has_their_own_k(experience, k):
    fibs = fb.Fibs()
    winner, loser = fibs.duel(fibs.rating(experience=experience), fibs.rating(experience=300))
    assert (winner.rating, loser.rating) == near((1500 + 2 * k, 1500 - 2 * 2))


def test_a_rating_is_provisional_below_400_experience():
    rows = [
        {"winner": "Ann", "loser": "Bob", "length": 399},
        {"winner": "Ann", "loser": "Cy", "length": 1},
    ]
    table = fb.rate(rows).table
    provisional = dict(table.select("player", "provisional").iter_rows())
    assert provisional == {"Ann": False, "Bob": True, "Cy": True}


def test_random_matches_follow_the_published_formula():
    chance, rows = random.Random(1), []
    ratings, experience = defaultdict(lambda: 1500.0), defaultdict(int)
    for _ in range(1500):
        winner, loser = (f"P{number}" for number in chance.sample(range(20), 2))
        length = chance.choice([1, 3, 5, 7, 11, 25])
        rows.append({"winner": winner, "loser": loser, "length": length})
        upset = 1 / (1 + 10 ** (abs(ratings[winner] - ratings[loser]) * sqrt(length) / 2000))
        p = upset if ratings[winner] > ratings[loser] else 1 - upset
        for player, sign in ((winner, 1), (loser, -1)):
            ratings[player] += sign * 4 * max(1, 5 - experience[player] / 100) * sqrt(length) * p
            experience[player] += length
    table = fb.rate(rows).table
    assert dict(table.select("player", "rating").iter_rows()) == near(dict(ratings))
    assert dict(table.select("player", "experience").iter_rows()) == experience


def test_a_real_club_gets_its_published_table(real_data):
    folder = real_data / "backgammon"
    lines = (folder / "club-ratings.md").read_text(encoding="utf-8").splitlines()[2:]
    published = {
        name: (int(rating.replace(",", "")), int(experience))
        for _, _, name, rating, _, experience, _ in (line.split("|") for line in lines)
    }
    ratings = fb.rate(folder / "club-matches.md", fb.Fibs(start=1800, boost=1))
    ours = {name: (round(ratings[name].rating), ratings[name].experience) for name in ratings}
    assert len(published) == 71
    assert ours == published
