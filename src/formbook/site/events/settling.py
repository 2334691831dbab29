"""Keeping events in step with the ledger, whichever way a result came in or was changed."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from formbook.site.events.draws import Draw, Paired, usable_result
from formbook.site.events.models import Entrant, Event, Pairing
from formbook.site.events.saving import save
from formbook.site.ledger.models import REMARKS, Action, Counter, Revision, RevisionQuerySet, State
from formbook.site.ledger.queries import in_batches
from formbook.site.ledger.results import Result

# A merge or a split sees to its own events.
_IGNORED = (*REMARKS, Action.REASSIGNED)


def follow_ledger(counter: Counter, after: int, **_: Any) -> None:
    """Apply the revisions above number `after`. With no event concerned, this is one query."""
    revised = Revision.objects.filter(number__gt=after).exclude(action__in=_IGNORED)
    ids = revised.values("match")
    holders = Pairing.objects.filter(Q(match__in=ids) | Q(former__in=ids)).values("event")
    concerned = Event.objects.filter(Q(state=Event.State.RUNNING) | Q(pk__in=holders))
    if not (events := list(concerned)):
        return
    holding = set(holders.values_list("event", flat=True))
    matches = _that_count(revised, events)
    players = {player for match in matches for player in match.result.players}
    entrants = Entrant.objects.filter(event__in=events).values_list("event", "player")
    wanted = holding | {event for event, player in entrants if player in players}
    draws = {event.pk: Draw.load(event) for event in events if event.pk in wanted}
    for event in holding:
        draws[event] = draws[event].redrawn()

    changed, earlier = set(holding), _as_they_were(matches, after)
    for match in matches:
        if any(match.match in draw.matches.values() for draw in draws.values()):
            continue
        was = earlier.get(match.match)
        hosts = [draw for draw in draws.values() if _is_new_to(draw.event, match, was)]
        if fit := best_fit(hosts, match.result):
            draw, pairing = fit
            draws[draw.event.pk] = draw.settled(pairing, match.match, match.result)
            changed.add(draw.event.pk)
    for event in sorted(changed):
        save(draws[event], counter)


def best_fit(draws: Sequence[Draw], result: Result[Any]) -> tuple[Draw, Paired] | None:
    """Return the open pairing that a result would settle."""
    fits = [(draw, pairing) for draw in draws for pairing in draw.open_for(result)[:1]]
    return min(fits, key=lambda fit: _precedence(*fit), default=None)


def _that_count(revised: RevisionQuerySet, events: Sequence[Event]) -> list[Revision]:
    """Return the revised matches that may belong to one of the events, in playing order."""
    likely = revised.filter(
        state=State.COUNTED,
        club__in={event.club_id for event in events},
        game__in={event.game_id for event in events},
        date__gte=min(event.date for event in events),
    )
    return list(likely.current().order_by("date", "position"))


def _as_they_were(matches: Sequence[Revision], after: int) -> dict[int, Revision]:
    return {
        each.match: each
        for some in in_batches(match.match for match in matches if match.match <= after)
        for each in Revision.objects.filter(match__in=some, number__lte=after).order_by("number")
    }


def _may_settle(event: Event, match: Revision) -> bool:
    return (
        match.match > event.since
        and event.covers(match.date)
        and usable_result(event, match) is not None
    )


def _is_new_to(event: Event, match: Revision, earlier: Revision | None) -> bool:
    """A friendly stays one when its score is corrected, even if its players are paired by then."""
    had_its_turn = (
        earlier is not None
        and _may_settle(event, earlier)
        and earlier.result.teams == match.result.teams
    )
    return _may_settle(event, match) and not had_its_turn


def _precedence(draw: Draw, pairing: Paired) -> tuple[bool, bool, int]:
    """One match settles one pairing. Tonight's cup goes before a league, which can wait."""
    return pairing.board is None, draw.event.format == Event.Format.ROUND_ROBIN, -draw.event.pk
