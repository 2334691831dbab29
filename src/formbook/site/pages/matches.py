"""One match: its arithmetic, and what its reporter or a member can do about it."""

from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from formbook.site.clubs.roles import Actor
from formbook.site.intake import duplicates, reporters
from formbook.site.intake.refusals import NotFoundError
from formbook.site.intake.service import Answer
from formbook.site.ledger.models import Revision, State
from formbook.site.standings.named_match import explanations, find_match
from formbook.site.web.converters import parse_id
from formbook.site.web.forms import ReasonForm
from formbook.site.web.responses import game_page
from formbook.site.web.review import Review
from formbook.site.web.scope import scope_of


@require_safe
def match(request: HttpRequest, match: int) -> HttpResponse:
    return _match_page(request, match)


def _match_page(request: HttpRequest, match: int, form: ReasonForm | None = None) -> HttpResponse:
    revisions = scope_of(request).revisions(match)
    if not revisions:
        raise NotFoundError(_("There is no match %(number)s.") % {"number": match})
    current = revisions[-1]
    if current.duplicate_of:
        return redirect("match", current.duplicate_of)
    scope = scope_of(request).at(current.club_id, current.game_id)
    actor, runs_club = scope.actor, scope.actor.runs(current.club_id)
    current.club, current.game = scope.clubs_by_id[current.club_id], scope.game
    # What a stranger typed is not published until an officer has let it count.
    may_see = current.state == State.COUNTED or runs_club or _has_reported(actor, revisions)
    if runs_club:
        prefetch_related_objects(revisions, "change__user")
    played = (
        find_match(scope.standings, match, current.club_id, current.result) if may_see else None
    )
    workings = explanations(scope.standings, played) if played else []
    may_dispute = not runs_club and reporters.may_dispute(actor, current, scope.player_index)
    return game_page(
        request,
        "pages/match.html",
        422 if form else 200,
        current=current,
        match=played,
        headline=played.headline if played else _("A result"),
        is_counted=current.state == State.COUNTED,
        is_rated=bool(workings),
        workings=workings,
        opened=parse_id(request.GET.get("player", "")),
        own_report=reporters.own_report(actor, revisions),
        revisions=revisions if runs_club else [],
        review=Review.of(scope, revisions) if runs_club else None,
        form=form or (ReasonForm() if may_dispute else None),
    )


def _has_reported(actor: Actor, revisions: list[Revision]) -> bool:
    reports = (revisions[0], *duplicates.standing_reports(revisions))
    return bool(actor.device) and any(each.change.device == actor.device for each in reports)


@require_POST
def undo(request: HttpRequest, match: int) -> HttpResponse:
    scope = scope_of(request)
    after = reporters.undo(scope.actor, match)
    messages.success(request, reporters.undone_message(after))
    return redirect(scope.at(after.club_id, after.game_id).link("report"))


@require_POST
def another(request: HttpRequest, match: int) -> HttpResponse:
    own = reporters.answer_for(scope_of(request).actor, match, Answer.ANOTHER)
    return redirect("match", own.match)


@require_POST
def dispute(request: HttpRequest, match: int) -> HttpResponse:
    form = ReasonForm(request.POST)
    if not form.is_valid():
        return _match_page(request, match, form)
    reporters.dispute(scope_of(request).actor, match, form.cleaned_data["reason"])
    messages.success(request, _("Thank you. An officer will look at it."))
    return redirect("match", match)
