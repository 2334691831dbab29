"""Whatever officers do, in whatever order, the ledger stays sound and every undo is exact."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import date
from io import BytesIO

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import formbook as fb
from formbook.site.actions import details, merging, openings, order, pasting, rules, undoing
from formbook.site.actions.dry_run import dry_run
from formbook.site.backups.check import _table_faults
from formbook.site.backups.check_ledger import ledger_faults
from formbook.site.clubs.models import Alias, Club, Game, Hidden, Opening, Player
from formbook.site.clubs.roles import Actor
from formbook.site.intake import amend
from formbook.site.intake.importing import add_batch
from formbook.site.intake.refusals import RefusalError
from formbook.site.ledger import queries
from formbook.site.ledger.models import Change, Job, Revision, State
from formbook.site.ledger.results import Result
from formbook.site.standings.memory import standings_of
from tests.site.support import forget_standings, rolled_back

ADMIN = Actor(is_admin=True)
FILE = b"""date,winner,loser,length
2025-03-01,Ann,Bob,5
2025-03-01,Cy,Di,5
2025-03-01,Ann,Bob,5
2025-03-02,Ed,Ann,7
2025-03-02,Bob,Flo,3
"""
picks = st.integers(0, 11)
names = st.sampled_from(["Gus", "Hal", "Ann"])
days = st.sampled_from([date(2025, 3, 1), date(2025, 3, 2)])


def game():
    return Game.objects.get()


def one_of(rows, pick):
    rows = list(rows)
    if not rows:
        raise RefusalError("There is none.")
    return rows[pick % len(rows)]


def club(pick):
    return one_of(Club.objects.order_by("pk"), pick)


def player(pick):
    return one_of(standings_of(game()).table()["id"].sort(), pick)


def match(pick):
    return one_of(Revision.objects.current().order_by("match"), pick)


def shown():
    return standings_of(game()).table().to_dicts()


def state():
    counted = Revision.objects.current().filter(state=State.COUNTED).order_by("date", "position")
    return (
        shown(),
        [(each.match, each.result) for each in counted],
        [list(model.objects.order_by("pk").values()) for model in (Game, Alias, Hidden, Opening)],
    )


class Desk(RuleBasedStateMachine):
    """Each run starts from an imported file, and is rolled back."""

    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.cleanup.enter_context(rolled_back())
        forget_standings()
        add_batch(ADMIN, game(), club(0), fb.read(BytesIO(FILE)), {})
        # Each change that stands, and the state before it.
        self.trail = []

    def do(self, job, *arguments):
        """`arguments` are worked out first, as a view would."""
        before, last = state(), Change.objects.latest("pk").pk
        with suppress(RefusalError):
            given = [each() if callable(each) else each for each in arguments]
            foreseen = dry_run(lambda: job(ADMIN, *given), [game()]).effects[0].after.table()
            assert state() == before
            job(ADMIN, *given)
            # On PostgreSQL a preview uses up ids.
            assert standings_of(game()).table().drop("id").equals(foreseen.drop("id"))
        change = Change.objects.latest("pk")
        if change.pk == last:
            assert state() == before
        elif change.job == Job.UNDO:
            self.undone(change.undoes_id)
        else:
            self.trail.append((change.pk, before))

    def undone(self, change):
        if self.trail and self.trail[-1][0] == change:
            assert state() == self.trail.pop()[1]
        else:
            # Out of turn, so no earlier state is owed any more.
            self.trail = []

    @rule(at=picks, winner=picks, loser=st.one_of(picks, names), day=days)
    def paste(self, at, winner, loser, day):
        def claims():
            other = loser if isinstance(loser, str) else player(loser)
            return [(1, Result(day, ((player(winner),), (other,)), (1, 2), 5))] * 2

        self.do(pasting.paste_results, game, club(at), claims, None)

    @rule(which=picks, day=days)
    def correct(self, which, day):
        def turned(current):
            return replace(current.result, date=day, places=(2, 1))

        self.do(amend.correct, match(which).match, lambda: turned, "Wrong")

    @rule(which=picks)
    def void_or_restore(self, which):
        chosen = match(which)
        if chosen.state == State.COUNTED:
            self.do(amend.void, chosen.match, "Wrong")
        else:
            self.do(amend.accept, chosen.match)

    @rule(which=picks, to=picks)
    def move(self, which, to):
        chosen = match(which)
        self.do(order.move, chosen.match, lambda: one_of(order.same_day(chosen), to).match)

    @rule(kept=picks, gone=picks)
    def merge(self, kept, gone):
        self.do(merging.merge, lambda: player(kept), lambda: player(gone))

    @rule(who=picks, which=picks, name=names)
    def split(self, who, which, name):
        def theirs():
            return [
                one_of(queries.with_player(player(who)).current().order_by("match"), which).match
            ]

        self.do(merging.split, lambda: player(who), theirs, name)

    @rule(who=picks, name=names)
    def rename(self, who, name):
        def aliases():
            return [each.name for each in Player.objects.get(pk=player(who)).aliases.all()]

        self.do(details.change_details, lambda: player(who), name, aliases)

    @rule(who=picks, hidden=st.booleans())
    def hide(self, who, hidden):
        self.do(details.set_hidden, club(0), lambda: player(who), hidden)

    @rule(name=st.sampled_from(["Cy", "Ed", "Ivy"]), lead=st.sampled_from([-9, 7]))
    def open_with(self, name, lead):
        system = game().system
        rating = system.rating(system.rating().rating + lead, experience=50)
        self.do(openings.set_openings, game, club(0), {name: rating}, {})

    @rule(system=st.sampled_from([fb.Fibs(), fb.Elo(), fb.WengLin()]))
    def change_system(self, system):
        self.do(rules.change_system, game, system)

    @rule()
    def import_again(self):
        def import_it(actor):
            done = add_batch(actor, game(), club(0), fb.read(BytesIO(FILE)), {})
            assert (done.added, done.new_players) == (0, 0)

        self.do(import_it)

    @rule(back=st.integers(0, 3))
    def undo(self, back):
        standing = Change.objects.filter(undone_by=None).exclude(job__in=(Job.UNDO, Job.IMPORT))
        self.do(undoing.undo, lambda: one_of(standing.order_by("-pk"), back).pk)

    def teardown(self):
        try:
            # `formbook site check`, but for its snapshot, which can't be had inside a test's.
            assert [*ledger_faults(), *_table_faults()] == []
            for change, before in reversed(self.trail):
                undoing.undo(ADMIN, change)
                assert state() == before
        finally:
            self.cleanup.close()


def test_any_jobs_leave_the_librarys_table_and_undo_exactly(north, south):
    run_state_machine_as_test(Desk, settings=settings(max_examples=8, stateful_step_count=12))
