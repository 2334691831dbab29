"""Taking back all that one phone has sent, as after a leaked member link."""

import polars as pl
from django.db.models import QuerySet

from formbook.site.clubs.roles import Actor, Role
from formbook.site.intake.refusals import check_runs
from formbook.site.ledger import queries
from formbook.site.ledger.models import Action, Change, Job, Revision, State
from formbook.site.ledger.writer import Writer, locked


def is_from_a_device(change: Change) -> bool:
    return bool(change.device) and change.role <= Role.MEMBER


def reports_like(change: Change) -> QuerySet[Revision]:
    """The matches not yet void that this change's device reported at its club."""
    sent = Change.objects.filter(club=change.club_id, device=change.device, role__lte=Role.MEMBER)
    reported = Revision.objects.filter(change__in=sent.exclude(device=""), action=Action.REPORTED)
    theirs = Revision.objects.filter(match__in=reported.values("match"))
    return theirs.current().exclude(state=State.VOID)


def void_device(actor: Actor, sample: Change, reason: str = "") -> Change | None:
    check_runs(actor, sample.club)
    with locked() as counter:
        rows = queries.as_frame(reports_like(sample), whole=True)
        writer = Writer(counter, actor, sample.club, reason, job=Job.VOID_DEVICE)
        void = rows.with_columns(state=pl.lit(State.VOID.value), disputed=False)
        writer.revise_rows(void, Action.VOIDED)
        return writer.written
