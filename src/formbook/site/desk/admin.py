"""The admin's pages: the site itself, its clubs and its games."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from formbook.site.clubs.models import Site
from formbook.site.desk.access import as_admin
from formbook.site.desk.forms import (
    LICENCE_NOTE,
    ClubForm,
    EditGameForm,
    GameForm,
    ParametersForm,
    SiteForm,
    system_choices,
)
from formbook.site.web.responses import form_view, posted
from formbook.systems import all_systems


def _form_page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    return render(request, template, context, status=422 if request.method == "POST" else 200)


@login_required
@form_view
def site(request: HttpRequest) -> HttpResponse:
    as_admin(request)
    form = SiteForm(posted(request), instance=Site.load())
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("site-settings")
    return _form_page(
        request, "desk/site.html", form=form, systems=system_choices(), licence_note=LICENCE_NOTE
    )


@login_required
@form_view
def new_club(request: HttpRequest) -> HttpResponse:
    clubs = as_admin(request).clubs
    form = ClubForm(posted(request), initial={"time_zone": clubs[0].time_zone} if clubs else {})
    if form.is_valid():
        club = form.save()
        messages.success(request, f"{club} is added. Invite its first officer below.")
        return redirect("club-settings", club.slug)
    return _form_page(
        request, "desk/form.html", form=form, heading="Add a club", button="Add the club"
    )


@login_required
@form_view
def new_game(request: HttpRequest) -> HttpResponse:
    as_admin(request)
    kind = all_systems().get(request.GET.get("system", ""), all_systems()["fibs"])
    form = GameForm(posted(request), initial={"has_lengths": kind.name == "fibs"})
    parameters = ParametersForm(kind, posted(request), prefix="system")
    if parameters.is_valid() and form.is_valid():
        form.instance.use(parameters.system)
        messages.success(request, f"{form.save()} is added.")
        return redirect("site-settings")
    heading = f"Add a game rated by {kind.title}"
    return _form_page(
        request,
        "desk/form.html",
        form=form,
        parameters=parameters,
        heading=heading,
        button="Add the game",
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
    return _form_page(request, "desk/form.html", form=form, heading=heading, button="Save")
