"""Merging two players, and splitting one."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import ngettext

from formbook.site.actions import merging
from formbook.site.actions.rights import own_club
from formbook.site.clubs.models import Player
from formbook.site.intake.import_report import MOST_LISTED
from formbook.site.ledger import queries
from formbook.site.ledger.models import State
from formbook.site.officers.access import as_officer_of_player
from formbook.site.officers.previews import JobText, is_sent, previewed
from formbook.site.standings.career import Career
from formbook.site.standings.memory import standings_of
from formbook.site.web.converters import parse_id
from formbook.site.web.forms import NameField, date_field, optional_reason_field, refusals_on
from formbook.site.web.picker import NameBox, club_and_last_match
from formbook.site.web.responses import form_page, form_view, page_of, posted
from formbook.wording import listing

_MATCHES_TO_TICK = 200


class MergeForm(forms.Form):
    keep = forms.ChoiceField(label="Whose name stays?", widget=forms.RadioSelect, initial="this")
    reason = optional_reason_field()


@login_required
@form_view
def merge(request: HttpRequest, player: int) -> HttpResponse:
    scope, record = as_officer_of_player(request, player)
    own_club(scope.actor, [player], scope.player_index)
    box, other = NameBox.chosen(posted(request) or request.GET, "b", scope)
    form = MergeForm(posted(request))
    form.fields["keep"].choices = [("this", record.name), ("other", "The other's")]  # type: ignore[attr-defined]
    name = scope.player_index.directory.name
    with refusals_on(form):
        if form.is_valid() and other:
            kept, gone = (player, other)[:: 1 if form.cleaned_data["keep"] == "this" else -1]
            return previewed(
                request,
                lambda: merging.merge(scope.actor, kept, gone, form.cleaned_data["reason"]),
                JobText(
                    heading=f"Merge {name(gone)} into {name(kept)}?",
                    summary=f"All their matches become {name(kept)}'s, and old links lead there.",
                    button="Merge them",
                    done=f"{name(gone)} is merged into {name(kept)}.",
                    warnings=_repeat_warnings(kept, gone),
                ),
                onward=reverse("desk-player", args=[kept]),
            )
    if request.method == "POST" and not box.text:
        box.error = "Type the other record's name."
    near = [
        (each, name(each), club_and_last_match(scope, each))
        for each in scope.player_index.near(record.name)
        if each != player and not box.text
    ]
    return form_page(request, "officers/merge.html", form=form, player=record, box=box, near=near)


def _repeat_warnings(kept: int, gone: int) -> list[str]:
    pairs = [f"{one} with {other}" for one, other in merging.repeats_after_merge(kept, gone)]
    if not pairs:
        return []
    return [
        "Some matches may have been reported under both names, and both go on counting until you "
        f"void one. Compare match {listing(pairs, MOST_LISTED)}."
    ]


class SplitForm(forms.Form):
    first_day = date_field("And all from", required=False)
    last_day = date_field("Up to and including", required=False)
    club = forms.TypedChoiceField(label="Played at", coerce=int, required=False, empty_value=None)
    name = NameField(label="The other person's name", help_text="It can be the same name.")
    reason = optional_reason_field()

    @property
    def range_filter(self) -> Q:
        """The filter for the matches that are chosen by date or club, without being ticked."""
        lookups = {"first_day": "date__gte", "last_day": "date__lte", "club": "club"}
        given = {lookups[name]: value for name in lookups if (value := self.cleaned_data.get(name))}
        return Q(**given) if given else Q(pk__in=[])


@login_required
@form_view
def split(request: HttpRequest, player: int) -> HttpResponse:
    scope, record = as_officer_of_player(request, player)
    own_club(scope.actor, [player], scope.player_index)
    careers = {game: Career(standings_of(game), player) for game in scope.games}
    # A post that only turns the page keeps what has been typed, and is not judged yet.
    initial = {"name": record.name} | request.POST.dict()
    form = SplitForm(request.POST if is_sent(request) else None, initial=initial)
    clubs = [
        club for club in scope.clubs if any(club.pk in each.clubs for each in careers.values())
    ]
    form.fields["club"].choices = [("", "Any club"), *((club.pk, club.name) for club in clubs)]  # type: ignore[attr-defined]
    if len(clubs) < 2:
        del form.fields["club"]
    boxes = [*request.POST.getlist("match"), *request.POST.get("on_other_pages", "").split()]
    ticked = set(filter(None, map(parse_id, boxes)))
    with refusals_on(form):
        if form.is_valid():
            theirs = queries.with_player(player).current().filter(state=State.COUNTED)
            chosen = ticked | set(theirs.filter(form.range_filter).values_list("match", flat=True))
            name, reason = form.cleaned_data["name"], form.cleaned_data["reason"]
            own_page = reverse("desk-player", args=[player])
            # A record without matches belongs to no club, so its page is closed to officers.
            takes_all = chosen.issuperset(theirs.values_list("match", flat=True))
            return previewed(
                request,
                lambda: merging.split(scope.actor, player, chosen, name, reason),
                _split_text(record, name, len(chosen), takes_all=takes_all),
                onward=reverse("desk") if takes_all else own_page,
                back=own_page,
            )
    lists = [
        (game, page_of(request, history, _MATCHES_TO_TICK))
        for game, career in careers.items()
        if (history := career.history())
    ]
    context = {
        "form": form,
        "player": record,
        "lists": lists,
        "ticked": ticked,
        "on_other_pages": sorted(ticked - {match.id for _, page in lists for match in page}),
    }
    return render(request, "officers/split.html", context, status=422 if form.errors else 200)


def _split_text(player: Player, name: str, count: int, *, takes_all: bool) -> JobText:
    summary = ngettext(
        "{count:,} match will go to a new player, {name}.",
        "{count:,} matches will go to a new player, {name}.",
        count,
    )
    done = ngettext("{count:,} match went to {name}.", "{count:,} matches went to {name}.", count)
    return JobText(
        heading=f"Split {player}?",
        summary=summary.format(count=count, name=name),
        button="Split them",
        done=done.format(count=count, name=name),
        warnings=[f"Those are all of {player}'s matches."] if takes_all else [],
    )
