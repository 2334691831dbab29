"""What Form learns from all its players together, and how a program keeps that."""

import json
from datetime import date

import numpy as np
import polars as pl
import pytest

import formbook as fb
from formbook.systems import form_cells
from tests.analysis.sports import sport
from tests.systems.cases import figures, near
from tests.systems.explanations import assert_adds_up

FORM = fb.Form()
NEW = FORM.rating()


def stored(value):
    return json.loads(json.dumps(value))


def test_single_updates_with_a_stored_pool_agree_with_a_replay():
    rows = sport(600, 60, spread=300, home=50, surface=80)[0]
    pool, players, last_played = stored(fb.Pool(home=True)), {}, {}

    def on(day: date, name: str):
        rating = fb.Rating(*players[name]) if name in players else NEW
        return FORM.idle(rating, (day - last_played.get(name, day)).days)

    for day, home, away, *points, context in rows.rows():
        result = float(points[0] > points[1])
        a, b = FORM.duel(
            on(day, home), on(day, away), result, points=points, context=context, pool=pool
        )
        players[home], players[away], pool = stored([a, b, fb.Pool.of(a)])
        last_played[home] = last_played[away] = day
    for name, replayed in dict(fb.rate(rows, FORM)).items():
        assert figures(on(day, name)) == near(figures(replayed), 1e-7)


def test_single_updates_without_a_pool_stay_near_a_replay():
    rows = sport(2000, 100, spread=300)[0]
    bare = rows.select(a="home", b="away", result=pl.col("home_score") > pl.col("away_score"))
    players = {}
    for a, b, won in bare.rows():
        players[a], players[b] = FORM.duel(players.get(a, NEW), players.get(b, NEW), int(won))
    replayed = fb.rate(bare.cast({"result": pl.Int8}), FORM)
    assert np.std([players[name].rating - replayed[name].rating for name in players]) < 40


def test_only_a_newcomer_starts_at_the_pools_level():
    pool, leader = fb.Pool(level=300), FORM.rating(2400, 50)
    at_start, just_above, by_hand, newcomer = (
        FORM.duel(leader, loser, pool=pool)[1].rating
        for loser in (FORM.rating(1500), FORM.rating(1500.001), NEW._replace(rating=1499), NEW)
    )
    assert by_hand < at_start < 1500
    assert just_above == near(at_start, 0.002)
    assert 1780 < newcomer < 1800


def test_an_opening_rating_of_1500_is_kept():
    rows = [{"winner": "Old", "loser": f"New {number}"} for number in range(20)]
    history = fb.rate(
        [*rows, {"winner": "Old", "loser": "Ann"}], FORM, opening={"Ann": 1500}
    ).history
    assert history["before"][-3] < history["before"][-1] == 1500


def test_a_rating_stored_by_version_0_1_plays_on():
    # As that version stored two newcomers after a duel, and as it then rated a second.
    rest = [1093.284412830514, 1216.7677758019072, 1, 6.451612903225801, 0, 1, 0, 0, 0, 0, 0]
    winner, loser = (
        fb.Rating(rating, 132.2934261605172, 1, None, [sign * 2.8691852847268136, *rest], [])
        for rating, sign in ((1545.906964555629, 1), (1454.093035444371, -1))
    )
    assert fb.Pool.of(winner).seen == 1
    wanted = [1585.110143414126, 125.88963357215668, 1427.7930823923257, 125.88963357215668]
    assert figures(FORM.duel(winner, loser)) == near(wanted)


def test_each_cell_is_stored_under_the_name_by_which_the_formulas_know_it():
    for number, name in enumerate(FORM.cells):
        constant = "HAS_HOME" if name == "pool_home" else name.removeprefix("pool_").upper()
        assert getattr(form_cells, constant) == number


@pytest.mark.parametrize("spread", [50, 500])
def test_the_band_is_honest_in_a_pool_of_any_spread(spread):
    run = fb.simulate(FORM, players=24, spread=spread, rounds=40, seasons=20, tell=False)
    assert 0.90 <= run.coverage <= 0.98


def test_the_slopes_are_those_of_a_replay_with_another_spread():
    rows, wider = sport(40, 8)[0].select(winner="home", loser="away"), 1.001
    fixed = {"spread_doubt": 0, "pace_doubt": 0, "form": 0}
    before, after = (fb.rate(rows, fb.Form(deviation=60 * by, **fixed)) for by in (1, wider))
    cell = FORM.cells.index("spread_slope")
    slopes = [FORM.to_state(before[name])[cell] for name in before]
    moves = [(after[name].rating - before[name].rating) / np.log(wider) for name in before]
    assert slopes == near(moves, 0.15 * max(moves))


@pytest.mark.parametrize("spread", [60, 400])
def test_a_newcomer_is_provisional_and_a_regular_is_not_at_any_spread(spread):
    rows = sport(1500, spread=spread)[0]
    ratings = fb.rate(rows, FORM).add([{"winner": "P0", "loser": "Ann"}])
    assert ratings.table.filter("provisional")["player"].to_list() == ["Ann"]


def test_at_first_the_odds_go_by_the_numbers():
    certain = FORM.rating(1500, 0)
    assert FORM.predict(certain, [certain] * 10) == near(1 / 11, 0.002)


@pytest.mark.parametrize("worth", [-100, 400])
def test_it_learns_what_twice_the_players_are_worth(worth):
    random, chance, rows = np.random.default_rng(0), 1 / (1 + 10 ** (-worth / 400)), []
    for match in range(600):
        won = random.random() < chance
        for player, team in zip(random.permutation(12), (1, 1, 2), strict=False):
            place = 1 if won == (team == 1) else 2
            rows.append({"match": match, "player": f"P{player}", "team": team, "place": place})
    pool, certain = fb.Pool.of(fb.rate(rows, FORM)["P0"]), FORM.rating(1500, 0)
    assert FORM.predict([certain] * 2, certain, pool=pool) == near(chance, 0.05)


def test_part_of_a_match_is_worth_less_than_the_whole():
    def gains(weights):
        winners, _ = FORM.update([[NEW] * 2, [NEW] * 2], weights=weights)
        for explanation in FORM.explain([[NEW] * 2, [NEW] * 2], weights=weights):
            assert_adds_up(explanation)
        return [each.rating - 1500 for each in winners]

    whole = gains(None)[0]
    assert gains([[0.1, 0.1], [0.1, 0.1]]) == near([whole / 10] * 2)
    full, half = gains([[1, 0.5], [1, 1]])
    assert half == near(full / 2)
    assert half < whole
    assert 0 < FORM.update([NEW, NEW], weights=[0.5, 1])[0].rating < FORM.duel(NEW, NEW)[0].rating


def test_a_player_who_never_came_on_changes_nothing():
    (ann, benched), bob = FORM.update([[NEW, FORM.rating(2000)], NEW], weights=[[1, 0], 1])
    assert figures([ann, bob]) == near(figures(FORM.duel(NEW, NEW)))
    assert benched.rating == 2000


def test_quality_falls_with_a_gap_with_doubt_and_with_uneven_numbers():
    level, ahead = FORM.rating(1500, 0), FORM.rating(1900, 0)
    assert FORM.quality([level, level]) == near(1)
    assert FORM.quality([level, ahead, level]) == near(2 / 11)
    assert FORM.quality([level, [level] * 3]) < FORM.quality([NEW, NEW]) < 1


@pytest.mark.parametrize("pool", [(), "pool", [0.0] * 12, fb.Pool(level=float("nan")), NEW])
def test_a_bad_pool_is_refused(pool):
    with pytest.raises(fb.InputError, match="pool"):
        FORM.duel(NEW, NEW, pool=pool)
