"""Whatever reporters and officers do in turn, no report is lost and none counts twice."""

from contextlib import ExitStack, suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from formbook.site.backups.check_ledger import ledger_faults
from formbook.site.clubs.models import Club, Game
from formbook.site.clubs.roles import Actor
from formbook.site.intake import amend, duplicates, reporters
from formbook.site.intake.refusals import RefusalError
from formbook.site.intake.report import report
from formbook.site.intake.service import Answer, Status
from formbook.site.ledger.models import Revision, State
from formbook.site.ledger.results import Result
from tests.site.support import forget_standings, id_of, play, rolled_back

ADMIN = Actor(is_admin=True)
picks = st.integers(0, 7)


class Night(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.cleanup.enter_context(rolled_back())
        forget_standings()
        self.game, self.club = Game.objects.get(), Club.objects.get()
        member = frozenset([self.club.pk])
        self.phones = [
            Actor(member_of=member, device="one"),
            Actor(member_of=member, device="two"),
            Actor(device="a visitor's"),
        ]
        # The reports that have been stored and not undone, each with its phone.
        self.sent = {}

    def matches(self):
        today = Revision.objects.filter(date=self.club.today()).current()
        return list(today.exclude(state=State.VOID).order_by("match"))

    def one_of(self, pick):
        return (matches := self.matches()) and matches[pick % len(matches)].match

    @rule(
        phone=st.integers(0, 2),
        places=st.sampled_from([(1, 2), (2, 1)]),
        is_scored=st.booleans(),
        answer=st.sampled_from([Answer.SAME, Answer.ANOTHER]),
    )
    def send(self, phone, places, is_scored, answer):
        sides = ((id_of("Ann"),), (id_of("Bob"),))
        score = (tuple(7 - 2 * place for place in places),) * is_scored
        sending = self.phones[phone], self.game, self.club
        result = Result(self.club.today(), sides, places, 5, score=score)
        outcome = report(*sending, result, answer=None)
        if outcome.status == Status.QUESTION:
            outcome = report(*sending, result, answer=answer, asked_about=outcome.match.match)
        self.sent[outcome.report] = phone

    @rule(phone=st.integers(0, 2), pick=picks)
    def undo(self, phone, pick):
        history = list(Revision.objects.of_match(self.one_of(pick) or 0))
        if history and (own := reporters.own_report(self.phones[phone], history)):
            reporters.undo(self.phones[phone], history[0].match)
            assert self.sent.pop(own.match) == phone

    @rule(phone=st.integers(0, 2), pick=picks)
    def say_another(self, phone, pick):
        with suppress(RefusalError):
            reporters.answer_for(self.phones[phone], self.one_of(pick) or 0, Answer.ANOTHER)

    @rule(pick=picks, answer=st.sampled_from(Answer))
    def decide(self, pick, answer):
        with suppress(RefusalError):
            amend.accept(ADMIN, self.one_of(pick) or 0, answer=answer)

    @invariant()
    def each_report_stands_behind_one_match(self):
        behind = []
        for match in self.matches():
            history = list(Revision.objects.of_match(match.match))
            reports = [each.match for each in duplicates.standing_reports(history)]
            behind += reports
            assert reports
            if all(each.change.device for each in history):
                by_members = any(self.sent[each] != 2 for each in reports)
                assert (match.state == State.COUNTED) <= by_members
        assert sorted(behind) == sorted(self.sent)

    def teardown(self):
        try:
            assert list(ledger_faults()) == []
        finally:
            self.cleanup.close()


def test_any_reports(api):
    play(api, "Ann", "Bob", date="2025-01-01")
    run_state_machine_as_test(Night, settings=settings(max_examples=15, stateful_step_count=14))
