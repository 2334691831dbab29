from dataclasses import replace

import numpy as np
import pytest

import formbook as fb
from tests.systems.cases import figures, near, random_sides

both = pytest.mark.parametrize("system", [fb.TrueSkill(), fb.WengLin()], ids=lambda s: s.name)


@both
def test_a_player_moves_by_their_share_of_the_match(system):
    new = system.rating()
    (whole, half, none), _ = system.update([[new] * 3, [new] * 2], weights=[[1, 0.5, 0], [1, 1]])
    assert whole.rating - 25 == near(2 * (half.rating - 25))
    assert half.rating > none.rating == 25


@both
def test_a_player_who_never_came_on_changes_nothing_for_the_others(system):
    system = fb.TrueSkill(draw_probability=0) if system.name == "trueskill" else system
    (a, benched), (b,) = random_sides(system, [2, 1])
    (new_a, _), new_b = system.update([[a, benched], b], weights=[[1, 0], 1])
    assert figures([new_a, new_b]) == near(figures(system.duel(a, b)))


@both
@pytest.mark.parametrize(
    ("weights", "cause"),
    [([1], "shape"), ([[1, 1], 1], "shape"), ([1.5, 1], "from 0 to 1"), ([1, 0], "side 2")],
)
def test_bad_weights_are_refused(system, weights, cause):
    with pytest.raises(fb.InputError, match=cause):
        system.update([system.rating()] * 2, weights=weights)


@pytest.mark.parametrize("kind", [fb.Elo, fb.Fibs, fb.Glicko, fb.Glicko2])
def test_other_systems_refuse_weights_and_name_those_that_take_them(kind):
    with pytest.raises(fb.InputError, match="TrueSkill or Weng-Lin"):
        kind().update([kind().rating()] * 2, weights=[1, 0.5])


def test_results_with_partial_play_are_rated_as_update_rates_them():
    rows = [
        {"match": 1, "player": player, "team": team, "place": team, "partial_play": share}
        for player, team, share in [("Ann", 1, 1), ("Bob", 1, 0.25), ("Cy", 2, 0.5)]
    ]
    ratings, new = fb.rate(rows), fb.WengLin().rating()
    expected = fb.WengLin().update([[new, new], new], weights=[[1, 0.25], 0.5])
    assert figures(ratings[row["player"]] for row in rows) == near(figures(expected))
    with pytest.raises(fb.InputError, match="no rule for partial play"):
        fb.rate(rows, "elo")


@both
def test_a_forecast_takes_weights(system):
    new = system.rating()
    sides, weights = [[new, new], [new, new]], [[1, 0.5], [1, 1]]
    expected = system.predict(*sides, weights=weights)
    win, draw, _ = system.chances(*sides, weights=weights)
    assert expected < 0.5
    assert [win + draw / 2, system.first_place(sides, weights=weights)[0]] == near([expected] * 2)


@both
@pytest.mark.parametrize("sizes", [[1, 1], [2, 3], [1, 1, 1]], ids=str)
@pytest.mark.parametrize("part", [0.9, 0.1, 0.01])
def test_part_of_a_match_is_worth_that_part_of_the_whole(system, sizes, part):
    sides = random_sides(system, sizes)
    weights = [[part] * size for size in sizes]
    before, whole, partial = (
        np.array(figures(each)).reshape(-1, 2).T
        for each in (sides, system.update(sides), system.update(sides, weights=weights))
    )
    assert partial[0] - before[0] == near(part * (whole[0] - before[0]))
    assert (partial[1] > whole[1]).all()
    assert system.predict(*sides[:2], weights=weights[:2]) == near(system.predict(*sides[:2]))


def test_two_who_hardly_played_are_not_prised_apart_by_the_draw_margin():
    system = fb.TrueSkill()
    new = system.rating()
    _, second, third = system.update([new] * 3, weights=[1, 0.01, 0.01])
    assert 25 < second.rating <= system.duel(new, new)[0].rating + 0.01
    assert third.rating < 25


@both
def test_forecasts_by_name_take_weights(system):
    ratings = fb.rate([{"winner": "Ann", "loser": "Bob"}], system, opening={"Cy": 20})
    sides, alone = [["Ann", "Cy"], "Bob"], ["Ann", "Bob"]
    benched = {"weights": [[1, 0], 1]}
    assert ratings.predict(*sides, **benched) == near(ratings.predict(*alone), 0.002)
    assert ratings.chances(*sides, **benched) == near(ratings.chances(*alone), 0.01)
    assert ratings.first_place(sides, **benched) == near(ratings.first_place(alone), 0.002)
    assert ratings.quality(sides, **benched) == near(ratings.quality(alone))


@both
@pytest.mark.parametrize("ranks", [None, [2, 1], [1, 1]])
def test_two_teams_without_weights_are_rated_as_if_all_played_throughout(system, ranks):
    system = replace(system, advantage=1.5)
    team, (alone,) = random_sides(system, [3, 1])
    whole = system.update([team, alone], ranks, weights=[[1] * 3, 1], length=3)
    assert system.update([team, alone], ranks, length=3) == whole
