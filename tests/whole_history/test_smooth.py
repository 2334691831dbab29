from datetime import date
from math import pi, sqrt

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import formbook as fb
from formbook.engine.whole_history import bands, curvature, strips
from formbook.smoothing import smooth
from tests.engine.logs import ANY_SHAPE, DUELS, duels, logs
from tests.whole_history.seasons import POINTS, by_number, season

THREE_TO_ONE = duels(*["Ann Bob"] * 30, *["Bob Ann"] * 10)


def field(*places):
    return [{"match": 1, "player": seat, "place": place} for seat, place in enumerate(places)]


def chain(players, wins, losses):
    """Each player meets only the next."""
    first = np.repeat(np.arange(players - 1), wins + losses)
    results = np.tile([1] * wins + [0] * losses, players - 1)
    return pl.DataFrame({"a": first, "b": first + 1, "result": results})


@settings(max_examples=30)
@given(st.one_of(logs(DUELS), logs(ANY_SHAPE)))
def test_the_table_has_the_columns_and_the_tallies_of_a_replay(matches):
    ours, replayed = (
        ratings.table.sort("player") for ratings in (smooth(matches), fb.rate(matches, "elo"))
    )
    tallies = ["player", "matches", "wins", "draws", "losses", "experience", "last_played"]
    assert ours.drop("best_rank", "worst_rank").schema == replayed.schema
    assert ours[tallies].equals(replayed[tallies])
    assert ours["rating"].mean() == pytest.approx(1500)


def test_the_history_is_by_name_and_then_by_date():
    history = smooth(season(3, 12, 60, days=20)[0]).history
    assert history.equals(history.sort("player", "date"))


def test_a_later_result_changes_an_earlier_rating():
    early = ["2024-01-01 Ann Bob", "2024-01-01 Bob Ann", "2024-01-01 Cy Di", "2024-01-01 Di Cy"]
    history = smooth(duels(*early, *["2024-02-01 Bob Cy"] * 5)).history
    rating = dict(history.filter(date=date(2024, 1, 1)).select("player", "rating").rows())
    assert rating["Ann"] > rating["Di"] + 50


@pytest.mark.parametrize("prior", [1, 0])
def test_unbeaten_players_get_finite_ordered_ratings_and_a_note(prior):
    fit = smooth(duels("Ann Bob", "Bob Cy", "Cy Di"), drift=0, prior=prior)
    assert list(fit) == ["Ann", "Bob", "Cy", "Di"]
    assert fit.table["rank"].to_list() == [1, 2, 3, 4]
    assert fit.table["margin"].is_finite().all()
    assert fit.notes == (
        "Ann has never lost. Di has only ever lost. Only the prior keeps such a rating finite.",
    )


@pytest.mark.parametrize("prior", [1, 0])
def test_groups_that_never_met_are_each_in_order_with_a_note(prior):
    lines = ["Ann Bob"] * 2 + ["Bob Ann"] + ["Cy Di"] * 4 + ["Di Cy", "Ed Di", "Di Ed"]
    fit = smooth(duels(*lines), drift=0, prior=prior)
    assert fit["Ann"] > fit["Bob"]
    assert fit["Cy"] > fit["Di"]
    (note,) = fit.notes
    assert "2 groups that never met" in note
    assert "Ann and Bob have no link" in note


def test_an_unbeaten_group_gets_a_note_until_it_drops_half_a_point():
    pairs = [("Ann", "Bob", 0.5), ("Cy", "Di", 0.5), ("Ann", "Cy", 1)]
    fit = smooth(pl.DataFrame(pairs, ["a", "b", "result"], orient="row"), drift=0)
    assert "never lost to the rest" in fit.notes[0]
    assert fit.add([{"a": "Bob", "b": "Di", "result": 0.5}]).notes == ()


def test_equal_places_end_level_and_the_rest_in_order():
    table = smooth(field(1, 2, 3, 2, 4)).table
    assert table.select("rank", "player").rows() == [
        (1, "0"), (2, "1"), (2, "3"), (4, "2"), (5, "4")
    ]  # fmt: skip


def test_undated_results_are_bradley_terry_with_a_note():
    fit = smooth(THREE_TO_ONE)
    assert fit.table.equals(smooth(THREE_TO_ONE, drift=0).table)
    assert fit.history["date"].to_list() == [None, None]
    assert "no dates" in fit.notes[0]


def test_undated_results_at_the_start_take_the_first_date():
    fit = smooth(duels("Ann Bob")).add(duels("1960-05-01 Bob Ann", "1961-05-01 Bob Ann"))
    assert fit.history.filter(player="Ann").select("date", "matches").rows() == [
        (date(1960, 5, 1), 2),
        (date(1961, 5, 1), 1),
    ]


def test_lengths_follow_the_fibs_curve():
    fit = smooth([row | {"length": 9} for row in THREE_TO_ONE], prior=0, deviations=False)
    assert fit["Ann"].rating - fit["Bob"].rating == pytest.approx(2000 / 3 * np.log10(3), abs=0.01)
    assert fit.predict("Ann", "Bob", length=9) == pytest.approx(0.75, abs=1e-5)
    assert fit.predict("Ann", "Bob", length=36) == pytest.approx(0.9, abs=1e-5)


def test_an_advantage_is_fitted_only_where_the_source_names_one():
    rows = [(a, b, won) for a, b in ("AB", "BA") for won in [1] * 7 + [0] * 2]
    home, plain = (
        pl.DataFrame(rows, [*sides, "result"], orient="row") for sides in (["home", "away"], "ab")
    )
    fit = smooth(home, deviations=False)
    # 14 home wins to 4, and an imaginary one each way.
    assert fit.advantage == pytest.approx(400 * np.log10(15 / 5), abs=0.01)
    assert fit.predict("A", "B") == pytest.approx(0.75)
    assert fit.predict("A", "B", neutral=True) == pytest.approx(0.5)
    assert smooth(plain).advantage == smooth(home, neutral=True).advantage == 0


def test_a_forecast_allows_for_doubt_about_the_gap():
    flattening = 1 / sqrt(1 + 3 / pi**2 * (1 / 30 + 1 / 10))
    expected = 1 / (1 + 3**-flattening)
    assert smooth(THREE_TO_ONE, prior=0).predict("ann", "BOB") == pytest.approx(expected, abs=1e-5)


def test_first_place_shares_out_the_odds_and_a_team_is_its_mean():
    fit = smooth(season(6, 6, 50)[0], deviations=False)
    ratings = by_number(fit)
    odds = 10 ** (np.array([ratings[0], ratings[1:3].mean(), ratings[3]]) / 400)
    assert fit.first_place([0, [1, 2], "3"]) == pytest.approx(odds / odds.sum())


@pytest.mark.parametrize(("draws", "share"), [(0, 0), (2, 0.5)])
def test_draws_are_as_common_as_in_the_results(draws, share):
    fit = smooth([{"a": "Ann", "b": "Bob", "result": result} for result in [1, 0] + [0.5] * draws])
    assert fit.chances("Ann", "Bob") == pytest.approx(((1 - share) / 2, share, (1 - share) / 2))


def test_a_warm_start_gives_the_same_ratings_in_fewer_steps():
    rows, _ = season(7, 30, 2000, days=1000, drift=70)
    rows = rows.with_columns(
        player=pl.when(match=1999, place=1).then(pl.lit("New")).otherwise("player")
    )
    late = pl.col("match").is_in([0, 500, 1999])
    cold, earlier = smooth(rows, deviations=False), smooth(rows.filter(~late), deviations=False)
    for warm in (
        earlier.add(rows.filter(late)),
        smooth(rows, warm_start=earlier, deviations=False),
    ):
        assert warm.steps < cold.steps
        ours, theirs = (fit.history.sort("player", "date")["rating"] for fit in (warm, cold))
        assert ours.to_list() == pytest.approx(theirs.to_list(), abs=0.01)


def test_a_long_chain_converges_with_no_prior_to_steady_it(monkeypatch):
    monkeypatch.setattr(bands, "_MOST_DENSE", 0)
    fit = smooth(chain(800, 2, 2), prior=0, warm_start=smooth(chain(800, 3, 1), prior=0))
    assert by_number(fit) == pytest.approx(1500, abs=0.01)
    # Each link is a step of variance 1, and the end of n steps is √(n / 3) from their mean.
    assert by_number(fit, "deviation")[0] == pytest.approx(POINTS * sqrt(800 / 3), rel=0.2)


def test_a_field_that_always_finishes_in_one_order_does_not_overflow():
    rows = pl.DataFrame(field(*range(1, 101)))
    table = smooth(rows, prior=0, deviations=False).table
    assert table["player"].cast(int).to_list() == list(range(100))
    assert np.ptp(table["rating"].to_numpy()) > 750 * POINTS


def test_a_fit_that_does_not_converge_says_so():
    with pytest.raises(fb.InputError, match="did not converge: after 2 steps"):
        smooth(THREE_TO_ONE, max_steps=2)


def test_a_loss_that_rounding_has_flattened_is_a_fit_that_does_not_converge(monkeypatch):
    monkeypatch.setattr(curvature.Curvature, "_times", lambda _, vector: 0 * vector)
    with pytest.raises(fb.InputError, match="did not converge"):
        smooth(THREE_TO_ONE)


def test_bands_that_do_not_converge_say_so(monkeypatch):
    fit = smooth(season(8, 20, 200, days=500)[0])
    monkeypatch.setattr(bands, "_MOST_DENSE", 0)
    monkeypatch.setattr(curvature, "_PATIENCE", 1)
    monkeypatch.setattr(curvature, "_MOST_ITERATIONS", 1)
    with pytest.raises(fb.InputError, match="deviations did not converge"):
        _ = fit.table


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: smooth(THREE_TO_ONE, drift=float("nan")), "drift must be a number"),
        (lambda: smooth(THREE_TO_ONE, drift=0.2), "points a year"),
        (lambda: smooth(THREE_TO_ONE, prior=-1), "prior must be a number"),
        (lambda: smooth(THREE_TO_ONE, w2=14), 'no option "w2"'),
        (lambda: smooth(THREE_TO_ONE, warm_start=fb.rate(THREE_TO_ONE)), "what smooth returned"),
        (lambda: smooth(THREE_TO_ONE).predict("Ann", "Bobb"), 'Did you mean "Bob"'),
        (lambda: smooth(THREE_TO_ONE).predict("Ann", "ann"), '"Ann" is named twice'),
        (lambda: smooth(THREE_TO_ONE).predict("Ann", []), "a player in each"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(fb.InputError, match=message):
        mistake()


def test_tennis_in_hindsight_peaks_when_the_record_says(real_data):
    history = smooth(real_data / "sport" / "atp.csv", deviations=False).history
    peaks = history.sort("rating").unique("player", keep="last")
    year = dict(peaks.select("player", pl.col("date").dt.year()).rows())
    assert 2005 <= year["Roger Federer"] <= 2007
    assert 1993 <= year["Pete Sampras"] <= 1997


@pytest.mark.parametrize("fields", [0, 9])
def test_cutting_a_large_fit_into_strips_and_halves_changes_nothing(monkeypatch, fields):
    ranked = season(11, 12, 9, days=50, sides=4)[0].with_columns(pl.col("match") + 40)
    rows = pl.concat([season(10, 12, 40, days=50)[0], ranked.head(4 * fields)])
    whole = smooth(rows).table
    monkeypatch.setattr(strips, "_STRIP", 3)
    assert_frame_equal(smooth(rows).table, whole, rel_tol=1e-8)
