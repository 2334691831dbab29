"""A club's players, and one player's details."""

from typing import Any

import numpy as np
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from formbook.name_matching import simplify
from formbook.site.actions import details, erasure
from formbook.site.actions.rights import may_change, own_club
from formbook.site.clubs.models import Player
from formbook.site.intake.refusals import RefusalError
from formbook.site.officers.access import as_officer, as_officer_of_player
from formbook.site.officers.previews import finished
from formbook.site.web.forms import NameField, SearchForm, refusals_on
from formbook.site.web.picker import club_and_last_match
from formbook.site.web.responses import form_page, form_view, page_of, posted
from formbook.site.web.scope import scope_of

_MOST_ALIASES = 50


@login_required
@never_cache
@require_safe
def players(request: HttpRequest, club: str) -> HttpResponse:
    own, scope = as_officer(request, club), scope_of(request)
    form, directory = SearchForm(request.GET), scope.player_index.directory
    search = form.cleaned_data["q"] if form.is_valid() else ""
    shown = scope.player_index.at(own.pk)
    if search:
        # The admin must be able to find anyone, even a name from a report that never counted.
        shown = directory.containing(search) & (shown | scope.actor.is_admin)
    # A merged or erased record has no key.
    ids = np.flatnonzero(shown & (directory.keys != "").to_numpy())
    page = page_of(request, ids[directory.keys.gather(ids).arg_sort().to_numpy()].data)
    records = Player.objects.prefetch_related("aliases").in_bulk(list(page))
    rows = [
        {
            "player": records[player],
            "club_and_last_match": club_and_last_match(scope, player),
            "hidden": (own.pk, player) in directory.hidden,
        }
        for player in page
    ]
    return render(request, "officers/players.html", {"form": form, "page": page, "rows": rows})


class DetailsForm(forms.Form):
    name = NameField(help_text="If you change it, the old one is kept as an alias.")
    # It is shown once the name has been found to be in use.
    is_namesake = forms.BooleanField(
        label="They are two people with one name", required=False, widget=forms.HiddenInput
    )
    aliases = forms.CharField(
        label="Aliases",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Other names, one to a line. A result typed or imported with one is theirs.",
    )
    email = forms.EmailField(
        label="Email address",
        required=False,
        max_length=254,
        help_text="They can report results from it, and their receipts go to it.",
    )
    last_alias = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def clean_aliases(self) -> list[str]:
        lines = [line for line in self.cleaned_data["aliases"].splitlines() if line.strip()]
        if len(lines) > _MOST_ALIASES:
            raise forms.ValidationError(f"A player can have at most {_MOST_ALIASES} aliases.")
        return lines


@login_required
@never_cache
@form_view
def player(request: HttpRequest, player: int) -> HttpResponse:
    scope, record = as_officer_of_player(request, player)
    aliases = dict(record.aliases.order_by("pk").values_list("pk", "name"))
    shown = {"aliases": "\n".join(aliases.values()), "last_alias": max(aliases, default=0)}
    form = DetailsForm(posted(request), initial=vars(record) | shown)
    if not (scope.has_mail and details.may_see_address(scope.actor, record)):
        del form.fields["email"]
    if request.method == "POST":
        own_club(scope.actor, [player], scope.player_index)
    with refusals_on(form):
        if form.is_valid():
            try:
                change = details.change_details(scope.actor, player, **form.cleaned_data)
            except details.NameInUseError:
                form.fields["is_namesake"].widget = forms.CheckboxInput()
                raise
            return finished(request, change, "Saved.", request.path)
    directory, clubs = scope.player_index.directory, scope.player_index.clubs_of(player)
    context: dict[str, Any] = {
        "player": record,
        "club_and_last_match": club_and_last_match(scope, player),
        "may_change": may_change(scope.actor, player, scope.player_index),
        "tables": [
            (club, (club.pk, player) in directory.hidden)
            for club in scope.clubs_run
            if club.pk in clubs
        ],
    }
    return form_page(request, "officers/player.html", form=form, **context)


@login_required
@require_POST
def hide(request: HttpRequest, club: str, player: int) -> HttpResponse:
    own = as_officer(request, club)
    scope, record = as_officer_of_player(request, player)
    hidden = "show" not in request.POST
    change = details.set_hidden(scope.actor, own, player, hidden)
    done = f"{record} is {'off' if hidden else 'back on'} the table of {own}."
    return finished(request, change, done, reverse("desk-player", args=[player]))


class ErasureForm(forms.Form):
    name = NameField(label="To be sure, type their name")


@login_required
@form_view
def erase(request: HttpRequest, player: int) -> HttpResponse:
    scope, record = as_officer_of_player(request, player)
    own_club(scope.actor, [player], scope.player_index)
    form = ErasureForm(posted(request))
    with refusals_on(form):
        if form.is_valid():
            if simplify(form.cleaned_data["name"]) != simplify(record.name):
                raise RefusalError("That is not this player's name.", "name")
            erasure.erase(scope.actor, player)
            messages.success(request, "That player is erased. No rating has moved.")
            return redirect("desk")
    return form_page(request, "officers/erase.html", form=form, player=record)
