"""An event as the library's formats know it: its stored rows, with results from the ledger."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from django.db.models.functions import Coalesce

from formbook.events import records
from formbook.events.event import Event as Play
from formbook.events.event import opened
from formbook.events.formats import FORMATS
from formbook.events.records import members
from formbook.site.clubs.models import Player
from formbook.site.events.models import Entrant, Event, Pairing
from formbook.site.ledger.models import Counter, Revision, State
from formbook.site.ledger.results import Result

Paired = records.Pairing
Teams = frozenset[frozenset[int]]

MATCH = "match"
ENTRANT_FIELDS = ("seed", "rating", "box", "turn", "withdrawn")
PAIRING_FIELDS = ("section", "box", "round", "length", "board", "kind")
_KNOCKOUTS = (Event.Format.KNOCKOUT, Event.Format.DOUBLE_KNOCKOUT)


@dataclass(frozen=True)
class Draw:
    """An event that has been drawn."""

    event: Event
    # The format's own object, whose players are ids.
    play: Play
    # The match that settled each pairing, by the pairing's number.
    matches: Mapping[int, int]
    # Likewise, each match that was a pairing's result and no longer fits it.
    lapsed: Mapping[int, int]
    # The rows as they are stored, by player and by number.
    entrant_rows: Mapping[int, Entrant]
    pairing_rows: Mapping[int, Pairing]
    # When two entrants who have both played are merged, each keeps a line. This maps the record
    # that went to the one that has its matches.
    merged: Mapping[int, int]

    @classmethod
    def load(cls, event: Event) -> Self:
        """Load an event under the ledger's lock. A pairing whose match no longer fits is open."""
        entrants = event.entrants.select_related("player").order_by("seed", "pk")
        entrant_rows = {row.player_id: row for row in entrants}
        pairing_rows = {row.number: row for row in event.pairings.order_by("number")}
        gone = (row.player for row in entrant_rows.values() if row.player.merged_into_id)
        merged = {player.pk: _successor(player) for player in gone}
        held = event.pairings.values_list(Coalesce("match", "former"))
        revisions = Revision.objects.filter(match__in=held).current()
        results = {
            each.match: result for each in revisions if (result := usable_result(event, each))
        }
        matches, lapsed, drawn = {}, {}, []
        for row in pairing_rows.values():
            pairing, match = _as_drawn(row), row.match or row.former or 0
            if (result := results.get(match)) and result.teams == _teams(pairing, merged):
                matches[row.number] = match
                pairing = replace(pairing, **_as_played(pairing, result, merged))
            elif row.match:
                lapsed[row.number], pairing = match, opened(pairing)
            elif row.former:
                lapsed[row.number] = match
            drawn.append(pairing)
        play = FORMATS[event.format].resume(
            event.options, [_as_entered(row) for row in entrant_rows.values()], drawn
        )
        return cls(event, play, matches, lapsed, entrant_rows, pairing_rows, merged)

    def name(self, side: Any) -> str:
        """Return the name of a player, or the names of a team."""
        rows = self.entrant_rows
        return " & ".join(
            (rows[player].player if player in rows else Player.objects.get(pk=player)).name
            for player in members(side)
        )

    def pairing(self, number: int) -> Paired | None:
        return next((each for each in self.play.drawn if each.number == number), None)

    def teams(self, pairing: Paired) -> Teams:
        """Return a pairing's sides as a match between them would have them."""
        return _teams(pairing, self.merged)

    @property
    def is_closed(self) -> bool:
        """Whether an officer has ended or cancelled it, so that nothing more is played or drawn."""
        return bool(self.play.options.get("closed")) or self.event.state == Event.State.CANCELLED

    def open_for(self, result: Result[Any]) -> list[Paired]:
        """Return the open pairings between a result's two sides, the likeliest first."""
        players, teams = set(result.players), result.teams
        at_home = None if result.home is None else set(result.sides[result.home])
        found = [
            each
            for each in self.play.drawn
            if each.is_open
            and (self.merged or each.players[0] in players)
            and self.teams(each) == teams
        ]

        def order(pairing: Paired) -> tuple[bool, bool, int]:
            is_other_leg = at_home not in (None, _people(members(pairing.a), self.merged))
            return is_other_leg, pairing.board is None, pairing.round

        return [] if self.is_closed else sorted(found, key=order)

    def redrawn(self) -> Self:
        """Return the draw brought into line with its results. What has been played is kept."""
        return self if self.is_closed else self.with_play(self.play.redrawn())

    def with_play(self, play: Play) -> Self:
        """Return the draw after a change. A pairing that is open again lets go of its match."""
        played = {each.number for each in play.drawn if is_played(each)}
        matches = {number: match for number, match in self.matches.items() if number in played}
        return replace(self, play=play, matches=matches)

    def settled(self, pairing: Paired, match: int, result: Result[Any]) -> Self:
        """Return the draw with a match as a pairing's result, and whatever is paired next."""
        played = _as_played(pairing, result, self.merged)
        if pairing.board:
            play = self.play.record(pairing.a, pairing.b, **played)
        else:
            play = self.play.correct(pairing.number, **played)
        return replace(self, matches={**self.matches, pairing.number: match}).with_play(play)


def read(event_id: int) -> tuple[Event, Draw | None] | None:
    """Load an event for a page, which has no lock and must not see half of a change."""
    position = Counter.objects.values_list("value", "edits")
    while True:
        before = position.first()
        try:
            event = Event.objects.filter(pk=event_id).first()
            draw = Draw.load(event) if event and event.is_drawn else None
        except (KeyError, ValueError):
            if position.first() == before:
                raise
        else:
            if position.first() == before:
                return (event, draw) if event else None


def is_played(pairing: Paired) -> bool:
    return pairing.kind == MATCH and pairing.result is not None


def is_knockout(event: Event) -> bool:
    return event.format in _KNOCKOUTS


def usable_result(event: Event, match: Revision) -> Result | None:
    """Return a match's result, if it is of a kind that can settle one of the event's pairings."""
    is_ours = (match.game_id, match.club_id) == (event.game_id, event.club_id)
    is_counted = is_ours and match.state == State.COUNTED
    return result if is_counted and is_usable(event, result := match.result) else None


def is_usable(event: Event, result: Result[Any]) -> bool:
    return result.rated and len(result.sides) == 2 and not (is_draw(result) and is_knockout(event))


def is_draw(result: Result[Any]) -> bool:
    return len(set(result.places)) == 1


def _successor(player: Player) -> int:
    while player.merged_into:
        player = player.merged_into
    return player.pk


def _people(side: Iterable[int], merged: Mapping[int, int]) -> frozenset[int]:
    return frozenset(merged.get(player, player) for player in side)


def _teams(pairing: Paired, merged: Mapping[int, int]) -> Teams:
    return frozenset(_people(members(side), merged) for side in (pairing.a, pairing.b))


def _as_played(pairing: Paired, result: Result, merged: Mapping[int, int]) -> dict[str, Any]:
    if frozenset(result.sides[0]) != _people(members(pairing.a), merged):
        result = result.reordered((1, 0))
    own, other = result.places
    totals = tuple(map(sum, zip(*result.score, strict=True)))
    return {"result": 0.5 if own == other else float(own < other), "score": totals or None}


def _as_entered(row: Entrant) -> records.Entrant:
    return records.Entrant(row.player_id, **{name: getattr(row, name) for name in ENTRANT_FIELDS})


def _as_drawn(row: Pairing) -> Paired:
    a, b = (tuple(side) if isinstance(side, list) else side for side in (row.a, row.b))
    fields = {name: getattr(row, name) for name in PAIRING_FIELDS}
    return records.Pairing(number=row.number, a=a, b=b, result=row.awarded, **fields)
