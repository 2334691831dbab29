"""The laptop's page for the room, and handing a pass to a phone."""

import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from formbook.site.intake.refusals import NotFoundError, check_runs
from formbook.site.room import passes
from formbook.site.web.responses import form_view
from formbook.site.web.scope import scope_of

_SPENT = (
    "This code has been used, or is over 5 minutes old. Show a new one on the laptop, "
    "which also ends the pass of whoever used this one."
)


@login_required
@never_cache
@form_view
def phone(request: HttpRequest, club: str) -> HttpResponse:
    scope = scope_of(request).choose(club)
    assert scope.club
    assert scope.actor.user_id
    check_runs(scope.actor, scope.club)
    held = [each for each in passes.in_use() if each.club == scope.club.pk]
    users = User.objects.in_bulk([each.user for each in held])
    context: dict[str, object] = {"held": [(users[each.user], each) for each in held]}
    if request.method == "POST":
        secret = passes.offer(scope.actor.user_id, scope.club.pk)
        link = scope.absolute(reverse("night-pass", args=[secret]))
        code = segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True)
        context = {"link": link, "code": code}
    return render(request, "room/phone.html", context | {"has_network": bool(settings.PUBLIC_URL)})


@login_required
@require_POST
def end_passes(request: HttpRequest, club: str) -> HttpResponse:
    scope = scope_of(request).choose(club)
    check_runs(scope.actor, scope.club)
    for each in passes.in_use():
        if each.club == scope.club_id:
            passes.end(each.user)
    messages.success(request, "No phone has a pass now.")
    return redirect("room-phone", club)


@login_not_required
@never_cache
@form_view
def night_pass(request: HttpRequest, secret: str) -> HttpResponse:
    """A camera may fetch a link to preview it, so it takes a button to use this one up."""
    if not (offer := passes.find(secret, None)):
        raise NotFoundError(_SPENT)
    if request.method != "POST":
        club = scope_of(request).clubs_by_id[offer.club]
        return render(request, "room/take_pass.html", {"club": club})
    if not (cookie := passes.take(secret, request.META["REMOTE_ADDR"])):
        raise NotFoundError(_SPENT)
    response = redirect("desk")
    response.set_cookie(
        settings.NIGHT_PASS_COOKIE, cookie, passes.PASS_LIFE, httponly=True, samesite="Lax"
    )
    return response
