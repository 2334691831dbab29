"""The preview that an officer sees before a job, and the confirmation that then does it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from formbook.site.actions.dry_run import DryRun, Outcome, Saved, dry_run, run
from formbook.site.clubs.models import Game
from formbook.site.ledger.models import Change
from formbook.site.web.scope import scope_of

MOST_MOVERS = 25
_DIGEST = "preview_digest"
_NOT_SENT_ON = ("csrfmiddlewaretoken", "preview", _DIGEST)
_NOTHING_TO_DO = "Nothing needs changing."


@dataclass(frozen=True)
class JobText:
    heading: str
    summary: str
    button: str
    # The message once it is saved.
    done: str
    warnings: Sequence[str] = ()
    # The results that it adds, in words.
    results: Sequence[str] = ()
    # This replaces the summary, or the message, if the job finds nothing to do.
    nothing_to_do: str = _NOTHING_TO_DO


def is_sent(request: HttpRequest) -> bool:
    """Whether the form was submitted. A post that asks for it again is still being filled in."""
    return request.method == "POST" and "again" not in request.POST


def is_confirmation(request: HttpRequest) -> bool:
    return _DIGEST in request.POST


def previewed(
    request: HttpRequest,
    job: Callable[[], Outcome],
    text: JobText | Callable[[Outcome], JobText],
    *,
    onward: str,
    games: Sequence[Game] | None = None,
    may_be_undone: bool = True,
    template: str = "officers/preview.html",
    **context: Any,
) -> HttpResponse:
    """Show what the job would do if the form asks for that, and otherwise do it.

    A confirmation is saved only if the job writes what it wrote for the preview. If it does not,
    the preview is shown again. `text` may be a function of what the job returns.
    """
    games = games or scope_of(request).games
    if "preview" in request.POST:
        attempt = dry_run(job, games)
    elif is_confirmation(request):
        attempt = dry_run(job, games, confirmed=request.POST[_DIGEST])
    else:
        attempt = run(job)
    words = text if isinstance(text, JobText) else text(attempt.outcome)
    if not isinstance(attempt, Saved):
        return _preview_page(request, attempt, template, {"text": words, "back": onward} | context)
    if attempt.change and may_be_undone:
        return finished(request, attempt.change, words.done, onward)
    messages.success(request, words.done if attempt.change else words.nothing_to_do)
    return redirect(onward)


def _preview_page(
    request: HttpRequest, trial: DryRun[Any], template: str, context: dict[str, Any]
) -> HttpResponse:
    """Render a preview, whose button sends the same answers with the digest of the job."""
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
    is_stale = "preview" not in request.POST
    shown = {
        "answers": [*answers, (_DIGEST, trial.digest)],
        "moves": moves,
        "trial": trial,
        "is_stale": is_stale,
    }
    return render(request, template, shown | context, status=409 if is_stale else 200)


def finished(request: HttpRequest, change: Change | None, done: str, onward: str) -> HttpResponse:
    if change:
        # The base template turns the tag into a link.
        messages.success(request, done, extra_tags=str(change.pk))
    else:
        messages.success(request, _NOTHING_TO_DO)
    return redirect(onward)
