"""Ratings that a program keeps: saved and loaded, begun from nothing, or carried into a season."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import polars as pl
import pytest
from hypothesis import Phase, given, settings
from polars.testing import assert_frame_equal

import formbook as fb
from tests.engine.logs import ANY_SHAPE, duels, every_system, logs

STORED = Path(__file__).with_name("stored")
SPRING = duels("2025-01-01 Ann Bob", "2025-01-03 Ann Cy", "2025-03-01 Cy Bob")
WINTER = duels("2025-12-01 Ann Cy", "2025-12-09 Di Ann")


def reloaded(ratings, folder, **options):
    ratings.save(folder / "club.ratings")
    return fb.load(folder / "club.ratings", **options)


def rewritten(path, name, change):
    """A copy of a saved file, with one part changed."""
    with ZipFile(path) as old, ZipFile(copy := path.with_suffix(".changed"), "w") as new:
        for each in old.namelist():
            content = old.read(each)
            if each == name == "manifest.json":
                content = json.dumps(change(json.loads(content)))
            elif each == name:
                change(pl.read_parquet(content)).write_parquet(buffer := io.BytesIO())
                content = buffer.getvalue()
            new.writestr(each, content)
    return copy


@every_system
@settings(max_examples=5, phases=[Phase.generate])
@given(logs(ANY_SHAPE))
def test_add_goes_on_exactly_from_a_loaded_file(tmp_path_factory, system, matches):
    half = len(matches) // 2
    first, rest = (matches.take(part) for part in np.split(np.arange(len(matches)), [half]))
    opening = {"P1": system.rating(system.start + 5, experience=9), "Old": system.rating()}
    kept = fb.rate(first, system, opening=opening)
    loaded = reloaded(kept, tmp_path_factory.mktemp("saved"))
    assert loaded.system == system
    assert dict(loaded.add(rest)) == dict(kept.add(rest))
    whole = fb.rate(matches, system, opening=opening)
    assert_frame_equal(loaded.add(rest).table, whole.table)
    assert_frame_equal(loaded.add(rest).history, whole.history)


@pytest.mark.parametrize("path", sorted(STORED.glob("*.ratings")), ids=lambda path: path.stem)
def test_a_file_from_each_release_opens_and_goes_on(path):
    ratings = fb.load(path)
    table = pl.read_csv(path.with_suffix(".csv"), try_parse_dates=True)
    assert_frame_equal(ratings.table.select(table.columns), table, check_dtypes=False)
    assert ratings.history["match"].max() == 12
    later = ratings.add(duels("2026-01-01 Ann Bob"))
    assert later["Ann"].experience == ratings["Ann"].experience + 1


def test_loading_plays_no_match(tmp_path, monkeypatch):
    ratings = fb.rate(SPRING)
    loaded = reloaded(ratings, tmp_path)
    monkeypatch.setattr("formbook.engine.ratings.replay", None)
    assert loaded["Ann"] == ratings["Ann"]


def test_a_loaded_file_keeps_its_day_its_past_and_its_way_of_reading(tmp_path):
    rows = [{"on": "01/02/2025", "W": "Ann", "L": "Robert"}]
    options = {"columns": {"date": "on", "winner": "W", "loser": "L"}, "dates": "dmy"}
    ratings = fb.rate(rows, "glicko", as_of="2025-06-01", aliases={"Robert": "Bob"}, **options)
    loaded = reloaded(ratings, tmp_path)
    assert_frame_equal(loaded.table, ratings.table)
    earlier = [{"on": "01/01/2025", "W": "Robert", "L": "Cy"}]
    assert_frame_equal(loaded.add(earlier).history, ratings.add(earlier).history)
    assert set(loaded.add(earlier).as_of("2025-01-15")) == {"Bob", "Cy"}


@dataclass(frozen=True, kw_only=True)
class Flat(fb.Pairwise):
    k: float = fb.parameter(10.0, "K")

    def settle(self, state, surprise, information, length, part):
        return state[0] + self.k * surprise, state[1], state[2] + length


def test_a_users_system_must_be_handed_in(tmp_path):
    ratings = fb.rate(SPRING, Flat(k=4))
    assert reloaded(ratings, tmp_path, system=Flat).system == Flat(k=4)
    with pytest.raises(fb.InputError, match="Pass its class"):
        reloaded(ratings, tmp_path)
    with pytest.raises(fb.InputError, match='by "flat", not by "elo"'):
        reloaded(ratings, tmp_path, system=fb.Elo)


def test_cells_are_found_by_name_and_a_missing_one_means_a_replay(tmp_path):
    ratings = fb.rate(SPRING, "glicko2")
    ratings.save(path := tmp_path / "club.ratings")
    for change in (lambda t: t.select(t.columns[::-1]), lambda t: t.drop("volatility")):
        assert dict(fb.load(rewritten(path, "current/states.parquet", change))) == dict(ratings)


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("manifest.json", lambda m: m | {"version": 2}, "later Formbook"),
        ("manifest.json", lambda m: m | {"parameters": {"k": -1}}, "k must be"),
        ("manifest.json", lambda m: [], "damaged"),
        ("matches/seats.parquet", lambda t: t.with_columns(player=99), "damaged"),
        ("matches/seats.parquet", lambda t: t.with_columns(begins_side=False), "damaged"),
        ("matches/seats.parquet", lambda t: t.head(3), "damaged"),
        ("current/states.parquet", lambda t: t.with_columns(rating=np.nan), "damaged"),
    ],
)
def test_a_file_whose_parts_are_wrong_is_refused(tmp_path, name, change, cause):
    fb.rate(SPRING).save(path := tmp_path / "club.ratings")
    with pytest.raises(fb.InputError, match=cause):
        fb.load(rewritten(path, name, change))


def test_a_cut_spoilt_or_missing_file_is_refused(tmp_path):
    ratings = fb.rate(SPRING)
    ratings.save(path := tmp_path / "club.ratings")
    whole = path.read_bytes()
    for spoilt in (
        b"",
        b"winner,loser\nAnn,Bob\n",
        whole[:-30],
        whole[:2000] + bytes(99) + whole[2099:],
    ):
        path.write_bytes(spoilt)
        with pytest.raises(fb.InputError, match=r"club\.ratings is damaged"):
            fb.load(path)
    with pytest.raises(fb.InputError, match="can't be read"):
        fb.load(tmp_path / "absent")
    with pytest.raises(fb.InputError, match="can't be saved"):
        ratings.save(tmp_path / "absent" / "club.ratings")


@every_system
def test_ratings_can_begin_with_no_matches(system, tmp_path):
    empty = reloaded(fb.rate([], system), tmp_path)
    assert (len(empty), len(empty.table), len(empty.history), empty.day) == (0, 0, 0, None)
    assert empty.get("Ann") is None
    assert empty.get("Ann", system.rating()) == system.rating()
    grown, direct = empty.add([]).add(SPRING[:1]).add(SPRING[1:]), fb.rate(SPRING, system)
    assert grown.get("Ann") == direct["Ann"]
    assert_frame_equal(grown.history.drop("line"), direct.history.drop("line"))


def test_opening_ratings_meet_the_same_players_whenever_the_matches_come():
    opening = {"ANN": 1600, "Bob": 1400}
    for options in ({}, {"exact_names": False}):
        later = fb.rate([], "elo", opening=opening, **options).add(SPRING)
        assert dict(later) == dict(fb.rate(SPRING, "elo", opening=opening, **options))


def test_no_results_and_no_system_is_an_error():
    with pytest.raises(fb.InputError):
        fb.rate([])


@every_system
def test_a_new_season_ages_players_as_add_does(system):
    old = fb.rate(SPRING, system)
    for season in (fb.rate(WINTER, opening=old), fb.rate([], opening=old).add(WINTER)):
        assert dict(season) == dict(old.add(WINTER))
        assert season.table["matches"].sum() == 4
        assert season.history["days_idle"].to_list() == [332, 275, None, 8]


def test_idle_time_runs_on_into_another_system():
    old = fb.rate(SPRING, fb.Glicko(growth=0))
    season = fb.rate(WINTER, fb.Glicko(growth=30), opening=old)
    days = 275
    expected = (old["Ann"].deviation ** 2 + 30**2 * days / 30) ** 0.5
    assert season.history["deviation_before"][0] == pytest.approx(expected)


def test_results_from_before_the_opening_take_no_time_back():
    old = fb.rate(WINTER, "glicko")
    expected = fb.rate(SPRING, "glicko", opening=dict(old))
    assert_frame_equal(fb.rate(SPRING, opening=old).table, expected.table)
    assert_frame_equal(fb.rate([], opening=old).add(SPRING).table, expected.table)
    assert dict(fb.rate([], opening=old).as_of("2020-01-01")) == dict(old)


def test_the_history_has_what_was_known_before_each_match():
    history = fb.rate(SPRING, fb.Glicko2()).history.filter(player="Cy")
    assert history["days_idle"].to_list() == [None, 57]
    assert history["volatility_before"][0] == 0.06
    grown = (
        history["deviation"][0] ** 2 + (history["volatility_before"][1] * 173.7178) ** 2 * 57 / 30
    )
    assert history["deviation_before"].to_list() == pytest.approx([350, grown**0.5])


@pytest.mark.parametrize("system", ["glicko2", "form"])
def test_what_was_known_before_does_not_depend_on_the_result(system):
    won, lost = (
        fb.rate([*SPRING, *duels(last)], system).history.tail(2).sort("player")
        for last in ("2025-05-01 Ann Bob", "2025-05-01 Bob Ann")
    )
    known = pl.selectors.ends_with("before") | pl.selectors.by_name("days_idle")
    assert won.select(known).width == 4
    assert_frame_equal(won.select(known), lost.select(known))
