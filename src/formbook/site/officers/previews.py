"""Every job is looked at before it is done, and can be undone after."""

from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from formbook.site.actions.dry_run import DryRun, dry_run
from formbook.site.clubs.models import Game
from formbook.site.ledger.models import Change
from formbook.site.web.scope import scope_of

MOST_MOVERS = 25
_NOT_SENT_ON = ("csrfmiddlewaretoken", "preview")
_NEEDLESS = "Nothing needs changing."


def is_sent(request: HttpRequest) -> bool:
    """A post that asks for its form again is still being filled in."""
    return request.method == "POST" and "again" not in request.POST


def wants_preview(request: HttpRequest) -> bool:
    return "preview" in request.POST


def previewed(
    request: HttpRequest,
    job: Callable[[], Change | None],
    *,
    games: Sequence[Game] | None = None,
    done: str,
    onward: str,
    needless: str = _NEEDLESS,
    may_be_undone: bool = True,
    **words: Any,
) -> HttpResponse:
    """Shows what the job would do if the form asks for that, and otherwise does it.

    `words` are the preview's `heading`, `summary` and `button`, and any `template` with its needs.
    """
    began = timezone.now()

    def is_new(change: Change | None) -> bool:
        """A job that finds nothing to do may hand back the change that did it earlier."""
        return change is not None and change.at >= began

    if wants_preview(request):
        trial = dry_run(job, games or scope_of(request).games)
        remark = {} if is_new(trial.outcome) else {"summary": needless}
        return preview_page(request, trial, **{"back": onward} | words | remark)
    change = job()
    if is_new(change) and may_be_undone:
        return finished(request, change, done, onward)
    messages.success(request, done if is_new(change) else needless)
    return redirect(onward)


def preview_page(
    request: HttpRequest,
    trial: DryRun[Any],
    template: str = "officers/preview.html",
    **context: Any,
) -> HttpResponse:
    """Its button sends the same answers again, this time for good."""
    answers = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name not in _NOT_SENT_ON
    ]
    moves = [
        (effect.game, len(movers), movers.head(MOST_MOVERS).to_dicts())
        for effect in trial.effects
        if len(movers := effect.movers)
    ]
    shown = {"answers": answers, "moves": moves, "effects": trial.effects}
    return render(request, template, shown | context)


def finished(request: HttpRequest, change: Change | None, done: str, onward: str) -> HttpResponse:
    if change:
        # The base template turns the tag into a link.
        messages.success(request, done, extra_tags=str(change.pk))
    else:
        messages.success(request, _NEEDLESS)
    return redirect(onward)
