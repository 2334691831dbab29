"""The admin's pages: the site itself, its clubs and its games."""

from functools import partial

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from formbook.site.actions import rules
from formbook.site.clubs.keys import issue_token
from formbook.site.clubs.models import Site, Token
from formbook.site.intake.refusals import NotFoundError
from formbook.site.officers.access import as_admin
from formbook.site.officers.club_forms import ClubForm
from formbook.site.officers.game_forms import (
    LICENCE_NOTE,
    EditGameForm,
    NewGameForm,
    ParametersForm,
)
from formbook.site.officers.previews import JobText, previewed
from formbook.site.web.forms import NameField, optional_reason_field
from formbook.site.web.responses import form_page, form_view, posted
from formbook.systems import all_systems


class TokenForm(forms.Form):
    name = NameField(label="What it is for")


class SiteForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField(
        label="Site's name",
        required=False,
        help_text="With one club, leave it blank to use the club's.",
    )

    class Meta:
        model = Site
        fields = ("name", "private")
        help_texts = {
            "private": "Only officers, and those who have opened a member link, can see anything."
        }


@login_required
@form_view
def site(request: HttpRequest) -> HttpResponse:
    as_admin(request)
    form = SiteForm(posted(request), instance=Site.load())
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("site-settings")
    return form_page(
        request,
        "officers/site.html",
        form=form,
        tokens=Token.objects.filter(revoked=False).order_by("pk"),
        token_form=TokenForm(prefix="token"),
    )


@login_required
@form_view
def new_club(request: HttpRequest) -> HttpResponse:
    scope = as_admin(request)
    clubs = scope.clubs
    form = ClubForm(posted(request), initial={"time_zone": clubs[0].time_zone} if clubs else {})
    if form.is_valid():
        club = form.save()
        if not scope.has_games:
            club.start_with(scope.game)
        messages.success(request, f"{club} is added. Invite its first officer below.")
        return redirect("club-settings", club.slug)
    return form_page(
        request, "officers/form.html", form=form, heading="Add a club", button="Add the club"
    )


@login_required
@form_view
def new_game(request: HttpRequest) -> HttpResponse:
    as_admin(request)
    form = NewGameForm(posted(request), initial={"kind": None})
    if form.is_valid():
        game = form.save()
        messages.success(request, f"{game} is added, and is rated by {game.system.title}.")
        return redirect("site-settings")
    return form_page(
        request, "officers/form.html", form=form, heading="Add a game", button="Add the game"
    )


@login_required
@form_view
def edit_game(request: HttpRequest, game: str) -> HttpResponse:
    chosen = as_admin(request).choose(game=game).game
    heading = chosen.name
    form = EditGameForm(posted(request), instance=chosen)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("site-settings")
    return form_page(request, "officers/form.html", form=form, heading=heading, button="Save")


@login_required
@form_view
def game_system(request: HttpRequest, game: str) -> HttpResponse:
    scope = as_admin(request).choose(game=game)
    chosen = scope.game
    kind = all_systems().get(request.GET.get("system", ""), type(chosen.system))
    # A link from the page of forecasts brings tuned parameters.
    initial = (chosen.parameters if kind.name == chosen.system_name else {}) | request.GET.dict()
    form = ParametersForm(kind, posted(request), initial=initial)
    form.fields["reason"] = optional_reason_field()
    if not form.is_valid():
        context = {"kind": kind, "systems": all_systems().values(), "licence_note": LICENCE_NOTE}
        return form_page(request, "officers/system.html", form=form, game=chosen, **context)
    job = partial(
        rules.change_system, scope.actor, chosen, form.system, form.cleaned_data["reason"]
    )
    return previewed(
        request,
        job,
        JobText(
            heading=f"Rate {chosen} by {kind.title}?",
            summary="Every match is rated again. Frozen seasons stay as they are.",
            button="Change the system",
            done=f"{chosen} is rated anew.",
        ),
        games=[chosen],
        template="officers/preview_system.html",
        onward=scope.link("table"),
        back=request.get_full_path(),
        game=chosen,
        system=form.system,
    )


@login_required
@never_cache
@require_POST
def new_token(request: HttpRequest) -> HttpResponse:
    as_admin(request)
    form = TokenForm(request.POST, prefix="token")
    if not form.is_valid():
        words = {"heading": "A new API token", "button": "Issue it"}
        return form_page(request, "officers/form.html", form=form, **words)
    name = form.cleaned_data["name"]
    return render(request, "officers/token.html", {"name": name, "secret": issue_token(name)})


@login_required
@require_POST
def revoke_token(request: HttpRequest, token: int) -> HttpResponse:
    as_admin(request)
    if not Token.objects.filter(pk=token).update(revoked=True):
        raise NotFoundError(f"There is no token {token}.")
    messages.success(request, "That token no longer works.")
    return redirect("site-settings")
