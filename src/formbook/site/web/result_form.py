"""The form for a result, which serves both reporting and correcting."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.template.loader import render_to_string
from django.utils.translation import gettext, gettext_lazy, pgettext

from formbook.site.clubs.models import Club, Game
from formbook.site.events.lengths import has_other_lengths
from formbook.site.intake.newcomers import Who
from formbook.site.intake.refusals import RefusalError
from formbook.site.ledger.models import LONGEST_CONTEXT, LONGEST_NOTE
from formbook.site.ledger.results import Result
from formbook.site.standings.named_match import without_ratings
from formbook.site.web.forms import date_field, length_field
from formbook.site.web.scope import Scope
from formbook.site.web.score_field import ScoreField, as_typed
from formbook.site.web.side_form import Shape, side_forms

_COMMON_LENGTHS = (1, 3, 5, 7, 9, 11)
_NEITHER = "neither"
_WHO_WAS_HOME = {
    Game.HomeSide.HOME.value: gettext_lazy("Who was at home?"),
    Game.HomeSide.WHITE.value: gettext_lazy("Who had White?"),
    Game.HomeSide.FIRST.value: gettext_lazy("Who moved first?"),
    "": gettext_lazy("Who was at home, or moved first?"),
}


def is_sent(request: HttpRequest) -> bool:
    """Whether the form was submitted, and did not just ask for more rows or players."""
    return request.method == "POST" and not {"more", "more_players"} & set(request.POST)


def in_words(scope: Scope, result: Result[Who]) -> str:
    """Spell a result as in "Ann beat Bob 7–3, to 7, on 3 May 2026."."""
    match = without_ratings(scope.player_index.directory, 0, 0, result)
    line = render_to_string("parts/match_in_words.txt", {"match": match, "game": scope.game})
    # It is plain text, which a page must still escape.
    return str.strip(line)


class ResultForm(forms.Form):
    """The facts of a match, with a `SideForm` for each of its sides."""

    length = length_field(required=False)
    other_length = length_field(gettext_lazy("Another length"), required=False)
    draw = forms.BooleanField(label=gettext_lazy("It was a draw"), required=False)
    date = date_field(
        gettext_lazy("Date played"),
        required=False,
        help_text=gettext_lazy("Leave it blank for today."),
    )
    unrated = forms.BooleanField(
        label=gettext_lazy("Not rated"),
        required=False,
        help_text=gettext_lazy("Money play, a walkover or an unfinished match."),
    )

    score = ScoreField(
        label=gettext_lazy("Score"),
        required=False,
        max_length=1000,
        widget=forms.TextInput(
            {"placeholder": gettext_lazy("Optional, winner first: 7-3"), "autocomplete": "off"}
        ),
    )
    home = forms.ChoiceField(required=False, widget=forms.RadioSelect)
    context = forms.CharField(
        label=gettext_lazy("Context"),
        required=False,
        max_length=LONGEST_CONTEXT,
        widget=forms.TextInput({"list": "contexts", "autocomplete": "off"}),
        help_text=gettext_lazy("Such as the surface or the map."),
    )
    note = forms.CharField(
        label=gettext_lazy("Note"),
        required=False,
        max_length=LONGEST_NOTE,
        help_text=gettext_lazy("Anyone who can see the match can read it."),
    )
    uneven = forms.BooleanField(label=gettext_lazy("Yes, the sides were uneven"), required=False)

    def __init__(
        self,
        scope: Scope,
        club: Club,
        data: QueryDict,
        *,
        sent: bool,
        already: Result | None = None,
    ) -> None:
        """`sent` is false while it is still being filled in, when nothing is held against it."""
        super().__init__(data if sent else None, initial=None if sent else data.dict())
        self.scope, self.club, self.values, self.already = scope, club, data, already
        game = scope.game
        self.shapes = {Shape.DUEL: gettext("One against one")}
        self.shapes |= {Shape.TEAMS: gettext("Teams")} if game.has_teams else {}
        self.shapes |= {Shape.FIELD: gettext("A ranked field")} if game.has_fields else {}
        self.shape = next((each for each in self.shapes if each == data.get("shape")), Shape.DUEL)
        self.sides = side_forms(scope, data, self.shape, sent=sent, already=already)
        self.contexts = scope.standings.log.details.contexts
        self._fit_details()

    def _fit_details(self) -> None:
        """Leave out the fields that neither the game nor the corrected match has a use for."""
        game, old = self.scope.game, self.already
        if not (game.has_scores or (old and old.score)):
            del self.fields["score"]
        elif self.shape == Shape.FIELD:
            self.fields["score"].widget.attrs["placeholder"] = gettext(
                "Optional, as listed: 52, 47, 30"
            )
        if not (self.contexts or game.system.new_pool or (old and old.context)):
            del self.fields["context"]
        if self.shape == Shape.FIELD or not (game.home_side or (old and old.home is not None)):
            del self.fields["home"]
            return
        home: Any = self.fields["home"]
        home.label = _WHO_WAS_HOME[game.home_side]
        home.choices = ({"": gettext("As before")} if old else {}) | {
            "0": gettext("The winner, or in a draw the first side")
            if game.has_draws
            else gettext("The winner"),
            "1": gettext("The loser, or in a draw the second side")
            if game.has_draws
            else gettext("The loser"),
            _NEITHER: gettext("Neither"),
        }

    @property
    def lengths(self) -> list[str]:
        usual = {self.club.usual_length, self.already.length if self.already else 1}
        return [str(length) for length in sorted({*_COMMON_LENGTHS, *usual})]

    @cached_property
    def offers_drawn_length(self) -> bool:
        """Whether to start on no length, since the usual one would be wrong for some pairing."""
        scope = self.scope
        return not self.already and scope.has_events and has_other_lengths(self.club, scope.game)

    @property
    def chosen_length(self) -> str | None:
        if self.values.get("other_length"):
            return None
        usual = "" if self.offers_drawn_length else self.club.usual_length
        return str(self.values.get("length") or usual)

    @property
    def has_faults(self) -> bool:
        return bool(self.errors) or any(side.has_faults for side in self.sides)

    @property
    def has_extras(self) -> bool:
        """Whether the folded part of the form holds anything that the reader should see."""
        return any(self.values.get(name) for name in ("date", "unrated", "context", "note"))

    @property
    def asks_if_uneven(self) -> bool:
        return self.has_error("uneven") or bool(self.values.get("uneven"))

    def result(self) -> Result[Who] | None:
        """Return the form's result. If there is none, the causes are left beside their fields."""
        self.full_clean()
        for side in self.sides:
            side.full_clean()
        sides = [side for side in self.sides if self.shape != Shape.FIELD or not side.is_blank]
        if len(sides) < 2:
            self.add_error(None, gettext("Name at least two players."))
        elif not self.has_faults:
            self._check_sizes([len(side.players) for side in sides])
        if self.has_faults:
            return None
        given = self.cleaned_data
        places = (
            [side.cleaned_data["place"] for side in sides]
            if self.shape == Shape.FIELD
            else [1, 1 if given["draw"] else 2]
        )
        base = self.already or Result(self.club.today(), (), ())
        return replace(
            base.with_outcome(tuple(tuple(side.players) for side in sides), tuple(places)),
            date=given["date"] or self.club.today(),
            length=given["other_length"] or given["length"] or self._usual_length(),
            length_assumed=not (given["other_length"] or given["length"]),
            rated=not given["unrated"],
            **self._details(len(sides)),
        )

    def _check_sizes(self, sizes: list[int]) -> None:
        if len(self.cleaned_data.get("score", ())) % len(sizes):
            self.add_error("score", gettext("Give one number for each side, such as 7-3."))
        # A tap that was meant to replace a player adds one instead.
        was = sorted(map(len, self.already.sides)) if self.already else None
        if len(set(sizes)) > 1 and sorted(sizes) != was and not self.cleaned_data["uneven"]:
            word = pgettext("between the sizes of sides", "against")
            against = f" {word} ".join(map(str, sizes))
            self.add_error(
                "uneven",
                gettext(
                    "That is %(sizes)s. If that is right, tick this box. If not, change the "
                    "players above."
                )
                % {"sizes": against},
            )

    def _details(self, sides: int) -> dict[str, Any]:
        """Return only the details that were sent, so that a correction keeps the rest."""
        given = {name: value for name, value in self.cleaned_data.items() if name in self.values}
        details: dict[str, Any] = {
            name: " ".join(given[name].split()) for name in {"context", "note"} & set(given)
        }
        if (points := given.get("score")) is not None:
            sets = range(0, len(points), sides)
            details["score"] = tuple(tuple(points[first : first + sides]) for first in sets)
        if home := given.get("home"):
            details["home"] = None if home == _NEITHER else int(home)
        return details

    def _usual_length(self) -> int:
        return self.already.length if self.already else self.club.length_for(self.scope.game)

    def refuse(self, refusal: RefusalError) -> None:
        if refusal.field == "sides":
            self.sides[min(1, len(self.sides) - 1)].add_error(None, str(refusal))
        else:
            self.add_error(refusal.field if refusal.field in self.fields else None, str(refusal))

    @staticmethod
    def values_of(result: Result) -> QueryDict:
        """Return the values that fill the form in with a result."""
        result = result.best_first()
        values: dict[str, Any] = {
            "shape": Shape.of(result),
            "length": result.length,
            "date": result.date.isoformat(),
            "draw": "on" * (len(result.sides) == 2 and len(set(result.places)) == 1),
            "unrated": "on" * (not result.rated),
            "score": as_typed(result.score),
            "context": result.context,
            "note": result.note,
        }
        data = QueryDict(mutable=True)
        data.update({name: str(value) for name, value in values.items() if value})
        for number, (place, side) in enumerate(zip(result.places, result.sides, strict=True)):
            data.setlist(f"side{number}", [str(player) for player in side])
            data[f"place{number}"] = str(place)
        return data
