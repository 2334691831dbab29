"""Each job on an event can be undone: exactly at once, and later wherever that is sound."""

import pytest

from formbook.site.actions import event_moves, events
from formbook.site.events.finishes import finishes
from formbook.site.events.models import Event
from formbook.site.intake import amend
from formbook.site.intake.refusals import ConflictError, RefusalError
from formbook.site.ledger.models import Change, Job
from tests.site.events.night import ADMIN, NAMES, Night, counted, last_change, phone, undo
from tests.site.officers.steps import confirm, do, preview, refusal
from tests.site.support import database, id_of, play

pytestmark = pytest.mark.usefixtures("north")


def refused(change, cause):
    before = database()
    with pytest.raises(ConflictError, match=cause):
        undo(change)
    assert database() == before


@pytest.mark.parametrize("format", Event.Format.values)
def test_jobs_undone_in_turn_put_every_row_back(format):
    night = Night(format, 7)
    jobs = [
        lambda: night.swap(night.ready[0][0], night.ready[1][0]),
        lambda: night.enter("Quentin"),
        lambda: night.walkover(*night.ready[0]),
        lambda: night.withdraw(night.ready[0][0]),
        lambda: event_moves.set_ended(ADMIN, night.id, True),
        lambda: event_moves.set_ended(ADMIN, night.id, False),
        lambda: event_moves.cancel(ADMIN, night.id),
    ]
    trail = [(night.rows(), job()) for job in jobs]
    for before, change in reversed(trail):
        assert night.rows() != before
        undo(change)
        assert night.rows() == before
    for change in Change.objects.filter(job__in=("event", "attendance", "draw")).order_by("-pk"):
        undo(change)
    assert not Event.objects.exists()


def test_a_swap_is_undone_after_other_results_but_not_after_its_own():
    cup = Night("knockout", 8)
    first, second = cup.swap("Hal", "Gus"), cup.swap("Ed", "Flo")
    cup.win("Di", "Flo")
    undo(first)
    assert cup.ready == [("Ann", "Hal"), ("Bob", "Gus"), ("Cy", "Ed")]
    refused(second, "has been played since")


def test_a_walkover_is_undone_until_its_winner_has_played_on():
    cup = Night("knockout", 8)
    first, second = cup.walkover("Hal", "Ann"), cup.walkover("Gus", "Bob")
    cup.win("Cy", "Flo"), cup.win("Gus", "Cy")
    undo(first)
    assert ("Ann", "Hal") in cup.ready
    refused(second, "have played on")


def test_a_withdrawal_is_undone_until_the_opponent_has_played_on():
    cup = Night("knockout", 8)
    first, second = cup.withdraw("Ann"), cup.withdraw("Bob")
    cup.win("Cy", "Flo"), cup.win("Gus", "Cy")
    undo(first)
    assert ("Ann", "Hal") in cup.ready
    refused(second, "Bob can't come back")


def test_a_latecomer_takes_a_bye_and_is_taken_out_again_only_if_they_have_not_played():
    cup = Night("knockout", 6)
    first, second = cup.enter("Gus"), cup.enter("Hal")
    assert {("Bob", "Gus"), ("Ann", "Hal")} < set(cup.ready)
    cup.win("Hal", "Ann")
    undo(first)
    assert not cup.event.entrants.filter(player=id_of("Gus")).exists()
    refused(second, "Hal has taken part")


def test_a_latecomer_joins_a_swiss_at_the_next_round_with_no_points():
    swiss = Night("swiss", 4, rounds=3)
    swiss.win(*swiss.ready[0])
    swiss.enter("Ed"), swiss.enter("Flo")
    assert len(swiss.ready) == 1
    swiss.win(*swiss.ready[0])
    assert {"Ed", "Flo"} < {name for pair in swiss.ready for name in pair}
    assert [points for _, name, points in swiss.table if name in ("Ed", "Flo")] == [0, 0]


def test_a_withdrawal_from_a_league_keeps_played_matches_and_gives_the_rest_away():
    league = Night("round-robin", 4)
    league.win("Ann", "Bob")
    league.withdraw("Ann")
    assert counted() == 1
    assert [(name, points) for _, name, points in league.table] == [
        ("Ann", 1),
        ("Cy", 1),
        ("Di", 1),
        ("Bob", 0),
    ]


def test_a_draw_is_undone_only_while_it_has_no_result():
    cup = Night("knockout", 4)
    match = cup.win("Ann", "Di")
    refused(cup.draw_change, "has results")
    amend.void(ADMIN, match, "Too soon")
    swapped = cup.swap("Di", "Cy")
    undo(cup.draw_change)
    assert (cup.event.state, cup.event.entrants.count()) == ("planned", 4)
    events.make_draw(ADMIN, cup.id)
    refused(swapped, "has been undone")


def test_one_check_in_is_undone_among_others_and_so_is_the_event():
    night = Night("open", ["Ann"], drawn=False)
    first, second = (events.check_in(phone(), night.id, id_of(name)) for name in ("Bob", "Cy"))
    undo(first)
    assert sorted(night.event.entrants.values_list("player__name", flat=True)) == ["Ann", "Cy"]
    undo(Change.objects.get(job=Job.EVENT))
    assert not Event.objects.exists()
    refused(second, "has been removed")


def test_an_ending_and_a_cancelling_are_undone_after_a_result_was_voided():
    cup = Night("knockout", 4)
    first, second = cup.win("Ann", "Di"), cup.win("Bob", "Cy")
    ended = event_moves.set_ended(ADMIN, cup.id, True)
    amend.void(ADMIN, first, "A slip")
    cancelled = event_moves.cancel(ADMIN, cup.id)
    amend.void(ADMIN, second, "A slip")
    undo(cancelled), undo(ended)
    assert (cup.event.state, cup.ready) == ("running", [("Ann", "Di"), ("Bob", "Cy")])


def test_undoing_a_report_redraws_what_followed_it():
    swiss = Night("swiss", 4, rounds=2)
    swiss.win(*swiss.ready[0])
    (last,) = swiss.ready
    swiss.win(*last)
    assert len(swiss.ready) == 2
    undo(last_change())
    assert swiss.ready == [last]


def test_an_officer_undoes_a_job_that_concerns_another_clubs_player(officer, api, south):
    cup = Night("knockout", 4)
    play(api, "Ann", "Nan", club="south")
    do(officer, f"/desk/log/{cup.withdraw('Ann').pk}/undo")
    assert ("Ann", "Di") in cup.ready


def test_an_event_past_its_limits_is_refused():
    league = Night("round-robin", NAMES, drawn=False, twice=True)
    events.set_attendance(ADMIN, league.id, [f"Player {number}" for number in range(37)])
    with pytest.raises(RefusalError, match="2,550 pairings"):
        events.make_draw(ADMIN, league.id)
    with pytest.raises(RefusalError, match="players is 256"):
        events.set_attendance(ADMIN, league.id, [f"Other {number}" for number in range(206)])


def test_the_events_desk_undoes_its_own_results_and_jobs_and_no_others(officer):
    cup, other = Night("knockout", 4), Night("knockout", ["Ed", "Flo"])
    desk, swapped = f"/desk/events/{cup.id}", cup.swap("Di", "Cy")
    cup.win("Ann", "Cy")
    for change in (last_change(), swapped):
        do(officer, desk, job="undo", change=change.pk)
    assert (counted(), cup.ready) == (0, [("Ann", "Di"), ("Bob", "Cy")])
    refusal(officer, desk, 409, job="undo", change=other.draw_change.pk)


def test_a_champion_who_is_undone_is_not_remembered():
    cup = Night("knockout", 2)
    for winner, loser in (("Ann", "Bob"), ("Bob", "Ann")):
        given = cup.walkover(winner, loser)
        assert finishes(Event.objects.all())[cup.event].places[id_of(winner)] == 1
        undo(given)


def test_a_report_elsewhere_does_not_spoil_a_preview(officer):
    cup = Night("knockout", 4)
    page = preview(officer, f"/desk/events/{cup.id}", job="end")
    cup.win("Max", "Nan")
    confirm(officer, page)
    assert cup.event.state == "finished"
