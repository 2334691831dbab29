"""Reporting through the form."""

from datetime import UTC, datetime
from math import sqrt

import pytest

from formbook.site.clubs.models import Player
from tests.site.support import (
    Page,
    allow_every_shape,
    database,
    filled_in,
    get,
    id_of,
    match_of,
    play,
    ratings,
    report,
    results,
    send,
    state_of,
    table,
)


def test_two_newcomers_move_as_fibs_says(member, visitor):
    report(member, "Ann", "Bob", length=5)
    # A newcomer's K is 5, and each had an even chance.
    change = 4 * 5 * sqrt(5) * 0.5
    assert ratings(visitor) == pytest.approx({"Ann": 1500 + change, "Bob": 1500 - change})


def test_a_form_sent_twice_makes_one_match(member):
    form = filled_in("Ann", "Bob")
    assert match_of(send(member, form)) == match_of(send(member, form))
    assert results(member) == [("Ann", "Bob")]
    assert Player.objects.count() == 2


def test_a_rematch_makes_two(member):
    report(member, "Ann", "Bob")
    report(member, "Ann", "Bob")
    assert results(member) == [("Ann", "Bob")] * 2


def test_an_old_form_with_new_answers_is_a_new_match(member):
    form = filled_in("Ann", "Bob")
    send(member, form)
    send(member, form | {"length": 7})
    assert [match["length"] for match in get(member, "matches")["matches"]] == [7, 5]


@pytest.mark.parametrize(("answer", "matches"), [("same", 1), ("another", 2)])
def test_the_second_player_is_asked_whether_it_is_the_same(
    answer, matches, north, member, member_of
):
    report(member, "Ann", "Bob")
    other, form = member_of(north), filled_in("Ann", "Bob")
    assert "the same match, or another?" in send(other, form).text
    assert len(results(member)) == 1
    for _ in range(2):
        match_of(send(other, form | {"echo": answer}))
    assert len(results(member)) == matches


def test_a_member_who_confirms_a_visitors_report_makes_it_count(api, member, visitor):
    play(api, "Bob", "Ann", date="2025-01-31")
    waiting = report(visitor, "Ann", "Bob")
    assert report(member, "Ann", "Bob", echo="same") == waiting
    assert state_of(api, waiting) == "counted"


def test_a_visitor_cannot_confirm_a_visitors_report(api, visitor, client):
    waiting = report(visitor, "Ann", "Bob")
    assert report(client, "Ann", "Bob", echo="same") == waiting
    assert state_of(api, waiting) == "waiting"


@pytest.mark.parametrize("typed", ["ann lee", "Anne Lee"])
def test_a_near_name_is_offered_before_a_twin_is_made(typed, api, member):
    play(api, "Ann Lee", "Bob", date="2025-01-31")
    form = filled_in(typed, "Bob")
    offer = Page(send(member, form))
    assert Player.objects.count() == 2
    send(member, form | {"who0-0": offer.inputs("who0-0")[0]["value"]})
    assert results(member) == [("Ann Lee", "Bob")] * 2


def test_two_people_can_share_a_name_and_the_picker_tells_them_apart(south, api, member):
    play(api, "Ann", "Bob", club="south", date="2025-01-31")
    play(api, "Cy", "Di")
    form = filled_in("Ann", "Cy")
    offer = Page(send(member, form))
    assert "South, last played 31 Jan 2025" in offer.text
    send(member, form | {"who0-0": offer.inputs("who0-0")[-1]["value"]})
    assert [row["matches"] for row in table(api) if row["player"] == "Ann"] == [1, 1]


def test_a_walk_in_whom_both_players_add_is_one_player(north, member, member_of):
    other = member_of(north)
    offer = Page(other.get("/names", {"club": "north", "box": "0-0", "name0-0": "Zed"}))
    form = filled_in("Zed", "Bob") | {"who0-0": offer.value("who0-0")}
    match_of(send(member, form | {"key": "another form"}))
    assert "the same match, or another?" in send(other, form).text
    assert Player.objects.count() == 2


def test_a_misspelling_that_was_undone_does_not_stick(member):
    member.post(f"/matches/{report(member, 'aNN lee', 'Bob')}/undo")
    report(member, "Ann Lee", "Bob")
    assert results(member) == [("Ann Lee", "Bob")]


def test_a_walk_in_with_two_waiting_results_is_one_player(visitor, officer):
    for match in (report(visitor, "Ann", "Bob"), report(visitor, "ann", "Cy")):
        officer.post(f"/desk/matches/{match}/accept")
    assert results(visitor) == [("Ann", "Bob"), ("Ann", "Cy")]


def test_nobody_beats_themself(api, member):
    play(api, "Ann", "Bob")
    before = database()
    for winner, loser in [(id_of("Ann"), id_of("Ann")), (id_of("Ann"), "Ann"), ("Zed", "ZED")]:
        reply = send(member, filled_in(winner, loser))
        assert reply.status_code == 422
        assert "in one match twice" in reply.text
    assert database() == before


def test_a_draw_teams_and_a_field(member):
    allow_every_shape()
    report(member, "Ann", "Bob", draw="on")
    report(member, "Ann", "Bob", shape="teams", **{"name0-1": "Cy", "name1-1": "Di"})
    report(member, "Ann", "Bob", shape="field", place0=2, place1=2, place2=1, **{"name2-0": "Cy"})
    assert results(member) == [("Ann", "Bob"), ("Ann+Cy", "Bob+Di"), ("Cy", "Ann", "Bob")]
    matches = get(member, "matches")["matches"][::-1]
    places = [[side["place"] for side in match["sides"]] for match in matches]
    assert places == [[1, 1], [1, 2], [1, 2, 2]]


def test_an_unrated_match_is_listed_and_moves_nothing(member):
    report(member, "Ann", "Bob")
    before = table(member)
    report(member, "Bob", "Ann", unrated="on")
    assert table(member) == before
    assert results(member) == [("Ann", "Bob"), ("Bob", "Ann")]


@pytest.mark.parametrize(
    ("zone", "day"), [("America/New_York", "2024-11-30"), ("Pacific/Auckland", "2024-12-01")]
)
def test_a_match_belongs_to_the_clubs_own_day(zone, day, clock, north, member, api):
    # 19:32 in New York.
    clock.now = datetime(2024, 12, 1, 0, 32, tzinfo=UTC)
    north.time_zone = zone
    north.save()
    report(member, "Ann", "Bob")
    play(api, "Ann", "Bob")
    assert [match["date"] for match in get(api, "matches")["matches"]] == [day, day]


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("date", "2999-01-01", "in the future"),
        ("date", "1066-10-14", "before 1800"),
        ("other_length", "0", "greater than or equal to 1"),
        ("name1-0", "???", "needs a letter or a digit"),
    ],
)
def test_a_bad_form_comes_back_filled_in(field, value, cause, member):
    before = database()
    reply = send(member, filled_in("O'Neil, Jr", "Bob", length=9) | {field: value})
    page = Page(reply)
    assert reply.status_code == 422
    assert cause in page.text
    assert (page.value("name0-0"), page.value(field)) == ("O'Neil, Jr", value)
    assert page.value("length") == "9" or field == "other_length"
    assert database() == before
