"""The form for a result, which serves both reporting and correcting."""

from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from formbook.site.clubs.models import Club
from formbook.site.intake.claims import MOST_PLAYERS, Claim, Who
from formbook.site.intake.refusals import RefusalError
from formbook.site.ledger.results import Result
from formbook.site.standings.lists import results
from formbook.site.standings.played import Played, Seat, Side
from formbook.site.web.converters import parse_id
from formbook.site.web.forms import date_field, length_field
from formbook.site.web.picker import Option, Typed, chips, recent_players
from formbook.site.web.scope import Scope
from formbook.wording import long_date

_COMMON_LENGTHS = (1, 3, 5, 7, 9, 11)
_ROWS_OF_A_FIELD = 4
_DUEL, _TEAMS, _FIELD = "duel", "teams", "field"


def _shape_of(sides: int, players: int) -> str:
    return _FIELD if sides > 2 else _TEAMS if players > sides else _DUEL


def is_sent(request: HttpRequest) -> bool:
    """A post that only asks for more rows or players is still being filled in."""
    return request.method == "POST" and not {"more", "more_players"} & set(request.POST)


def in_words(scope: Scope, claim: Claim | Result) -> str:
    """Such as "Ann beat Bob, to 7, on 3 May 2026."."""
    name = scope.everyone.directory.name
    sides = [
        Side(place, [Seat(0, who if isinstance(who, str) else name(who)) for who in side])
        for side, place in zip(claim.sides, claim.places, strict=True)
    ]
    match = Played(0, 0, claim.date, claim.length, claim.rated, sides)
    length = f", to {claim.length}" if scope.game.has_lengths else ""
    day = long_date(claim.date)
    return f"{match.headline}{length}, on {day}{'' if claim.rated else ', not rated'}."


@dataclass
class SideInput:
    number: int
    legend: str
    picked: list[str]
    typed: list[Typed]
    place: str
    # Then a typed name stands in for a tapped one, instead of joining it.
    takes_one: bool
    chips: list[Option] = field(default_factory=list)
    players: list[Who] = field(default_factory=list)
    error: str = ""

    @property
    def is_typed(self) -> bool:
        return any(box.text for box in self.typed)


class ResultForm(forms.Form):
    """Side n has `side<n>` (ids), `name<n>-<box>`, `who<n>-<box>` (answers) and `place<n>`."""

    length = length_field(required=False)
    other_length = length_field("Another length", required=False)
    draw = forms.BooleanField(label="It was a draw", required=False)
    date = date_field("Date played", required=False, help_text="Leave it blank for today.")
    unrated = forms.BooleanField(
        label="Not rated",
        required=False,
        help_text="Money play, a walkover or an unfinished match.",
    )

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
        self.shapes = {_DUEL: "One against one"}
        self.shapes |= {_TEAMS: "Teams"} if game.has_teams else {}
        self.shapes |= {_FIELD: "A ranked field"} if game.has_fields else {}
        shape = data.get("shape") or (_DUEL if sent else self._latest_shape())
        self.shape = str(shape) if shape in self.shapes else _DUEL
        self.sides = self._sides()

    @property
    def lengths(self) -> list[str]:
        usual = {self.club.usual_length, self.already.length if self.already else 1}
        return [str(length) for length in sorted({*_COMMON_LENGTHS, *usual})]

    @property
    def chosen_length(self) -> str:
        if self.values.get("other_length"):
            return ""
        return str(self.values.get("length") or self.club.usual_length)

    @property
    def has_faults(self) -> bool:
        return bool(self.errors) or any(
            side.error or any(box.error for box in side.typed) for side in self.sides
        )

    @property
    def has_extras(self) -> bool:
        """Whether the folded part of the form holds anything that the reader should see."""
        return bool(self.values.get("date") or self.values.get("unrated"))

    def _latest_shape(self) -> str:
        """A club that plays doubles should find the form ready for doubles."""
        latest = results(self.scope.standings, self.club.pk)[:1] if len(self.shapes) > 1 else []
        return _shape_of(len(latest[0].sides), len(latest[0].seats)) if latest else _DUEL

    def _sides(self) -> list[SideInput]:
        data, more = self.values, "more" in self.values
        given = [
            number
            for number in range(MOST_PLAYERS)
            if f"name{number}-0" in data or f"side{number}" in data
        ]
        count = (
            min(max(_ROWS_OF_A_FIELD, len(given) + 4 * more), MOST_PLAYERS)
            if self.shape == _FIELD
            else 2
        )
        recent = [] if self.shape == _FIELD else recent_players(self.scope)
        legends = ("Winners", "Losers") if self.shape == _TEAMS else ("Winner", "Loser")
        sides = []
        for number, legend in zip_longest(range(count), legends if self.shape != _FIELD else ()):
            picked = [
                value
                for value in dict.fromkeys(data.getlist(f"side{number}"))
                if self._may_pick(value)
            ]
            shown = list(dict.fromkeys([*recent, *map(int, picked)]))
            place = str(data.get(f"place{number}", number + 1))
            boxes = self._boxes(number)
            takes_one = len(boxes) == 1 and len(picked) < 2
            side = SideInput(
                number, legend or f"Side {number + 1}", picked, boxes, place, takes_one
            )
            side.chips = chips(self.scope, shown) if shown else []
            sides.append(side)
        return sides

    def _boxes(self, side: int) -> list[Typed]:
        given = 0
        while given < MOST_PLAYERS and f"name{side}-{given}" in self.values:
            given += 1
        has_teams = self.shape == _TEAMS or (self.shape == _FIELD and self.scope.game.has_teams)
        count = (
            max(given + ("more_players" in self.values), 1 + (self.shape == _TEAMS))
            if has_teams
            else 1
        )
        names = [f"{side}-{box}" for box in range(count)]
        return [
            Typed(
                name,
                str(self.values.get(f"name{name}", "")),
                str(self.values.get(f"who{name}", "")),
            )
            for name in names
        ]

    def _may_pick(self, value: str) -> bool:
        player = parse_id(value) or 0
        return self.scope.everyone.has_played(player) or bool(
            self.already and player in self.already.players
        )

    def claim(self) -> Claim | None:
        """What the form says. If it can't say, the causes are left beside their fields."""
        self.full_clean()
        for side in self.sides:
            self._resolve(side)
        sides = [
            side for side in self.sides if side.players or side.is_typed or self.shape != _FIELD
        ]
        if len(sides) < 2:
            self.add_error(None, "Name at least two players.")
        if self.has_faults:
            return None
        places = (
            [int(side.place) for side in sides]
            if self.shape == _FIELD
            else [1, 1 if self.cleaned_data["draw"] else 2]
        )
        claim = Claim(
            self.cleaned_data["date"] or self.club.today(),
            tuple(tuple(side.players) for side in sides),
            tuple(places),
            self.cleaned_data["other_length"]
            or self.cleaned_data["length"]
            or self._usual_length(),
            not self.cleaned_data["unrated"],
            adds_namesakes=any(box.is_namesake for side in sides for box in side.typed),
        )
        return claim.keeping_advantage_of(self.already) if self.already else claim

    def _usual_length(self) -> int:
        return self.already.length if self.already else self.club.length_for(self.scope.game)

    def _resolve(self, side: SideInput) -> None:
        typed = [box.resolve(self.scope) for box in side.typed if box.text]
        picked: list[Who] = [int(value) for value in side.picked]
        side.players = [
            who
            for who in (typed if typed and side.takes_one else picked + typed)
            if who is not None
        ]
        if not typed and not picked and self.shape != _FIELD:
            side.error = "Choose a player, or type a name."
        if (
            self.shape == _FIELD
            and (typed or picked)
            and not (side.place.isdecimal() and len(side.place) < 4)
        ):
            side.error = "A place is a whole number, such as 1."

    def refuse(self, refusal: RefusalError) -> None:
        if refusal.field == "sides":
            self.sides[min(1, len(self.sides) - 1)].error = str(refusal)
        else:
            self.add_error(refusal.field if refusal.field in self.fields else None, str(refusal))

    @staticmethod
    def values_of(result: Result) -> QueryDict:
        """The values that fill the form in with a result."""
        values: dict[str, Any] = {
            "shape": _shape_of(len(result.sides), len(result.players)),
            "length": result.length,
            "date": result.date.isoformat(),
            "draw": "on" * (len(result.sides) == 2 and len(set(result.places)) == 1),
            "unrated": "on" * (not result.rated),
        }
        data = QueryDict(mutable=True)
        data.update({name: str(value) for name, value in values.items() if value})
        for number, (place, side) in enumerate(
            sorted(zip(result.places, result.sides, strict=True), key=lambda pair: pair[0])
        ):
            data.setlist(f"side{number}", [str(player) for player in side])
            data[f"place{number}"] = str(place)
        return data
