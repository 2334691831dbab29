import random
from collections import Counter
from functools import partial

import pytest

import formbook as fb
from tests.events.playing import play_out, play_round

FIGURES = {"Ann": 1700, "Bob": 1600, "Cy": 1500, "Di": 1400, "Ed": 1350}
# With so much experience, Elo has next to no doubt of a rating.
RATINGS = fb.rate(
    [],
    fb.Elo(k=0.001),
    opening={name: fb.Rating(figure, 0.001, experience=10**6) for name, figure in FIGURES.items()},
)


def beats(a, b):
    return 1 / (1 + 10 ** ((FIGURES[b] - FIGURES[a]) / 400))


def chances(event, place=1, ratings=RATINGS, seasons=20_000):
    frame = ratings.outlook(event, seasons=seasons).filter(place=place)
    return dict(frame.select("player", "chance").iter_rows())


def exactly(event):
    """By playing out every way that a knockout can go."""
    if event.finished:
        return Counter({(row.player, row.place): 1 for row in event.table})
    first, total = event.pairings[0], Counter()
    for a, b in ((first.a, first.b), (first.b, first.a)):
        total.update({key: beats(a, b) * each for key, each in exactly(event.record(a, b)).items()})
    return total


@pytest.mark.parametrize(
    "make", [fb.Knockout, partial(fb.Knockout, consolation=True), fb.DoubleKnockout]
)
def test_a_knockout_agrees_with_every_way_that_it_can_go(make):
    for event in (make(FIGURES), play_round(make(FIGURES)), make(FIGURES).withdraw("Bob")):
        expected = exactly(event)
        for player, place, chance in RATINGS.outlook(event, seasons=40_000).iter_rows():
            assert chance == pytest.approx(expected[player, place], abs=0.012)


@pytest.mark.parametrize(
    ("make", "tolerance"), [(fb.RoundRobin, 0.05), (partial(fb.Swiss, rounds=3), 0.07)]
)
def test_an_event_on_points_agrees_with_playing_it(make, tolerance):
    event, chance, wins = play_round(make(FIGURES)), random.Random(1), Counter()
    for _ in range(500):
        done = play_out(event, lambda each: int(chance.random() < beats(each.a, each.b)))
        wins.update({player: 1 / len(done.winners) / 500 for player in done.winners})
    assert chances(event) == pytest.approx({name: wins[name] for name in FIGURES}, abs=tolerance)


@pytest.mark.parametrize("seed", range(12))
def test_a_finished_event_has_the_places_of_its_tie_breaks(seed):
    chance = random.Random(seed)
    event = [fb.RoundRobin(FIGURES, twice=seed % 2), fb.Swiss(FIGURES, rounds=3)][seed % 3 > 0]
    done = play_out(event, lambda each: chance.choice([0, 0.5, 1]))
    sharing = Counter(row.place for row in done.table)
    for row in done.table:
        found = chances(done, row.place, seasons=2000)[row.player]
        assert found == pytest.approx(1 / sharing[row.place], abs=0.05)


def test_each_box_has_its_own_places():
    frame = RATINGS.outlook(fb.RoundRobin(FIGURES, boxes=2), seasons=20_000)
    assert len(frame) == 3 * 3 + 2 * 2
    assert frame.filter(player="Di", place=1, box=2)["chance"][0] == pytest.approx(0.571, abs=0.012)


def test_longer_matches_favour_the_better_player_under_fibs():
    opening = {name: fb.Rating(FIGURES[name], 0.001, experience=10**6) for name in ("Ann", "Di")}
    ratings = fb.rate([], fb.Fibs(), opening=opening)
    for length, expected in [(1, 0.586), (9, 0.738)]:
        event = fb.Knockout(["Ann", "Di"], length=length)
        assert chances(event, ratings=ratings)["Ann"] == pytest.approx(expected, abs=0.012)


@pytest.mark.parametrize("doubles", [False, True])
def test_open_play_is_played_to_its_last_round_with_newcomers(doubles):
    found = chances(fb.OpenPlay([*FIGURES, "Flo"], doubles, rounds=4))
    assert max(found, key=found.get) == "Ann"
    assert sum(found.values()) == pytest.approx(1)


def test_names_and_numbers_may_be_mixed():
    assert set(chances(fb.Knockout([7, "Ann"]), seasons=10)) == {"7", "Ann"}
