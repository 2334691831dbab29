import evalica
import polars as pl
import pytest

import formbook as fb
from tests.systems.cases import figures, near, random_duels


def test_a_400_point_edge_is_ten_to_one():
    elo = fb.Elo()
    assert elo.predict(elo.rating(1900), elo.rating()) == near(10 / 11)


@pytest.mark.parametrize("result", [1, 0.5, 0])
def test_the_change_is_k_times_the_surprise(result):
    elo = fb.Elo()
    a, b = elo.duel(elo.rating(1900), elo.rating(), result)
    change = 32 * (result - 10 / 11)
    assert (a.rating, b.rating) == near((1900 + change, 1500 - change))


def test_the_total_of_ratings_never_changes():
    assert fb.rate(random_duels(500)).table["rating"].sum() == near(12 * 1500)


def test_k_is_boosted_until_a_player_is_settled():
    elo = fb.Elo(k=20, boost=2, settled=30)
    new, settled = elo.duel(elo.rating(experience=29), elo.rating(experience=30))
    assert (new.rating, settled.rating) == near((1520, 1490))


def test_a_team_is_its_members_mean():
    elo = fb.Elo()
    (low, high), alone = elo.update([[elo.rating(1700), elo.rating(2100)], elo.rating()])
    assert (low.rating, high.rating, alone.rating) == near(
        (1700 + 32 / 11, 2100 + 32 / 11, 1500 - 32 / 11)
    )


def test_a_field_is_all_its_pairs_from_the_ratings_before():
    elo = fb.Elo()
    after = elo.update([elo.rating(), elo.rating(1900), elo.rating()])
    changes = [16 * (10 / 11 + 1 / 2), 16 * (-10 / 11 + 1 / 11), 16 * (-1 / 2 - 1 / 11)]
    assert figures(after)[::2] == near([1500 + changes[0], 1900 + changes[1], 1500 + changes[2]])


@pytest.mark.parametrize("k", [8, 32, 100])
def test_random_matches_agree_with_evalica(k):
    rows = random_duels(1000, seed=k)
    winners = {1: evalica.Winner.X, 0: evalica.Winner.Y, 0.5: evalica.Winner.Draw}
    theirs = evalica.elo(
        [row["a"] for row in rows],
        [row["b"] for row in rows],
        [winners[row["result"]] for row in rows],
        initial=1500,
        k=k,
    )
    ours = fb.rate(rows, fb.Elo(k=k)).table.select("player", "rating")
    assert dict(ours.iter_rows()) == near(theirs.scores.to_dict())


def test_a_real_ladder_gets_its_published_ratings(real_data):
    folder = real_data / "chess-ladder"
    ratings = fb.rate(folder / "games.csv", columns={"date": 1, "a": 2, "b": 3, "result": 4})
    published = dict(pl.read_csv(folder / "ratings.csv").iter_rows())
    assert dict(ratings.table.select("player", "rating").iter_rows()) == near(published, 1e-4)
