"""A result that gives no length was played to the length of the pairing that it fits."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import TypeVar

from django.db.models import Q

from formbook.lengths import allows
from formbook.site.clubs.models import Club, Game
from formbook.site.events import draws
from formbook.site.events.models import Event, Pairing
from formbook.site.events.settling import best_fit
from formbook.site.ledger.results import Result

Who = TypeVar("Who")


def with_drawn_lengths(results: Sequence[Result[Who]], club: Club, game: Game) -> list[Result[Who]]:
    """Return the results with those lengths. One may fit a pairing that an earlier one brings."""
    if not (game.has_lengths and any(result.length_assumed for result in results)):
        return list(results)
    running = Event.objects.filter(club=club, game=game, state=Event.State.RUNNING)
    loaded = map(draws.read, running.values_list("pk", flat=True))
    drawn = {found[0].pk: found[1] for found in loaded if found and found[1]}
    filled = []
    for result in results:
        hosts = [
            draw
            for draw in drawn.values()
            if draw.event.covers(result.date) and draws.is_usable(draw.event, result)
        ]
        length = None
        if fit := best_fit(hosts, result):
            draw, pairing = fit
            # Its score has not been checked yet, and has no bearing on who plays next.
            drawn[draw.event.pk] = draw.settled(pairing, 0, replace(result, score=()))
            length = pairing.length
        is_due = length and result.length_assumed and _reaches(result, length)
        filled.append(replace(result, length=length) if length and is_due else result)
    return filled


def has_other_lengths(club: Club, game: Game) -> bool:
    """Whether a result that is sent now may be of a pairing that was not to the usual length."""
    is_recent = Q(event__state=Event.State.RUNNING) | Q(
        event__date__range=(club.today() - timedelta(1), club.today())
    )
    pairings = Pairing.objects.filter(is_recent, event__club=club, event__game=game)
    return pairings.filter(length__isnull=False).exclude(length=club.usual_length).exists()


def _reaches(result: Result[Who], length: int) -> bool:
    """Whether the score allows the length. Two who stopped at 5-3 did not play to 9."""
    if result.race_score:
        return allows(*result.race_score, length)
    return not result.score or max(map(sum, zip(*result.score, strict=False))) >= length
