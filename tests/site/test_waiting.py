"""Results that wait for an officer."""

import pytest

from formbook.site.clubs.models import Club
from tests.site.routes import CALLS
from tests.site.support import filled_in, id_of, play, report, results, send, state_of, table


def test_a_visitors_report_counts_once_an_officer_approves(visitor, officer, outsider):
    match = report(visitor, "Ann", "Bob")
    assert table(visitor) == []
    assert "Ann" in officer.get("/desk").text
    assert "Ann" not in outsider.get("/desk").text
    officer.post(f"/desk/matches/{match}/accept")
    assert results(visitor) == [("Ann", "Bob")]
    assert f"/matches/{match}/" not in officer.get("/desk").text


@pytest.mark.parametrize(
    ("role", "day", "state"),
    [
        ("member", "2025-06-08", "counted"),
        ("member", "2025-06-07", "waiting"),
        ("officer", "2020-01-01", "counted"),
    ],
)
def test_a_members_report_waits_if_over_a_week_old(role, day, state, clock, api, request):
    assert state_of(api, report(request.getfixturevalue(role), "Ann", "Bob", date=day)) == state


def test_only_the_first_match_of_a_player_from_another_club_waits(south, api, member, officer):
    play(api, "Ann", "Bob", club="south")
    first = report(member, id_of("Ann"), "Cy")
    assert state_of(api, first) == "waiting"
    officer.post(f"/desk/matches/{first}/accept")
    assert state_of(api, report(member, id_of("Ann"), "Cy")) == "counted"


@pytest.mark.parametrize("role", ["member", "officer"])
def test_at_another_club_one_is_a_visitor(role, south, api, request):
    match = report(request.getfixturevalue(role), "Ann", "Bob", club="south")
    assert state_of(api, match) == "waiting"


def test_a_replaced_member_link_is_worth_nothing(north, api, member, officer, member_of, client):
    officer.post("/desk/clubs/north/replace-link")
    assert client.get(f"/join/{north.member_key}").status_code == 404
    assert state_of(api, report(member, "Ann", "Bob")) == "waiting"
    assert state_of(api, report(member_of(Club.objects.get()), "Cy", "Di")) == "counted"


@pytest.mark.parametrize(
    ("role", "rejected"), [("client", False), ("outsider", False), ("member", True)]
)
def test_what_a_visitor_typed_is_public_nowhere(role, rejected, things, api, request):
    reader = request.getfixturevalue(role)
    if rejected:
        api.delete(f"/api/v1/matches/{things['waiting']}")
    stranger = id_of("Stranger")
    theirs = things | {"match": things["waiting"], "player": stranger, "cy": stranger}
    searches = {"q": "stran", "name0-0": "stran", "nameb": "stran", "as_of": "2999-01-01"}
    for call in CALLS:
        if call.method == "GET" and not call.route.startswith("join"):
            assert b"Stranger" not in call.make(reader, theirs, **searches).content, call
            assert b"Stranger" not in call.make(reader, things).content, call
    assert "Stranger" not in send(reader, filled_in(stranger, "stran")).text
