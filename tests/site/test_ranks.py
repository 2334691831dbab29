"""Who has a rank, how ranks move in a week, and what a night is celebrated for."""

import csv
import random
from datetime import date, timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from selectolax.lexbor import LexborHTMLParser

import formbook as fb
from formbook.site.api import schemas
from formbook.site.clubs.models import Club, Game, Opening, Player
from formbook.site.standings.memory import standings_of
from formbook.site.standings.night import night
from formbook.site.standings.ranks import active_table, table_with_movement
from formbook.site.standings.tables import rows_of
from formbook.site.web.recap import recap
from formbook.systems import all_systems
from tests.site.support import Page, get, id_of, play, table

# The `clock` stands at noon on 15 June.
LONG_AGO, A_WEEK_AGO, THIS_WEEK = "2025-05-01", "2025-06-08", "2025-06-09"


def rows(client, path="/", **query):
    """Each row's name, and what stands in its first cell."""
    found = LexborHTMLParser(client.get(path, query).text).css(".league tbody tr")
    return [
        (row.css_first("th") and row.css_first("th").text(), row.css_first("td").text())
        for row in found
    ]


@pytest.fixture
def newcomer_on_top(api, north):
    """Cy has the best rating, from one match to 9. Ann has an experience of 10, and Bob 19."""
    for winner, loser, length in (("Ann", "Bob", 5), ("Bob", "Ann", 5), ("Cy", "Bob", 9)):
        play(api, winner, loser, length=length)


def test_by_default_everyone_is_ranked(newcomer_on_top, visitor):
    assert rows(visitor) == [("Cy", "1"), ("Ann", "2"), ("Bob", "3")]


def test_the_page_the_csv_and_the_api_agree_on_who_is_ranked(newcomer_on_top, officer):
    settings = {"name": "North", "time_zone": "UTC", "usual_length": 5, "experience_for_rank": 10}
    assert officer.post("/desk/clubs/north", settings).status_code == 302
    below = (None, "Not ranked yet: that takes an experience of 10.")
    assert rows(officer) == [("Ann", "1"), ("Bob", "2"), below, ("Cy", "")]
    assert rows(officer, sort="-name") == [("Bob", "2"), ("Ann", "1"), below, ("Cy", "")]
    assert rows(officer, q="cy") == [below, ("Cy", "")]
    lines = csv.DictReader(officer.get("/?format=csv").content.decode("utf-8-sig").splitlines())
    assert [(row["player"], row["rank"]) for row in lines] == [
        ("Ann", "1"),
        ("Bob", "2"),
        ("Cy", ""),
    ]
    for query in ({}, {"club": "north"}):
        ranks = [(row["player"], row["rank"]) for row in table(officer, **query)]
        assert ranks == [("Ann", 1), ("Bob", 2), ("Cy", None)]
    assert get(officer, f"players/{id_of('Cy')}")["row"]["rank"] is None
    assert "No. 1 of 2." in officer.get(f"/players/{id_of('Ann')}").text
    assert "Not ranked yet" in officer.get(f"/players/{id_of('Cy')}").text


def test_one_clubs_rule_leaves_the_overall_table_alone(newcomer_on_top, south, visitor):
    Club.objects.filter(slug="north").update(experience_for_rank=10)
    assert rows(visitor)[0] == ("Cy", "1")
    assert rows(visitor, "/clubs/north")[0] == ("Ann", "1")


def test_the_week_is_today_and_the_six_days_before(clock, api, visitor):
    play(api, "Ann", "Bob", date=A_WEEK_AGO, length=1)
    assert rows(visitor) == [("Ann", "1"), ("Bob", "2")]
    play(api, "Bob", "Ann", date=THIS_WEEK, length=11)
    play(api, "Ann", "Cy", date=THIS_WEEK, length=1)
    assert rows(visitor) == [("Bob", "1 ▲1"), ("Cy", "2 new"), ("Ann", "3 ▼2")]
    clock.advance(days=1)
    assert rows(visitor) == [("Bob", "1"), ("Cy", "2"), ("Ann", "3")]


@pytest.mark.parametrize("system", sorted(all_systems()))
def test_the_movement_is_what_a_replay_of_last_week_gives(system, clock, game, api, north, south):
    game.use(all_systems()[system]()).save()
    game = Game.objects.get()
    old = Player.objects.create(name="Old", key="old")
    start = game.system.rating()
    Opening.objects.create(
        game=game, player=old, club=north, rating=start.rating + 1, deviation=1, experience=20
    )
    Club.objects.filter(slug="north").update(experience_for_rank=10, idle_days=12)
    draw, moves = random.Random(1), set()
    for number in range(36):
        names = draw.sample(["Old", *"ABCDEFGHI"][: 4 + number // 5], 2)
        day = date(2025, 6, 15) - timedelta((35 - number) * 2 // 3)
        play(api, *names, date=str(day), club=draw.choice(["north", "south"]), length=5)
        standings = standings_of(game)
        for club in (None, *Club.objects.all()):
            earlier = standings.as_of(date(2025, 6, 8))
            then = {row["id"]: row["rank"] for row in rows_of(earlier, active_table(earlier, club))}
            for row in rows_of(standings, table_with_movement(standings, club)):
                was = then.get(row["id"])
                assert row["moved"] == (was - row["rank"] if was and row["rank"] else None)
                moves.add(row["moved"])
    assert {None, -1, 0, 1} <= moves


def test_elsewhere_can_be_hidden_when_coming_from_the_overall_table(api, south, visitor):
    for loser, club in (("Bob", "north"), ("Cy", "north"), ("Di", "south")):
        play(api, "Ann", loser, club=club)
    address = f"/players/{id_of('Ann')}"
    page = Page(visitor.get(address))
    assert "Hide matches played elsewhere" in page.text
    assert "Beat Di" in page.text
    hidden = visitor.get(address, {"club": page.value("club"), "elsewhere": "false"}).text
    assert ("Beat Cy" in hidden, "Beat Di" in hidden) == (True, False)


def sentences(day):
    club, standings = Club.objects.get(slug="north"), standings_of(Game.objects.get())
    return recap(standings, club, night(standings, club.pk, date.fromisoformat(day)))


def test_a_night_celebrates(api, south, visitor):
    for _ in range(4):
        play(api, "Ann", "Bob", date=LONG_AGO, length=9)
    play(api, "Di", "Ed", date=LONG_AGO, length=1, club="south")
    for _ in range(5):
        play(api, "Bob", "Ann", date=THIS_WEEK, length=9)
    play(api, "Di", "Cy", date=THIS_WEEK, length=1)
    count, leader, gains, *rest = sentences(THIS_WEEK)
    assert (count, leader) == ("6 matches.", "Bob is the new leader.")
    assert [word for word in gains.split() if word.isalpha()] == ["Best", "Bob", "Di"]
    assert rest == [
        "The upset of the night: Bob beat Ann.",
        "A first win for Bob.",
        "First nights here for Di, Cy.",
    ]
    assert "Bob is the new leader." in visitor.get(f"/clubs/north/nights/{THIS_WEEK}").text
    # An old night keeps its own news, and on the first night everyone would be a newcomer.
    assert [each[:9] for each in sentences(LONG_AGO)] == ["4 matches", "Ann is th", "Best gain"]


@pytest.mark.parametrize("has_won", [False, True])
def test_a_first_win_is_known_however_long_the_wait(has_won, api):
    if has_won:
        play(api, "Bob", "Ann", date=LONG_AGO)
    for _ in range(22):
        play(api, "Ann", "Bob", date=LONG_AGO)
    play(api, "Bob", "Ann", date=THIS_WEEK)
    found = sentences(THIS_WEEK)
    assert ("A first win for Bob." in found) != has_won
    assert not any("leader" in each for each in found)


def test_a_night_shows_draws_even_if_the_form_no_longer_takes_them(api, visitor):
    Game.objects.update(has_draws=True)
    play(api, "Ann", "Bob", date=THIS_WEEK, draw=True)
    Game.objects.update(has_draws=False)
    assert visitor.get(f"/clubs/north/nights/{THIS_WEEK}").text.count("<td>0–1–0</td>") == 2


@pytest.mark.parametrize("system", sorted(all_systems()))
def test_the_table_is_the_librarys_with_level_players_in_its_order(system, game, api):
    game.use(all_systems()[system]()).save()
    pairs = [("Zed", "bo"), ("Émile", "Al"), ("ann", "Cy"), ("Di", "Ed"), ("Di", "Flo")]
    for winner, loser in pairs:
        play(api, winner, loser, length=5, date=LONG_AGO)
    standings = standings_of(Game.objects.get())
    log = pl.DataFrame(pairs, ["winner", "loser"], orient="row").with_columns(
        length=5, date=date.fromisoformat(LONG_AGO)
    )
    expected = fb.rate(log, standings.system, as_of=standings.day).table
    assert_frame_equal(standings.table().drop("id"), expected)
    # Glicko-2's volatility is in the library's table, and not in the API's.
    assert [list(row) for row in table(api)] == [list(schemas.Row.__annotations__)] * len(expected)


def test_a_sort_keeps_level_players_in_order_and_those_without_a_figure_last(game, north, api):
    old = Player.objects.create(name="Old", key="old")
    Opening.objects.create(
        game=game, player=old, club=north, rating=1500, deviation=1, experience=9
    )
    assert [(row["change"], row["recent"]) for row in table(api)] == [(None, [])]
    for winner, loser in (("Cy", "Di"), ("Ann", "Bob")):
        play(api, winner, loser)
    assert [row["player"] for row in table(api, sort="change")] == (
        ["Ann", "Cy", "Bob", "Di", "Old"]
    )
    assert [row["player"] for row in table(api, sort="-change")] == (
        ["Bob", "Di", "Ann", "Cy", "Old"]
    )
