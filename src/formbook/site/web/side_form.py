"""The part of the result form that asks who was on one side."""

from enum import StrEnum
from itertools import takewhile

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext, gettext_lazy

from formbook.site.intake.checks import MOST_PLAYERS
from formbook.site.intake.newcomers import Who
from formbook.site.ledger.results import Result
from formbook.site.web.converters import parse_id
from formbook.site.web.picker import NameBox, chips, recent_players
from formbook.site.web.scope import Scope

_ROWS_OF_A_FIELD = 4
_LAST_PLACE = 999
_BAD_PLACE = gettext_lazy("A place is a whole number, such as 1.")


class Shape(StrEnum):
    DUEL = "duel"
    TEAMS = "teams"
    FIELD = "field"

    @classmethod
    def of(cls, result: Result) -> "Shape":
        sides = len(result.sides)
        return cls.FIELD if sides > 2 else cls.TEAMS if len(result.players) > sides else cls.DUEL


_LEGENDS = {
    Shape.DUEL: (gettext_lazy("Winner"), gettext_lazy("Loser")),
    Shape.TEAMS: (gettext_lazy("Winners"), gettext_lazy("Losers")),
}


class SideForm(forms.Form):
    """Side n posts `side<n>` (ids), `name<n>-<box>`, `who<n>-<box>` (answers) and `place<n>`.

    The sides are not a formset, since a link or a phone posts them without a management form.
    """

    place = forms.IntegerField(
        label=gettext_lazy("Place"),
        required=False,
        min_value=1,
        max_value=_LAST_PLACE,
        widget=forms.NumberInput({"inputmode": "numeric"}),
        error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), _BAD_PLACE),
    )

    def __init__(
        self,
        scope: Scope,
        data: QueryDict,
        shape: Shape,
        number: int,
        *,
        sent: bool,
        recent: list[int],
        already: Result | None,
    ) -> None:
        self.scope, self.shape, self.number = scope, shape, number
        place = data.get(self.add_prefix("place"), number + 1)
        super().__init__(
            {self.add_prefix("place"): place} if sent else None,
            auto_id="%s",
            initial={"place": place},
        )
        if shape != Shape.FIELD:
            del self.fields["place"]
        self.legend = (
            _LEGENDS[shape][number]
            if shape in _LEGENDS
            else gettext("Side %(number)s") % {"number": number + 1}
        )
        tapped = filter(None, map(parse_id, data.getlist(self.add_prefix("side"))))
        self.picked = [
            player
            for player in dict.fromkeys(tapped)
            if scope.player_index.has_played(player) or (already and player in already.players)
        ]
        # A field's rows have no room for recent players, but the first offers the phone's owner.
        own = [scope.me] if scope.me and number == 0 and not already else []
        shown = list(dict.fromkeys([*own, *recent, *self.picked]))
        self.chips = chips(scope, shown) if shown else []
        self.boxes = self._name_boxes(data)
        self.players: list[Who] = []

    def add_prefix(self, field_name: str) -> str:
        return f"{field_name}{self.number}"

    @property
    def picked_values(self) -> list[str]:
        return list(map(str, self.picked))

    @property
    def takes_one(self) -> bool:
        """Whether a typed name replaces a tapped one, instead of joining it."""
        return len(self.boxes) == 1 and len(self.picked) < 2

    @property
    def is_blank(self) -> bool:
        return not (self.picked or any(box.text for box in self.boxes))

    @property
    def has_faults(self) -> bool:
        return bool(self.errors) or any(box.error for box in self.boxes)

    def clean(self) -> None:
        typed = [box.resolve(self.scope) for box in self.boxes if box.text]
        named = typed if typed and self.takes_one else [*self.picked, *typed]
        self.players = [who for who in named if who is not None]
        if self.shape != Shape.FIELD and self.is_blank:
            raise forms.ValidationError(gettext("Choose a player, or type a name."))
        if self.cleaned_data.get("place", 1) is None and not self.is_blank:
            self.add_error("place", _BAD_PLACE)

    def _name_boxes(self, data: QueryDict) -> list[NameBox]:
        names = (f"{self.number}-{box}" for box in range(MOST_PLAYERS))
        given = len(list(takewhile(lambda name: f"name{name}" in data, names)))
        fewest = 2 if self.shape == Shape.TEAMS else 1
        has_teams = self.shape != Shape.DUEL and self.scope.game.has_teams
        wanted = max(given + ("more_players" in data), fewest) if has_teams else 1
        return [
            NameBox(name, str(data.get(f"name{name}", "")), str(data.get(f"who{name}", "")))
            for name in (f"{self.number}-{box}" for box in range(wanted))
        ]


def side_forms(
    scope: Scope, data: QueryDict, shape: Shape, *, sent: bool, already: Result | None
) -> list[SideForm]:
    """Return two forms, or for a field as many as were posted or asked for."""
    if shape == Shape.FIELD:
        given = sum(
            f"name{each}-0" in data or f"side{each}" in data for each in range(MOST_PLAYERS)
        )
        wanted = given + _ROWS_OF_A_FIELD * ("more" in data)
        sides, recent = min(max(wanted, _ROWS_OF_A_FIELD), MOST_PLAYERS), []
    else:
        sides, recent = 2, recent_players(scope)
    return [
        SideForm(scope, data, shape, number, sent=sent, recent=recent, already=already)
        for number in range(sides)
    ]
