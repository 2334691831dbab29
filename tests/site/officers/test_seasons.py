"""Seasons: a window on the matches, with prizes."""

from math import log10
from types import SimpleNamespace

import pytest

import formbook as fb
from formbook.site.clubs.models import Season
from tests.site.officers.steps import add_season, last_change, merge, refusal, said, undo
from tests.site.support import id_of, play, report, table

JUNE = [("Ann", "Bob", f"2024-06-{day:02}") for day in (1, 8, 15)]
JULY = [("Bob", "Cy", f"2024-07-{day:02}") for day in (1, 8, 15, 22)] + [
    ("Cy", "Ann", "2024-07-31")
]


def enter(api, matches):
    return [play(api, winner, loser, date=day) for winner, loser, day in matches]


def prizes(client, page):
    found = client.get(page).context["prizes"]
    return {prize: [row["name"] for row in level] for prize, level in found}


def rows(client, page):
    return {row["name"]: SimpleNamespace(**row) for row in client.get(page).context["rows"]}


@pytest.mark.parametrize("entered", [JUNE + JULY, JULY + JUNE], ids=["in order", "July first"])
def test_the_winners_do_not_depend_on_the_order_of_entry(entered, api, officer):
    enter(api, entered)
    before, page = table(api), add_season(officer)
    assert prizes(officer, page) == {
        "Most improved": ["Ann"],
        "Best performance": ["Ann"],
        "Most active": ["Bob"],
    }
    assert table(api) == before


def test_a_season_counts_its_own_days_and_its_own_club(api, south, officer):
    enter(api, JUNE + JULY)
    play(api, "Ann", "Bob", date="2024-07-10", club="south")
    history = api.get(f"/api/v1/players/{id_of('Ann')}/matches").json()["matches"]
    found = rows(officer, add_season(officer, "2024-07-01"))
    assert {name: row.matches for name, row in found.items()} == {"Bob": 4, "Cy": 5, "Ann": 1}
    assert found["Ann"].change == pytest.approx(history[0]["after"] - history[0]["before"])


def test_a_newcomer_who_wins_three_of_three_is_shown_but_wins_no_prize(api, officer):
    enter(api, [("Bob", "Cy", "2024-06-01"), ("Cy", "Bob", "2024-06-01")] * 5)
    enter(api, [("Ann", "Bob", "2024-06-02")] * 3)
    default = officer.get("/desk/clubs/north/new-season").context["form"]["fewest_matches"].value()
    page = add_season(officer, fewest=default)
    assert rows(officer, page)["Ann"].provisional
    assert next(iter(rows(officer, page))) == "Ann"
    assert "Ann" not in str(prizes(officer, page))
    page = add_season(officer, fewest=1)
    assert "Ann" not in str(prizes(officer, page))
    assert "Ann too few for a prize" in said(officer.get(page))


def test_performance_is_the_rating_that_expects_the_score(game, api, officer):
    game.use(fb.Elo()).save()
    enter(api, [("Ann", name, "2024-06-01") for name in ("Bob", "Cy", "Di")])
    # With the added draw, 3½ of 4 against players at 1500: odds of 7 to 1.
    found = rows(officer, add_season(officer))
    assert found["Ann"].performance == pytest.approx(1500 + 400 * log10(7), abs=0.01)
    assert found["Bob"].performance == pytest.approx(1500 - 400 * log10(3), abs=0.01)


def test_an_evening_in_new_york_belongs_to_its_own_month(north, member, officer, clock):
    type(north).objects.update(time_zone="America/New_York")
    clock.now = clock.now.replace(year=2024, month=12, day=1, hour=0, minute=32)
    report(member, "Ann", "Bob")
    assert len(rows(officer, add_season(officer, "2024-11-01", "2024-11-30"))) == 2
    assert rows(officer, add_season(officer, "2024-12-01", "2024-12-31")) == {}


def test_a_frozen_list_outlives_corrections_until_it_is_reopened(api, officer):
    matches = enter(api, JUNE + JULY)
    page = add_season(officer)
    final = rows(officer, page)
    officer.post(f"/desk{page}/freeze")
    for match in matches[:3]:
        api.delete(f"/api/v1/matches/{match}")
    assert rows(officer, page) == final
    officer.post(f"/desk{page}/freeze", {"reopen": ""})
    assert rows(officer, page)["Ann"].matches == 1
    undo(officer, last_change())
    assert rows(officer, page) == final


def test_a_frozen_list_follows_a_merge_and_an_erasure(api, officer):
    enter(api, JUNE)
    page = add_season(officer)
    officer.post(f"/desk{page}/freeze")
    play(api, "Anna", "Bob")
    merge(officer, "Anna", "Ann")
    officer.post(f"/desk/players/{id_of('Bob')}/erase", {"name": "Bob"})
    assert "Anna" in said(officer.get(page))
    assert "Bob" not in said(officer.get(page))


def test_two_records_in_a_frozen_list_keep_their_names_once_merged(api, officer):
    enter(api, [*JUNE, ("Annie", "Bob", "2024-06-20")])
    page = add_season(officer)
    officer.post(f"/desk{page}/freeze")
    merge(officer, "Ann", "Annie")
    assert {name: row.matches for name, row in rows(officer, page).items()} == {
        "Ann": 3,
        "Annie": 1,
        "Bob": 4,
    }


def test_a_season_without_matches_can_be_frozen(api, officer):
    page = add_season(officer)
    officer.post(f"/desk{page}/freeze")
    enter(api, JUNE)
    assert "No rated match in this season." in said(officer.get(page))


def test_the_log_has_a_new_seasons_own_name(officer):
    add_season(officer)
    assert "Summer" in said(officer.get("/desk/log"))


def test_a_season_is_not_frozen_before_its_end(north, officer):
    assert "runs until" in refusal(
        officer, f"/desk{add_season(officer, last='2999-01-01')}/freeze", 409
    )


def test_a_removed_season_can_be_brought_back(north, officer):
    page = add_season(officer)
    stored = list(Season.objects.values())
    officer.post(f"/desk{page}/remove")
    assert officer.get(page).status_code == 404
    undo(officer, last_change())
    assert list(Season.objects.values()) == stored
    assert "Undid: Removed the season Summer" in said(officer.get("/desk/log"))


def test_another_clubs_season_is_not_reached_through_ones_own(officer, outsider):
    page = add_season(officer).replace("north", "south")
    refusal(outsider, f"/desk{page}/remove", 404)
