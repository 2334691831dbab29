"""Undoing, disputing, correcting and voiding."""

import pytest

import formbook as fb
from formbook.systems import all_systems
from tests.site.support import (
    Page,
    database,
    filled_in,
    get,
    id_of,
    patch,
    play,
    ratings,
    report,
    results,
    state_of,
    table,
)


def correct(officer, match, winner, loser, **fields):
    form = filled_in(winner, loser, reason="Typo") | fields
    return officer.post(f"/desk/matches/{match}/correct", form)


def dispute(client, match, reason="I won that one"):
    return client.post(f"/matches/{match}/dispute", {"reason": reason})


@pytest.mark.parametrize(
    ("seconds", "status", "state"), [(899, 302, "void"), (900, 403, "counted")]
)
def test_a_report_can_be_undone_for_a_quarter_of_an_hour(
    seconds, status, state, clock, api, member
):
    match = report(member, "Ann", "Bob")
    clock.advance(seconds=seconds)
    for _ in range(2):
        assert member.post(f"/matches/{match}/undo").status_code == status
    assert state_of(api, match) == state


def test_only_the_device_that_reported_can_undo(north, api, member, member_of, client):
    match = report(member, "Ann", "Bob")
    assert member_of(north).post(f"/matches/{match}/undo").status_code == 403
    # Neither a token nor a browser without cookies has a device id.
    assert client.post(f"/matches/{play(api, 'Ann', 'Bob')}/undo").status_code == 403
    assert len(results(api)) == 2


def test_a_stranger_is_not_told_that_they_undid_or_disputed_a_match(api, member, visitor):
    void, disputed = report(member, "Ann", "Bob"), report(member, "Cy", "Di")
    member.post(f"/matches/{void}/undo")
    dispute(member, disputed)
    assert visitor.post(f"/matches/{void}/undo").status_code == 403
    assert dispute(visitor, disputed).status_code == 403


def test_an_officers_correction_cannot_be_undone_by_the_reporter(member, officer):
    match = report(member, "Ann", "Bob")
    correct(officer, match, "Bob", "Ann")
    assert member.post(f"/matches/{match}/undo").status_code == 403
    assert results(member) == [("Bob", "Ann")]


def test_a_disputed_result_counts_until_an_officer_decides(api, member, officer, visitor):
    match = play(api, "Ann", "Bob")
    before = table(api)
    dispute(member, match)
    assert table(api) == before
    assert get(api, f"matches/{match}")["disputed"]
    assert "I won that one" in officer.get("/desk").text
    assert "I won that one" not in visitor.get(f"/matches/{match}").text
    officer.post(f"/desk/matches/{match}/accept")
    assert table(api) == before
    assert not get(api, f"matches/{match}")["disputed"]
    assert "I won that one" not in officer.get("/desk").text


def test_an_officer_disputes_their_own_players_matches_elsewhere(api, outsider):
    match = play(api, "Ann", "Bob")
    assert dispute(outsider, match).status_code == 403
    play(api, "Ann", "Cy", club="south")
    assert dispute(outsider, match).status_code == 302
    assert get(api, f"matches/{match}")["disputed"]


def test_nothing_is_disputed_corrected_or_voided_without_a_reason(api, member, officer):
    match = play(api, "Ann", "Bob")
    before = database()
    assert dispute(member, match, " ").status_code == 422
    assert officer.post(f"/desk/matches/{match}/void").status_code == 422
    reply = correct(officer, match, "Bob", "Ann", reason="")
    assert (reply.status_code, Page(reply).value("name0-0")) == (422, "Bob")
    assert database() == before


def test_an_officer_does_not_overwrite_a_change_that_they_have_not_seen(api, officer):
    match = play(api, "Ann", "Bob")
    seen = Page(officer.get(f"/desk/matches/{match}/correct")).value("seen")
    patch(api, match, winner="Ann", loser={"new": "Cy"})
    assert correct(officer, match, "Cy", "Ann", seen=seen).status_code == 409
    assert results(api) == [("Ann", "Cy")]


def test_a_correction_keeps_its_turn_in_the_day(api, officer):
    first, _ = play(api, "Ann", "Bob"), play(api, "Ann", "Cy")
    correct(officer, first, "Bob", "Ann")
    assert results(api) == [("Bob", "Ann"), ("Ann", "Cy")]


@pytest.mark.parametrize("kind", all_systems().values(), ids=all_systems())
def test_a_match_added_and_voided_leaves_every_figure_as_it_was(kind, game, api, officer):
    game.use(kind()).save()
    play(api, "Ann", "Bob", date="2025-01-01")
    play(api, "Bob", "Cy", date="2025-03-01")
    paths = ("ratings", "matches", f"players/{id_of('Bob')}")
    before = [get(api, path) for path in paths]
    match = play(api, "Di", "Bob", date="2024-12-01")
    assert get(api, "ratings") != before[0]
    officer.post(f"/desk/matches/{match}/void", {"reason": "Never played"})
    assert [get(api, path) for path in paths] == before


@pytest.mark.parametrize(
    "change", [{"winner": "Ann", "loser": "Bob"}, {"places": [1, 2]}], ids=["names", "places"]
)
def test_a_correction_leaves_the_home_side_at_home(change, game, api, import_text):
    game.use(fb.Elo(k=20, advantage=400)).save()
    import_text("date,home,away,result\n2025-01-31,Ann,Bob,0-1\n")
    # At home, Ann is expected to win ten times in eleven.
    assert ratings(api)["Ann"] == pytest.approx(1500 - 20 * 10 / 11)
    patch(api, 1, **change)
    assert ratings(api)["Ann"] == pytest.approx(1500 + 20 / 11)
