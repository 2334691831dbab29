"""Setting up, freezing and removing seasons."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from formbook.site.actions import seasons as jobs
from formbook.site.clubs.models import Season
from formbook.site.events.models import MOST_ENTRANTS
from formbook.site.officers.access import as_officer
from formbook.site.officers.previews import finished
from formbook.site.web.forms import NameField, NumbersField, date_field, refusals_on
from formbook.site.web.responses import form_page, form_view, posted
from formbook.site.web.scope import scope_of


class SeasonForm(forms.Form):
    name = NameField()
    first_day = date_field("First day")
    last_day = date_field("Last day")
    fewest_matches = forms.IntegerField(
        label="Matches needed for a prize", min_value=1, max_value=9999
    )
    event_points = NumbersField(
        0,
        9999,
        MOST_ENTRANTS,
        label="Points for places in events",
        help_text="From first place down, such as 10, 6, 3, 3, 1. If blank, there are none.",
    )

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["last_day"] < self.cleaned_data["first_day"]:
            self.add_error("last_day", "The last day can't be before the first.")


@login_required
@form_view
def new_season(request: HttpRequest, club: str) -> HttpResponse:
    own = as_officer(request, club)
    first = own.today().replace(month=1, day=1)
    last = first.replace(month=12, day=31)
    game = scope_of(request).game
    season = Season(club=own, game=game, name=str(first.year), first_day=first, last_day=last)
    return _season_form(request, season, heading="Add a season", button="Add the season")


@login_required
@form_view
def edit_season(request: HttpRequest, club: str, season: int) -> HttpResponse:
    as_officer(request, club)
    found = scope_of(request).season(season)
    return _season_form(request, found, heading=found.name, button="Save")


def _season_form(request: HttpRequest, season: Season, **words: Any) -> HttpResponse:
    scope, form = scope_of(request), SeasonForm(posted(request), initial=vars(season))
    with refusals_on(form):
        if form.is_valid():
            change = jobs.save_season(scope.actor, season, **form.cleaned_data)
            onward = scope.link("club-season", season.club.slug, season.pk)
            return finished(request, change, "Saved.", onward)
    games = None if season.pk else scope.game_tabs
    return form_page(
        request, "officers/form.html", form=form, games=games, game=scope.game, **words
    )


@login_required
@require_POST
def freeze(request: HttpRequest, club: str, season: int) -> HttpResponse:
    as_officer(request, club)
    scope, frozen = scope_of(request), "reopen" not in request.POST
    change = jobs.set_frozen(scope.actor, scope.season(season), frozen)
    done = "Frozen. No correction will move this list." if frozen else "Reopened."
    return finished(request, change, done, scope.link("club-season", club, season))


@login_required
@require_POST
def remove(request: HttpRequest, club: str, season: int) -> HttpResponse:
    as_officer(request, club)
    scope = scope_of(request)
    change = jobs.delete_season(scope.actor, scope.season(season))
    return finished(request, change, "That season is removed.", scope.link("club-seasons", club))
