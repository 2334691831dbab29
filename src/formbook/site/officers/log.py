"""Who changed what, when and why; and undoing it."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from formbook.site.actions import devices, undoing
from formbook.site.clubs.roles import Role
from formbook.site.events.models import Event, Pairing
from formbook.site.intake.refusals import NotFoundError, check_runs
from formbook.site.ledger.models import EVENT_JOBS, Change
from formbook.site.officers import log_entries
from formbook.site.officers.previews import JobText, previewed
from formbook.site.web.forms import optional_reason
from formbook.site.web.responses import page_of
from formbook.site.web.scope import scope_of

_RELATED = ("club", "user", "sender", "player", "other", "undoes", "undone_by")


@login_required
@require_safe
def log(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    changes = Change.objects.select_related(*_RELATED).order_by("-pk")
    if not scope.actor.is_admin:
        changes = changes.filter(club__in=scope.actor.officer_of)
    if "officers" in request.GET:
        changes = changes.filter(role__gte=Role.OFFICER, token=None)
    page = page_of(request, changes, 30)
    lines = [(change, log_entries.headline(scope, change)) for change in page]
    return render(request, "officers/log.html", {"page": page, "lines": lines})


def _own_change(request: HttpRequest, change: int) -> Change:
    found = Change.objects.select_related(*_RELATED).filter(pk=change).first()
    if found is None:
        raise NotFoundError(f"There is no change {change}.")
    check_runs(scope_of(request).actor, found.club)
    return found


@login_required
@require_safe
def entry(request: HttpRequest, change: int) -> HttpResponse:
    scope, found = scope_of(request), _own_change(request, change)
    context = {
        "change": found,
        "headline": log_entries.headline(scope, found),
        "edits": list(log_entries.edit_summaries(scope, found)),
        "amendments": list(log_entries.amendments(scope, found)),
        "more": max(found.revision_set.count(), log_entries.shown_edits(found).count())
        > log_entries.MOST_SHOWN,
        "reason_not_undoable": undoing.reason_not_undoable(found),
        "from_device": devices.is_from_a_device(found) and devices.reports_like(found).count(),
    }
    return render(request, "officers/entry.html", context)


@login_required
@require_POST
def undo(request: HttpRequest, change: int) -> HttpResponse:
    scope, found = scope_of(request), _own_change(request, change)
    return previewed(
        request,
        lambda: undoing.undo(scope.actor, change, optional_reason(request)),
        JobText(
            heading="Undo this?",
            summary=f"{log_entries.headline(scope, found)}.",
            button="Undo it",
            done="Undone.",
        ),
        onward=_after_undoing(found),
        may_be_undone=False,
    )


def _after_undoing(change: Change) -> str:
    """An officer who is running an event goes back to it, unless this removes the event."""
    events = change.edits.filter(table=Event._meta.label_lower)
    if change.job in EVENT_JOBS and not events.filter(before__isnull=True).exists():
        return reverse("desk-event", args=[events[0].row])
    settled = Pairing.objects.filter(
        match__in=change.revision_set.values("match"), event__state=Event.State.RUNNING
    ).first()
    return reverse("desk-event", args=[settled.event_id]) if settled else reverse("log")


@login_required
@require_POST
def void_device(request: HttpRequest, change: int) -> HttpResponse:
    scope, found = scope_of(request), _own_change(request, change)
    count = devices.reports_like(found).count()
    summary = ngettext(
        "{:,} report will count for nothing. If the member link has leaked, replace it too.",
        "{:,} reports will count for nothing. If the member link has leaked, replace it too.",
        count,
    )
    return previewed(
        request,
        lambda: devices.void_device(scope.actor, found, optional_reason(request)),
        JobText(
            heading="Void this device's reports?",
            summary=summary.format(count),
            button="Void them",
            done=ngettext("Voided {:,} report.", "Voided {:,} reports.", count).format(count),
        ),
        onward=reverse("log"),
    )
