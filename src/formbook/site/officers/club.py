"""Running one club: its settings, its member link and its officers."""

import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from formbook.site.actions import rules
from formbook.site.clubs import keys
from formbook.site.clubs.models import Club, new_secret
from formbook.site.intake.refusals import NotFoundError
from formbook.site.officers.access import as_officer
from formbook.site.officers.club_forms import ClubSettingsForm
from formbook.site.officers.previews import finished
from formbook.site.web.languages import usual_language
from formbook.site.web.responses import form_view, posted
from formbook.site.web.scope import scope_of

_LOOPBACK = ("://localhost", "://127.", "://[::1]")


def _member_link(request: HttpRequest, club: Club) -> dict[str, object]:
    link = scope_of(request).absolute(reverse("join", args=[club.member_key]))
    return {
        "club": club,
        "link": link,
        "code": segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True),
        "only_here": any(start in link for start in _LOOPBACK),
    }


@login_required
@never_cache
@form_view
def settings_page(request: HttpRequest, club: str) -> HttpResponse:
    own = as_officer(request, club)
    # A copy, since a form writes even rejected values to its instance.
    form = ClubSettingsForm(posted(request), instance=Club.objects.get(pk=own.pk))
    if form.is_valid():
        change = rules.change_club(scope_of(request).actor, own, **form.cleaned_data)
        return finished(request, change, "Saved.", request.path)
    context = {
        "form": form,
        "officers": own.officers.order_by("username"),
        "has_invitations": keys.open_invitations_to(own).exists(),
        **_member_link(request, own),
    }
    return render(request, "officers/club.html", context, status=422 if form.errors else 200)


@login_required
@never_cache
@require_safe
def sheet(request: HttpRequest, club: str) -> HttpResponse:
    own = as_officer(request, club)
    context = _member_link(request, own) | {"club_language": usual_language([own])}
    return render(request, "officers/sheet.html", context)


@login_required
@require_POST
def replace_link(request: HttpRequest, club: str) -> HttpResponse:
    Club.objects.filter(pk=as_officer(request, club).pk).update(member_key=new_secret())
    messages.success(request, "The old link no longer works. Members must open this new one.")
    return redirect("club-settings", club)


@login_required
@require_POST
def remove_officer(request: HttpRequest, club: str, user: int) -> HttpResponse:
    own, actor = as_officer(request, club), scope_of(request).actor
    officer = own.officers.filter(pk=user).first()
    if officer is None:
        raise NotFoundError(f"That account is not an officer of {own}.")
    change, cancelled = rules.remove_officer(actor, own, officer)
    if cancelled:
        messages.warning(request, "The club's open invitations are cancelled. Send new ones.")
    if user == actor.user_id and not actor.is_admin:
        messages.success(request, f"You are no longer an officer of {own}.")
        return redirect("table")
    done = f"{officer} is no longer an officer. They still know the member link."
    return finished(request, change, done, reverse("club-settings", args=[club]))


@login_required
@never_cache
@require_POST
def invite(request: HttpRequest, club: str) -> HttpResponse:
    own = as_officer(request, club)
    path = reverse("invitation", args=[keys.invite(own)])
    link = settings.LOCAL_URL + path if settings.IN_A_ROOM else scope_of(request).absolute(path)
    return render(
        request,
        "officers/invited.html",
        {
            "club": own,
            "link": link,
            "days": keys.INVITATION_LIFE.days,
            "in_a_room": settings.IN_A_ROOM,
        },
    )
