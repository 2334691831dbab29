"""The queue, and putting a match right."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from formbook.site.desk.access import as_officer
from formbook.site.desk.forms import CorrectionForm
from formbook.site.ledger import queries
from formbook.site.ledger.models import Revision
from formbook.site.reporting import amend
from formbook.site.reporting.refusals import RefusalError
from formbook.site.web.converters import parse_id
from formbook.site.web.forms import ReasonForm
from formbook.site.web.responses import form_view, game_page, page_of, posted
from formbook.site.web.result_form import is_sent
from formbook.site.web.scope import Scope, scope_of


@login_required
@require_safe
def desk(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    page = page_of(
        request,
        queries.queue([club.pk for club in scope.clubs_run]).select_related(
            "change__user", "club", "game"
        ),
    )
    items = [(revision, scope.named(revision)) for revision in page]
    return render(request, "desk/desk.html", {"page": page, "items": items})


def _own_match(request: HttpRequest, match: int) -> tuple[Scope, Revision]:
    current = amend.existing(match)
    as_officer(request, current.club.slug)
    return scope_of(request).at(current.club_id, current.game_id), current


def _seen(request: HttpRequest) -> int | None:
    """The revision that the officer was looking at."""
    return parse_id(request.POST.get("seen", ""))


def _onward(request: HttpRequest, match: int) -> HttpResponse:
    return redirect("desk") if "queue" in request.GET else redirect("match", match)


@login_required
@form_view
def correct(request: HttpRequest, match: int) -> HttpResponse:
    scope, current = _own_match(request, match)
    data = request.POST if request.method == "POST" else CorrectionForm.values_of(current.result)
    if request.method != "POST" and "shape" in request.GET:
        data["shape"] = request.GET["shape"]
    sent = is_sent(request)
    form = CorrectionForm(scope, current.club, data, sent=sent, already=current.result)
    status = 422 if sent else 200
    if sent and (claim := form.claim()):
        try:
            amend.correct(
                scope.actor, match, lambda _: claim, form.cleaned_data["reason"], _seen(request)
            )
        except RefusalError as refusal:
            form.refuse(refusal)
            status = refusal.status
        else:
            messages.success(request, "Corrected. Every later rating has been worked out again.")
            return _onward(request, match)
    return game_page(
        request,
        "desk/correct.html",
        status,
        form=form,
        current=current,
        match=scope.named(current),
    )


@login_required
@form_view
def void(request: HttpRequest, match: int) -> HttpResponse:
    scope, current = _own_match(request, match)
    form = ReasonForm(posted(request))
    if form.is_valid():
        amend.void(scope.actor, match, form.cleaned_data["reason"])
        messages.success(request, "Voided. The ratings are as if it had never been played.")
        return _onward(request, match)
    return game_page(
        request,
        "desk/void.html",
        422 if form.errors else 200,
        form=form,
        match=scope.named(current),
    )


@login_required
@require_POST
def accept(request: HttpRequest, match: int) -> HttpResponse:
    amend.accept(scope_of(request).actor, match, _seen(request))
    messages.success(request, "That result counts.")
    return _onward(request, match)
