"""Reporting a result from a phone."""

from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from formbook.site.clubs.models import Club, new_secret
from formbook.site.digests import digest
from formbook.site.intake import report as reporting
from formbook.site.intake.checks import check_result
from formbook.site.intake.lengths import with_length
from formbook.site.intake.refusals import NotFoundError, RefusalError
from formbook.site.intake.service import Answer, Outcome, Status
from formbook.site.ledger.models import Action, Change, Revision
from formbook.site.standings.named_match import NamedMatch
from formbook.site.standings.stakes import at_stake
from formbook.site.web.converters import parse_id
from formbook.site.web.identity import (
    remember_device,
    remember_member,
    remember_shape,
    remembered_shape,
)
from formbook.site.web.picker import NameBox
from formbook.site.web.responses import form_view, game_page
from formbook.site.web.result_form import ResultForm, is_sent
from formbook.site.web.scope import Scope, scope_of

_JUST_NOW = timedelta(minutes=5)
_ANSWERS = {answer.value: answer for answer in (Answer.SAME, Answer.ANOTHER)}


@login_not_required
@require_safe
def join(request: HttpRequest, key: str) -> HttpResponse:
    """Open the member link. It sets a cookie, and changes nothing on the server."""
    club = Club.objects.filter(member_key=key).first()
    if club is None:
        raise NotFoundError(
            _("This member link is wrong or has been replaced. Ask an officer for the new one.")
        )
    today = scope_of(request).choose(club.slug).events_today
    response = redirect("event-play", today[0].pk) if today else redirect("club-report", club.slug)
    remember_member(response, club)
    return response


@require_safe
def choose_club(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request).choose()
    if club := scope.home_club:
        return redirect(scope.link_to_club("club-report", club))
    return game_page(request, "pages/choose_club.html")


@never_cache
@form_view
def report(request: HttpRequest, club: str) -> HttpResponse:
    scope = scope_of(request).choose(club)
    assert scope.club
    data = request.POST if request.method == "POST" else request.GET.copy()
    if request.method != "POST":
        data.setdefault("shape", remembered_shape(request, scope.game))
    sent = is_sent(request)
    form = ResultForm(scope, scope.club, data, sent=sent)
    result = form.result() if sent else None
    context: dict[str, object] = {"form": form, "key": data.get("key", "")[:40] or new_secret()}
    status = 422 if sent and not result else 200
    if result and "preview" not in data:
        try:
            outcome = reporting.report(
                scope.actor,
                scope.game,
                scope.club,
                result,
                request=_identity(scope, data),
                answer=_ANSWERS.get(str(data.get("echo"))),
                asked_about=parse_id(data.get("twin", "")),
            )
        except RefusalError as refusal:
            form.refuse(refusal)
            status = refusal.status
        else:
            if outcome.status != Status.QUESTION:
                return _reported(request, outcome, form)
            earlier = outcome.match
            context["earlier"] = scope.named(earlier)
            context["earlier_club"] = scope.clubs_by_id[earlier.club_id]
            context["is_contradicted"] = earlier.result.outcome != result.in_order().outcome
    response = game_page(
        request,
        "pages/report.html",
        status,
        **context,
        stakes=_stakes(scope, scope.club, data),
        just_sent=None if sent else _just_sent(scope, scope.club),
        role=scope.actor.role_at(scope.club.pk),
        own_clubs=[each for each in scope.clubs if each.pk in scope.actor.clubs],
    )
    remember_device(response, scope.actor)
    return response


def _reported(request: HttpRequest, outcome: Outcome, form: ResultForm) -> HttpResponse:
    if outcome.status == Status.DUPLICATE and outcome.match.action == Action.DISPUTED:
        messages.success(request, _("It is recorded once. An officer will see both versions."))
    elif outcome.status == Status.DUPLICATE:
        messages.success(request, _("It had been reported already, so it is recorded once."))
    response = redirect("match", outcome.match.match)
    if len(form.shapes) > 1:
        remember_shape(response, form.scope.game, form.shape)
    return response


def _just_sent(scope: Scope, club: Club) -> NamedMatch | None:
    """Return this phone's report of a moment ago, if there is one.

    After the Back button or a lost signal, people can't tell whether it arrived.
    """
    if not scope.actor.device:
        return None
    recent = Change.objects.filter(
        club=club, device=scope.actor.device, at__gt=timezone.now() - _JUST_NOW
    )
    reported = Revision.objects.filter(change__in=recent, action=Action.REPORTED).current().last()
    return scope.named(reported) if reported else None


def _identity(scope: Scope, data: QueryDict) -> tuple[str, str] | None:
    """Return the request's key.

    The same form with the same answers has the same key, and a fresh form is a rematch.
    """
    if not data.get("key"):
        return None
    answers = sorted(
        (name, values)
        for name, values in data.lists()
        if name not in ("csrfmiddlewaretoken", "echo", "twin")
    )
    key = digest(scope.club_id, scope.game.pk, answers)
    return key, key


@require_safe
def stakes(request: HttpRequest, club: str) -> HttpResponse:
    scope = scope_of(request).choose(club)
    assert scope.club
    return game_page(request, "pages/stakes.html", stakes=_stakes(scope, scope.club, request.GET))


def _stakes(scope: Scope, club: Club, data: QueryDict) -> dict[str, object]:
    """Return what the form so far would do: each player's name, rating and change."""
    result = ResultForm(scope, club, data, sent=True).result() if data else None
    if result is None or not result.rated:
        return {"result": result}
    try:
        check_result(result, scope.game, club, scope.player_index)
    except RefusalError:
        return {}
    result = with_length(result, scope.game, club, scope.standings)
    return {"result": result, "players": at_stake(scope.standings, result)}


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    """Show near names while one is being typed."""
    name = request.GET.get("box", "")[:10]
    box = NameBox(name, request.GET.get(f"name{name}", ""))
    if box.text:
        box.resolve(scope_of(request).choose(), may_add=name not in ("a", "b"))
    return render(request, "parts/near_names.html", {"box": box, "typing": True})
