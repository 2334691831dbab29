"""Whatever happens on a night, `check` finds no fault, and no played match is lost."""

import os
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from formbook.site.actions import event_moves, events, merging, undoing
from formbook.site.actions.dry_run import dry_run
from formbook.site.backups.check_events import event_faults
from formbook.site.backups.check_ledger import ledger_faults
from formbook.site.clubs.models import Player
from formbook.site.events.models import Pairing
from formbook.site.intake import amend
from formbook.site.intake.pairing_report import report_pairing
from formbook.site.intake.refusals import RefusalError
from formbook.site.intake.report import report
from formbook.site.ledger import queries
from formbook.site.ledger.models import EVENT_JOBS, Change, Job, Revision
from formbook.site.ledger.results import Result
from tests.site.events.night import ADMIN, Night, last_change, phone
from tests.site.support import allow_every_shape

# A longer search takes more seeds from the environment.
SEEDS = range(*map(int, os.environ.get("FORMBOOK_TEST_SEEDS", "1").split()))
STEPS = 45
FORMATS = [
    ("knockout", {"consolation": True}),
    ("double-knockout", {}),
    ("swiss", {"rounds": 4}),
    ("round-robin", {"boxes": 2, "twice": True}),
    ("open", {"boards": 2}),
    ("open", {"doubles": True, "rounds": 4}),
]


class Jobs:
    """Each method makes its choices, and returns a job that can be previewed and then done."""

    def __init__(self, night, seed):
        self.night, self.random = night, random.Random(seed)

    def pick(self, options):
        if not (options := list(options)):
            raise RefusalError("There is none.")
        return self.random.choice(options)

    def pairing(self, which="pairings"):
        draw = self.night.draw
        return self.pick(getattr(draw.play, which) if draw else ())

    def player(self):
        return self.pick(Player.objects.filter(merged_into=None).order_by("pk")[:10]).pk

    def match(self):
        return self.pick(Revision.objects.current().order_by("match"))

    def tap(self):
        pairing, actor = self.pairing(self.pick(["pairings"] * 4 + ["drawn"])), phone()
        result = self.pick([1, 1, 0, 0, 0.5])
        return lambda: report_pairing(actor, self.night.id, pairing.number, pairing.players, result)

    def report(self):
        event, sides = self.night.event, ((self.player(),), (self.player(),))
        return lambda: report(ADMIN, event.game, event.club, Result(event.date, sides, (1, 2)))

    def correct(self):
        match = self.match()
        turned = replace(match.result, places=self.pick([(2, 1), (2, 1), (1, 1)]))
        return lambda: amend.correct(ADMIN, match.match, lambda _: turned, "Wrong")

    def void(self):
        match = self.match().match
        return lambda: amend.void(ADMIN, match, "Wrong")

    def restore(self):
        match = self.pick(Revision.objects.current().filter(state="void").order_by("match")).match
        return lambda: amend.accept(ADMIN, match)

    def move(self, job, *arguments):
        return lambda: job(ADMIN, self.night.id, *arguments)

    def swap(self):
        one, other = (self.pick(self.pairing().players) for _ in range(2))
        return self.move(event_moves.swap, one, other, self.night.event.version)

    def enter(self):
        return self.move(event_moves.enter, self.player())

    def withdraw(self):
        return self.move(event_moves.set_withdrawn, self.player(), self.pick([True, False]))

    def walkover(self):
        pairing = self.pairing()
        return self.move(event_moves.walkover, pairing.number, pairing.players, self.pick([0, 1]))

    def unsettle(self):
        pairing = self.pairing("drawn")
        return self.move(event_moves.unsettle, pairing.number, pairing.players)

    def follow(self):
        clash = self.pick(getattr(self.night.draw and self.night.draw.play, "clashes", ()))
        return self.move(event_moves.follow_result, clash.pairing.number)

    def settle(self):
        return self.move(event_moves.settle, self.match().match)

    def end(self):
        return self.move(event_moves.set_ended, self.pick([True, False, False, False]))

    def draw(self):
        return self.move(events.make_draw)

    def merge(self):
        kept, gone = self.player(), self.player()
        return lambda: merging.merge(ADMIN, kept, gone)

    def split(self):
        player = self.player()
        theirs = queries.with_player(player).current().order_by("match")[: self.pick([1, 99])]
        matches = [each.match for each in theirs]
        return lambda: merging.split(ADMIN, player, matches, "Someone else")

    def undo(self):
        others = Change.objects.exclude(job__in=(Job.UNDO, Job.OPENING, Job.EVENT))
        change = self.pick(others.filter(undone_by=None).order_by("-pk")[:8])
        return lambda: undoing.undo(ADMIN, change.pk)


KINDS = (
    ["tap"] * 8 + ["undo"] * 4 + ["correct"] * 2 + ["report", "void", "restore", "merge", "split"]
)
KINDS += ["swap", "enter", "withdraw", "walkover", "unsettle", "follow", "settle", "end", "draw"]


def results():
    return set(Pairing.objects.exclude(match=None).values_list("match", flat=True))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("format", "options"), FORMATS, ids=lambda each: str(each)[:15])
def test_any_jobs_leave_a_sound_event(format, options, seed, north):
    allow_every_shape()
    night = Night(format, 5 + seed % 4, **options)
    jobs = Jobs(night, f"{format} {seed}")
    for _ in range(STEPS):
        kind, rows, had, last = jobs.pick(KINDS), night.rows(), results(), last_change()
        with suppress(RefusalError):
            job = getattr(jobs, kind)()
            foreseen = dry_run(job, [])
            assert night.rows() == rows
            # What a preview shows is what its confirmation then does.
            assert not hasattr(dry_run(job, [], foreseen.digest), "digest")
        assert list(event_faults()) == []
        change = last_change()
        if change == last:
            assert night.rows() == rows
        elif Job.UNSETTLE not in (change.job, change.undoes and change.undoes.job):
            revised = set(change.revision_set.values_list("match", flat=True))
            is_taken_out = change.undoes and change.undoes.job == Job.SETTLE
            assert is_taken_out or had - results() <= revised
            assert change.job not in (Job.MERGE, Job.SPLIT) or had == results()
        if change != last and change.job in EVENT_JOBS and jobs.random.random() < 0.25:
            undoing.undo(ADMIN, change.pk)
            assert night.rows() == rows
    assert list(ledger_faults()) == []
