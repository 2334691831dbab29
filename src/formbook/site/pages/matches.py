"""One match: its arithmetic, and what its reporter or a member can do about it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from formbook.site.intake import amend
from formbook.site.intake.refusals import NotFoundError
from formbook.site.ledger.models import Revision, State
from formbook.site.standings.played import explanations, find_match
from formbook.site.web.forms import ReasonForm
from formbook.site.web.responses import game_page
from formbook.site.web.scope import scope_of


@require_safe
def match(request: HttpRequest, match: int) -> HttpResponse:
    return _match_page(request, match, ReasonForm())


def _match_page(request: HttpRequest, match: int, form: ReasonForm) -> HttpResponse:
    revisions = list(Revision.objects.of_match(match).select_related("change__user"))
    if not revisions:
        raise NotFoundError(f"There is no match {match}.")
    current = revisions[-1]
    scope = scope_of(request).at(current.club_id, current.game_id)
    actor = scope.actor
    is_own = bool(actor.device) and revisions[0].change.device == actor.device
    runs_club = actor.runs(current.club_id)
    # What a stranger typed is not published until an officer has let it count.
    may_see = current.state == State.COUNTED or is_own or runs_club
    played = (
        find_match(scope.standings, match, current.club_id, current.result) if may_see else None
    )
    return game_page(
        request,
        "pages/match.html",
        422 if form.errors else 200,
        current=current,
        match=played,
        workings=explanations(scope.standings, played) if played else [],
        why_waiting=revisions[0].change.reason if may_see else "",
        may_undo=amend.may_undo(actor, revisions),
        may_dispute=not runs_club and amend.may_dispute(actor, current, scope.everyone),
        revisions=revisions if runs_club else [],
        form=form,
    )


@require_POST
def undo(request: HttpRequest, match: int) -> HttpResponse:
    scope = scope_of(request)
    undone = amend.undo(scope.actor, match)
    messages.success(request, "Undone. Every rating is as it was.")
    return redirect(scope.at(undone.club_id, undone.game_id).link("report"))


@require_POST
def dispute(request: HttpRequest, match: int) -> HttpResponse:
    form = ReasonForm(request.POST)
    if not form.is_valid():
        return _match_page(request, match, form)
    amend.dispute(scope_of(request).actor, match, form.cleaned_data["reason"])
    messages.success(request, "Thank you. An officer will look at it.")
    return redirect("match", match)
