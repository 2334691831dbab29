"""The calculator: one match's arithmetic, with any of its figures changed.

It starts from what the replay gave the system, so a real match keeps all that no box shows, such
as Form's form, the ground and the score.
"""

from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase
from typing import Any, Self

from django.utils.translation import gettext, gettext_lazy

from formbook.engine.history import MatchInputs
from formbook.site.intake.checks import LONGEST_LENGTH
from formbook.site.intake.refusals import NotFoundError
from formbook.site.lab.controls import NumberField, Query
from formbook.site.standings.named_match import NamedMatch, rated_match
from formbook.site.standings.standings import Standings
from formbook.systems.arithmetic import Arithmetic
from formbook.systems.explanation import Explanation
from formbook.systems.lineup import Lineup, State, result_of
from formbook.systems.rating import Rating
from formbook.systems.system import System

_MATCH = NumberField("match", gettext_lazy("The match's number"), 0, 1, 2**31 - 1, whole=True)
_FIGURES = {
    "rating": gettext_lazy("rating"),
    "deviation": gettext_lazy("deviation"),
    "volatility": gettext_lazy("volatility"),
    "experience": gettext_lazy("experience"),
}
_LIMITS = {
    "rating": (-1e6, 1e6),
    "deviation": (0, 1e6),
    "volatility": (1e-6, 2),
    "experience": (0, 1e8),
}


@dataclass(frozen=True)
class PlayerFields:
    name: str
    # The keys are those of a `Rating`.
    fields: dict[str, NumberField]
    # These are the figures that the reader has changed.
    changed: dict[str, Any]

    @classmethod
    def of(cls, system: System, seat: int, name: str, rating: Rating, query: Query) -> Self:
        figures = ["rating", "deviation" if "deviation" in system.parameters() else "experience"]
        if rating.volatility:
            figures.append("volatility")
        fields, changed = {}, {}
        for figure in figures:
            # A box shows a rounded figure. While it does, the exact one is used.
            shown = float(f"{getattr(rating, figure):.6g}")
            field = NumberField(
                f"{figure}-{_suffix(seat)}",
                gettext("%(name)s's %(figure)s") % {"name": name, "figure": _FIGURES[figure]},
                shown,
                *_LIMITS[figure],
                whole=figure == "experience",
            ).bound(query)
            fields[figure] = field
            if field.value != shown:
                changed[figure] = int(field.value) if field.whole else field.value
        return cls(name, fields, changed)

    @property
    def boxes(self) -> list[tuple[str, NumberField]]:
        return [(str(_FIGURES[figure]), field) for figure, field in self.fields.items()]


@dataclass(frozen=True)
class SideFields:
    players: list[PlayerFields]
    # Only a side in a ranked field has a box for its place.
    place: NumberField | None

    @property
    def name(self) -> str:
        return _side_name(self.players)


@dataclass(frozen=True)
class Calculation:
    match: NamedMatch | None
    sides: list[SideFields]
    # The first side's result is None in a ranked field.
    result: float | None
    length: NumberField
    score_left_out: bool
    workings: list[tuple[str, Explanation]]

    @classmethod
    def of_match(cls, standings: Standings, query: Query) -> Self:
        number = int(_MATCH.read(query))
        index = standings.log.index_of(number)
        if index is None:
            raise NotFoundError(
                gettext("Match %(number)s moves no rating in this game.") % {"number": number}
            )
        match = rated_match(standings, index)
        return cls.of(standings.system, standings.log.inputs(index), match, query)

    @classmethod
    def of_newcomers(cls, system: System, query: Query) -> Self:
        arithmetic = system.for_replay()
        states = [arithmetic.to_state(system.rating())] * 2
        lineup = Lineup.of(states, [1.0, 1.0], [0, 1, 2], [1.0, 2.0])
        length = 5 if system.name == "fibs" else 1
        return cls.of(system, MatchInputs(arithmetic, lineup, length, 0.0), None, query)

    @classmethod
    def of(
        cls, system: System, inputs: MatchInputs, match: NamedMatch | None, query: Query
    ) -> Self:
        arithmetic, lineup = inputs.arithmetic, inputs.lineup
        names = (
            [seat.name for seat in match.seats]
            if match
            else [gettext("First player"), gettext("Second player")]
        )
        players = [
            PlayerFields.of(system, seat, name, arithmetic.to_rating(state), query)
            for seat, (name, state) in enumerate(zip(names, lineup.states, strict=True))
        ]
        teams = [players[start:end] for start, end in pairwise(lineup.bounds)]
        sides = _sides(teams, lineup.places, query)
        result, places = None, [side.place.value for side in sides if side.place]
        if not places:
            result = NumberField(
                "result", gettext("The result"), result_of(*lineup.places), 0, 1
            ).read(query)
            places = [1 - result, result]
        length = NumberField(
            "length", gettext("Match length"), inputs.length, 1, LONGEST_LENGTH, whole=True
        )
        length = length.bound(query)

        states = [
            _restated(arithmetic, state, player.changed)
            for state, player in zip(lineup.states, players, strict=True)
        ]
        kept = states
        if _ranks(places) != _ranks(lineup.places):
            kept = [arithmetic.without_scores(state) for state in states]
        varied = Lineup.of(kept, lineup.weights, lineup.bounds, places)
        workings = inputs._replace(lineup=varied, length=length.value).explain()
        named = list(zip(names, workings, strict=True))
        return cls(match, sides, result, length, kept != states, named)

    @property
    def is_duel(self) -> bool:
        return len(self.workings) == 2


def _sides(teams: list[list[PlayerFields]], places: list[float], query: Query) -> list[SideFields]:
    if len(teams) == 2:
        return [SideFields(team, None) for team in teams]
    sides = []
    for number, (team, rank) in enumerate(zip(teams, _ranks(places), strict=True)):
        name, label = (
            f"place-{_suffix(number)}",
            gettext("%(name)s's place") % {"name": _side_name(team)},
        )
        place = NumberField(name, label, rank, 1, len(teams), whole=True)
        sides.append(SideFields(team, place.bound(query)))
    return sides


def _restated(arithmetic: Arithmetic, state: State, changed: dict[str, Any]) -> State:
    """Return the state with some figures of its rating changed."""
    if not changed:
        return state
    rating = arithmetic.to_rating(state)
    new = arithmetic.to_state(rating._replace(**changed))
    if not arithmetic.new_pool:
        return new
    # This state also holds the match's circumstances, which a rating lacks, so those cells stay.
    old = arithmetic.to_state(rating)
    return tuple(
        cell if was == now else now for cell, was, now in zip(state, old, new, strict=True)
    )


def _ranks(places: list[float]) -> list[int]:
    return [1 + sum(other < place for other in places) for place in places]


def _side_name(players: list[PlayerFields]) -> str:
    return " & ".join(player.name for player in players)


def _suffix(number: int) -> str:
    return ascii_lowercase[number] if number < len(ascii_lowercase) else str(number + 1)
