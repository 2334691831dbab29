"""Whom a player is to meet next, in each running event that they are in."""

from dataclasses import dataclass

from django.db.models import Q

from formbook.events.records import members
from formbook.site.events import draws
from formbook.site.events.draws import Draw, Paired
from formbook.site.events.models import Event

# Loading a draw is the costly part, and nobody is in more events than this at once.
_MOST_EVENTS = 5


@dataclass(frozen=True)
class NextMatch:
    event: Event
    pairing: Paired
    opponent: str
    # In doubles.
    partner: str


def next_matches(player: int) -> list[NextMatch]:
    """Return one match for each event that has one for the player, the latest event first."""
    entered = Q(entrants__player=player) | Q(entrants__player__merged_into=player)
    running = Event.objects.filter(entered, state=Event.State.RUNNING).distinct()
    latest = running.order_by("-date", "-pk").values_list("pk", flat=True)[:_MOST_EVENTS]
    drawn = [found[1] for found in map(draws.read, latest) if found and found[1]]
    return [match for draw in drawn if (match := _next_in(draw, player))]


def _next_in(draw: Draw, player: int) -> NextMatch | None:
    lines = {player, *(old for old, new in draw.merged.items() if new == player)}
    own = [each for each in draw.play.drawn if each.is_open and lines.intersection(each.players)]
    if not own or draw.is_closed:
        return None
    pairing = min(own, key=lambda each: (each.board is None, each.round, each.number))
    is_a = lines.intersection(members(pairing.a))
    side, opponent = (pairing.a, pairing.b) if is_a else (pairing.b, pairing.a)
    partners = tuple(each for each in members(side) if each not in lines)
    return NextMatch(draw.event, pairing, draw.name(opponent), draw.name(partners))
