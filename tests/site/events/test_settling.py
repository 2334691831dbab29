"""A result from any way in settles the pairing that it fits, and no other result does."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

import formbook as fb
from formbook.site.actions import event_moves
from formbook.site.clubs.models import Club, Game
from formbook.site.clubs.roles import Actor
from formbook.site.events import signals
from formbook.site.intake import amend, reporters
from formbook.site.intake.refusals import ConflictError
from formbook.site.intake.service import Answer, Status
from formbook.site.ledger import queries
from tests.site.events.night import ADMIN, Night, add_members, counted, phone, send, undo
from tests.site.officers.steps import do
from tests.site.support import allow_every_shape, id_of, play, report

pytestmark = pytest.mark.usefixtures("north")
SEMIS = [("Ann", "Di"), ("Bob", "Cy")]


def test_the_form_and_the_api_settle_pairings_and_the_next_appears(member, api):
    cup = Night("knockout", 4)
    assert cup.ready == SEMIS
    report(member, id_of("Di"), id_of("Ann"))
    play(api, "Bob", "Cy")
    assert cup.ready == [("Bob", "Di")]
    play(api, "Di", "Bob")
    assert (cup.event.state, cup.winners) == ("finished", ["Di"])


def test_a_paste_plays_a_whole_cup_and_one_undo_takes_it_back(officer, north):
    cup = Night("knockout", 4)
    text = "Ann beat Di\nCy beat Bob\nCy beat Ann"
    pasted = do(officer, "/desk/clubs/north/paste", text=text, date=north.today())
    assert cup.winners == ["Cy"]
    undo(pasted)
    assert (cup.event.state, cup.ready) == ("running", SEMIS)


def test_an_import_settles_with_its_new_rows_but_not_its_old_ones(import_text, north):
    cup, today = Night("knockout", 4), north.today()
    import_text(f"date,winner,loser\n{today - timedelta(30)},Di,Ann\n{today},Cy,Bob\n")
    assert (counted(), cup.played) == (2, [("Cy", "Bob")])


def test_a_waiting_result_settles_only_once_it_is_approved():
    cup = Night("knockout", 4)
    waiting = send(Actor(device="stranger"), "Di", "Ann")
    assert (waiting.status, cup.played) == (Status.WAITING, [])
    amend.accept(ADMIN, waiting.report)
    assert cup.played == [("Di", "Ann")]


def test_an_unrated_match_and_another_clubs_or_games_settle_nothing(south):
    cup = Night("knockout", 4)
    chess = Game(name="Chess").use(fb.Elo())
    chess.save()
    for where in ({"rated": False}, {"club": south}, {"game": chess}):
        send(ADMIN, "Ann", "Di", answer="another", **where)
    assert (counted(), cup.played) == (3, [])


def test_a_friendly_is_rated_and_stays_a_friendly_when_its_players_are_paired():
    cup = Night("knockout", 4)
    friendly = cup.win("Ann", "Bob")
    assert (counted(), cup.ready) == (1, SEMIS)
    cup.win("Ann", "Di"), cup.win("Bob", "Cy")
    amend.correct(ADMIN, friendly, lambda now: replace(now.result, places=(2, 1)), "Bob won")
    assert cup.ready == [("Ann", "Bob")]


def test_a_match_from_before_the_draw_counts_only_if_an_officer_says_so():
    add_members()
    early = send(ADMIN, "Di", "Ann").report
    amend.void(ADMIN, early, "A slip")
    cup = Night("knockout", 4)
    amend.accept(ADMIN, early)
    assert cup.played == []
    event_moves.settle(ADMIN, cup.id, early)
    assert cup.played == [("Di", "Ann")]


def test_a_league_takes_any_unplayed_pairing_within_its_dates(north, clock):
    league = Night("round-robin", 4, fields={"last_day": north.today() + timedelta(60)})
    assert ("Ann", "Bob") not in league.ready
    clock.advance(days=60)
    league.win("Bob", "Ann")
    clock.advance(days=1)
    league.win("Cy", "Di")
    assert league.played == [("Bob", "Ann")]


def test_one_match_settles_one_pairing_and_the_cup_goes_before_the_league():
    cup, league = Night("knockout", 2), Night("round-robin", 2)
    cup.win("Ann", "Bob")
    assert (cup.played, league.played) == ([("Ann", "Bob")], [])
    # Bob's own report of that match must not pass for their league match.
    assert send(phone(), "Ann", "Bob").status == Status.QUESTION


def test_a_draw_in_a_knockout_is_rated_once_and_leaves_the_pairing_open():
    allow_every_shape()
    cup = Night("knockout", 2)
    final = cup.pairing("Ann", "Bob")
    cup.tap(phone(), final, None), cup.tap(phone(), final, None)
    assert (counted(), cup.ready) == (1, [("Ann", "Bob")])
    assert send(phone(), "Ann", "Bob", places=(1, 1)).status == Status.QUESTION
    assert send(phone(), "Bob", "Ann").status == Status.QUESTION
    cup.tap(phone(), final, "Bob")
    assert (counted(), cup.winners) == (2, ["Bob"])


@pytest.mark.parametrize(
    ("answer", "played", "winners"), [("same", 2, []), ("another", 3, ["Bob"])]
)
def test_a_first_final_that_is_sent_again_is_asked_about(answer, played, winners):
    cup = Night("double-knockout", 2)
    cup.win("Ann", "Bob")
    cup.tap(phone(), cup.pairing("Ann", "Bob"), "Bob")
    assert send(phone(), "Bob", "Ann").status == Status.QUESTION
    send(phone(), "Bob", "Ann", answer=answer)
    assert (counted(), cup.winners) == (played, winners)


def test_a_phone_that_sent_the_first_final_sends_the_second_with_no_question():
    cup, bob = Night("double-knockout", 2), phone()
    for winner, loser in [("Ann", "Bob"), ("Bob", "Ann"), ("Bob", "Ann")]:
        assert send(bob, winner, loser).status == Status.RECORDED
    assert cup.winners == ["Bob"]


def test_a_repeat_that_an_officer_counts_as_another_match_settles_its_pairing():
    cup = Night("double-knockout", 2)
    cup.win("Ann", "Bob"), cup.win("Bob", "Ann")
    repeat = send(phone(), "Bob", "Ann", answer="same").report
    amend.accept(ADMIN, repeat, answer=Answer.ANOTHER)
    assert cup.winners == ["Bob"]


def test_a_late_tap_on_the_first_final_does_not_settle_the_second():
    cup = Night("double-knockout", 2)
    cup.win("Ann", "Bob")
    first = cup.pairing("Ann", "Bob")
    cup.tap(phone(), first, "Bob")
    assert cup.tap(phone(), first, "Bob").status == Status.DUPLICATE
    assert (counted(), cup.ready) == (2, [("Ann", "Bob")])


def test_a_late_report_of_a_friendly_does_not_settle_a_pairing():
    add_members()
    send(phone(), "Ann", "Bob")
    cup = Night("knockout", 2)
    assert (send(phone(), "Ann", "Bob").status, cup.played) == (Status.QUESTION, [])


def test_a_night_pasted_again_does_not_play_the_second_final(officer, north):
    cup = Night("double-knockout", 2)
    cup.win("Ann", "Bob"), cup.win("Bob", "Ann")
    form = {"text": "Ann beat Bob\nBob beat Ann", "date": north.today()}
    officer.post("/desk/clubs/north/paste", form)
    last = form | {"text": "Bob beat Ann"}
    officer.post("/desk/clubs/north/paste", last)
    assert counted() == 2
    do(officer, "/desk/clubs/north/paste", **last, rematches="on")
    assert (counted(), cup.winners) == (3, ["Bob"])


def test_both_players_and_a_double_tap_make_one_match():
    cup, ann, di = Night("knockout", 4, length=[7]), phone(), phone()
    semi = cup.pairing("Ann", "Di")
    first = cup.tap(ann, semi, "Ann").match
    outcomes = [cup.tap(ann, semi, "Ann"), cup.tap(di, semi, "Ann", (7, 3))]
    assert {(each.status, each.match.match) for each in outcomes} == {("duplicate", first.match)}
    assert (counted(), first.length, cup.pairing("Ann", "Di").score) == (1, 7, (7, 3))
    # The match stands on Di's report.
    reporters.undo(ann, first.match)
    assert cup.played == [("Ann", "Di")]
    reporters.undo(di, first.match)
    assert cup.ready == SEMIS


def test_opposite_winners_open_a_dispute():
    cup = Night("knockout", 4)
    semi = cup.pairing("Ann", "Di")
    match = cup.tap(phone(), semi, "Ann").match.match
    cup.tap(phone(), semi, "Di")
    assert queries.current(match).disputed
    assert (counted(), cup.played) == (1, [("Ann", "Di")])


def test_taps_that_wait_are_one_result_and_a_members_tap_lets_it_count():
    cup, stranger = Night("knockout", 4), Actor(device="stranger")
    semi = cup.pairing("Ann", "Di")
    cup.tap(stranger, semi, "Ann"), cup.tap(stranger, semi, "Ann")
    cup.tap(Actor(device="another"), semi, "Ann")
    assert (queries.queue(Club.objects.all()).count(), cup.played) == (1, [])
    cup.tap(phone(), semi, "Ann")
    assert (queries.queue(Club.objects.all()).count(), counted()) == (0, 1)
    assert cup.played == [("Ann", "Di")]


def test_a_tap_on_a_pairing_that_was_swapped_saves_nothing():
    cup = Night("knockout", 4)
    semi = cup.pairing("Ann", "Di")
    cup.swap("Di", "Cy")
    with pytest.raises(ConflictError, match="has changed"):
        cup.tap(phone(), semi, "Ann")
    assert counted() == 0


@pytest.mark.parametrize("format", ["knockout", "swiss", "round-robin", "open"])
def test_a_void_match_that_is_restored_is_back_in_an_event_that_has_ended(format):
    night = Night(format, 4)
    first = night.win(*night.ready[0])
    for _ in range(2):
        night.win(*night.ready[0])
    event_moves.set_ended(ADMIN, night.id, True)
    before = night.played
    amend.void(ADMIN, first, "A slip")
    assert (len(night.played), night.event.state) == (2, "finished")
    amend.accept(ADMIN, first)
    assert night.played == before


def test_each_pairing_and_the_finish_are_announced_once():
    heard = []

    def listen(draw, pairings=None, **_):
        assert connection.in_atomic_block
        heard.append(len(pairings) if pairings else draw.name(draw.play.winners))

    signals.pairings_ready.connect(listen)
    signals.event_finished.connect(listen)
    Night("knockout", 4).play_out()
    assert heard == [2, 1, "Ann"]


def test_with_no_event_running_a_report_asks_one_question_about_events():
    Night("knockout", 4).play_out()
    send(phone(), "Ed", "Flo")
    with CaptureQueriesContext(connection) as asked:
        send(phone(), "Gus", "Hal")
    assert sum("events_" in query["sql"] for query in asked) == 1
