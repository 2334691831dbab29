"""What an event's open pairings mean for the rule on repeats."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from formbook.site.clubs.models import Game
from formbook.site.events.draws import Draw, Teams, is_knockout
from formbook.site.events.models import Event
from formbook.site.ledger.models import Revision, State
from formbook.site.ledger.results import Result


def running_at(club: int | None, game: Game) -> list[Event]:
    return list(Event.objects.filter(club=club, game=game, state=Event.State.RUNNING))


def earlier_meetings(
    events: Collection[Event],
    results: Sequence[Result[Any]],
    doubted: Sequence[Result[Any]],
    candidates: Collection[Revision],
) -> set[int]:
    """Return the candidates that the `doubted` results can't repeat, as those fit open pairings.

    A list that has more results for two players than they have open pairings, or that repeats
    anyone else's match, is being sent again. It is left to the ordinary rule.
    """
    draws = [Draw.load(event) for event in events]
    sent = Counter(result.teams for result in results)
    called: dict[Teams, int] = {}
    replays: set[Teams] = set()
    for result in doubted:
        fits = [
            (draw.event, draw.pairing_rows[pairing.number].since)
            for draw in draws
            if result.rated and draw.event.covers(result.date)
            for pairing in draw.open_for(result)
        ]
        if len(fits) < sent[result.teams]:
            return set()
        called[result.teams] = max(since for _, since in fits)
        if not is_draw(result) and any(is_knockout(event) for event, _ in fits):
            replays.add(result.teams)
    return {
        each.match
        for each in candidates
        if each.match <= called.get(each.result.teams, 0)
        # A knockout's draw left the pairing open, and this is the match that decides it.
        or (each.result.teams in replays and each.state == State.COUNTED and is_draw(each.result))
    }


def is_draw(result: Result[Any]) -> bool:
    return len(set(result.places)) == 1
