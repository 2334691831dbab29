"""Previews, moves within a day, the log, and undoing."""

import pytest

import formbook as fb
from formbook.site.ledger.models import Revision
from tests.site.officers.steps import confirm, do, fresh_table, preview, refusal, said, undo
from tests.site.support import filled_in, id_of, patch, play, ratings, report, results, table

DAY = "2025-03-01"
NIGHT = [("Ann", "Bob"), ("Bob", "Cy"), ("Cy", "Ann"), ("Ann", "Di")]


@pytest.fixture
def night(api):
    return [play(api, *pair, date=DAY) for pair in NIGHT]


def moves(page):
    ((_, _, rows),) = page.context["moves"]
    return {row["player"]: (row["rating_was"], row["rating"]) for row in rows}


def test_a_preview_says_who_moves_and_is_borne_out(night, api, officer):
    form = filled_in(id_of("Cy"), id_of("Bob"), date=DAY, reason="Wrong way round")
    before, page = ratings(api), preview(officer, f"/desk/matches/{night[1]}/correct", **form)
    expected = fresh_table([NIGHT[0], ("Cy", "Bob"), *NIGHT[2:]], fb.Fibs())
    assert "Cy beat Bob, to 5, on 1 March 2025" in said(page)
    assert moves(page) == {name: pytest.approx((before[name], expected[name])) for name in before}
    assert ratings(api) == before
    confirm(officer, page)
    assert ratings(api) == pytest.approx(expected)


def test_a_preview_leaves_out_those_who_stay_and_marks_those_who_go(night, officer):
    page = preview(officer, f"/desk/matches/{night[3]}/void", reason="Never played")
    assert set(moves(page)) == {"Ann", "Di"}
    assert moves(page)["Di"][1] is None


def test_a_preview_that_is_dropped_does_not_leak_into_later_tables(night, api, officer):
    preview(officer, "/desk/clubs/north/paste", text="Di beat Bob\nEd beat Cy", date=DAY)
    play(api, "Bob", "Flo", date=DAY)
    assert ratings(api) == pytest.approx(fresh_table([*NIGHT, ("Bob", "Flo")], fb.Fibs()))


@pytest.mark.parametrize(("moved", "to", "order"), [(3, 0, [3, 0, 1, 2]), (0, 2, [1, 2, 0, 3])])
def test_a_match_moves_within_its_day(moved, to, order, night, api, officer):
    before = table(api)
    change = do(officer, f"/desk/matches/{night[moved]}/move", to=night[to])
    assert results(api) == [NIGHT[place] for place in order]
    assert ratings(api) == pytest.approx(fresh_table(results(api), fb.Fibs()))
    undo(officer, change)
    assert table(api) == before


def test_a_move_leaves_another_clubs_match_in_its_place(api, south, officer):
    first = play(api, "Ann", "Bob", date=DAY)
    play(api, "Cy", "Di", date=DAY, club="south")
    last = play(api, "Bob", "Ed", date=DAY)
    do(officer, f"/desk/matches/{last}/move", to=first)
    assert results(api) == [("Bob", "Ed"), ("Cy", "Di"), ("Ann", "Bob")]


def test_undoing_a_new_date_puts_the_match_back_in_its_old_place(night, api, officer):
    before = table(api)
    form = filled_in(id_of("Ann"), id_of("Bob"), date="2025-03-02", reason="A day out")
    undo(officer, do(officer, f"/desk/matches/{night[0]}/correct", **form))
    assert (results(api), table(api)) == (NIGHT, before)


def test_a_void_and_a_restore_can_each_be_undone(night, api, officer):
    undo(officer, do(officer, f"/desk/matches/{night[0]}/void", reason="Never played"))
    assert results(api) == NIGHT
    do(officer, f"/desk/matches/{night[0]}/void", reason="Never played")
    undo(officer, do(officer, f"/desk/matches/{night[0]}/accept"))
    assert results(api) == NIGHT[1:]


def test_changes_are_undone_latest_first(night, api, officer):
    changes = []
    for length in (7, 9):
        patch(api, night[0], length=length)
        changes.append(Revision.objects.latest("number").change_id)
    assert "Undo the later change first" in refusal(officer, f"/desk/log/{changes[0]}/undo", 409)
    for change in reversed(changes):
        undo(officer, change)
    assert ratings(api) == pytest.approx(fresh_table(NIGHT, fb.Fibs()))
    assert "undone already" in refusal(officer, f"/desk/log/{changes[0]}/undo", 409)


def test_the_log_says_who_what_when_and_why(night, north, officer, outsider, clock):
    type(north).objects.update(time_zone="America/New_York")
    officer.force_login(north.officers.get(), "django.contrib.auth.backends.ModelBackend")
    do(officer, f"/desk/matches/{night[0]}/void", reason="Never played")
    line = "Voided: Ann beat Bob By north-officer, at North, 15 Jun 2025, 08:00. Never played"
    assert line in said(officer.get("/desk/log"))
    assert "Reported" in said(officer.get("/desk/log"))
    assert "Reported" not in said(officer.get("/desk/log?officers"))
    assert "Ann" not in said(outsider.get("/desk/log"))


def test_the_message_after_a_job_leads_to_its_undo(night, officer):
    change = do(officer, f"/desk/matches/{night[0]}/void", reason="Never played")
    assert f'href="/desk/log/{change}">Undo<' in officer.get("/desk").text


def test_one_devices_reports_are_voided_together(north, api, member, member_of, officer):
    report(member_of(north), "Ann", "Bob")
    leaked = [report(member, id_of("Bob"), id_of("Ann"), echo="another") for _ in range(3)]
    sample = Revision.objects.get(number=leaked[0]).change_id
    change = do(officer, f"/desk/log/{sample}/void-device", reason="A leaked link")
    assert results(api) == [("Ann", "Bob")]
    undo(officer, change)
    assert len(results(api)) == 4
