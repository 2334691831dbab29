"""Taking back all that one phone has sent, as after a leaked member link."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from formbook.site.clubs.roles import Actor, Role
from formbook.site.intake import duplicates
from formbook.site.intake.refusals import check_runs
from formbook.site.ledger import queries
from formbook.site.ledger.models import HAS_TWIN, Action, Change, Job, Revision, State
from formbook.site.ledger.writer import Writer, as_void, locked


def is_from_a_device(change: Change) -> bool:
    return bool(change.device) and change.role <= Role.MEMBER


def reports_like(change: Change) -> QuerySet[Revision]:
    """Return the standing reports that this change's device sent at its club."""
    sent = Change.objects.filter(club=change.club_id, device=change.device, role__lte=Role.MEMBER)
    reported = Revision.objects.filter(change__in=sent.exclude(device=""), action=Action.REPORTED)
    theirs = Revision.objects.filter(match__in=reported.values("match")).current()
    withdrawn = Revision.objects.filter(
        match=OuterRef("match"), action=Action.WITHDRAWN, change__undone_by=None
    )
    return theirs.filter(~Exists(withdrawn), ~Q(state=State.VOID) | HAS_TWIN)


def void_device(actor: Actor, sample: Change, reason: str = "") -> Change | None:
    check_runs(actor, sample.club)
    with locked() as counter:
        writer = Writer(counter, actor, sample.club, reason, job=Job.VOID_DEVICE)
        reports = list(reports_like(sample).order_by("match").values_list("match", flat=True))
        for report in sorted(duplicates.having_other_reports(reports)):
            duplicates.withdraw(writer, report)
        rows = queries.as_frame(reports_like(sample), whole=True)
        writer.revise_rows(as_void(rows), Action.VOIDED)
        return writer.written
