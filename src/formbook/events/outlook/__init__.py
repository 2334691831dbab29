"""The rest of an event, played many times at once. Each time is a run.

Arrays have a row for each run, or one row for what is the same in all. Players are numbered by
their position in `event.entrants`.
"""

from collections.abc import Callable
from functools import partial

from formbook.events.event import Event
from formbook.events.knockout import Knockout
from formbook.events.open_play import OpenPlay
from formbook.events.outlook.dice import Dice
from formbook.events.outlook.knockout import knockout_places
from formbook.events.outlook.later_rounds import play_open_rounds, play_swiss_rounds
from formbook.events.outlook.league import League, Start
from formbook.events.swiss import Swiss
from formbook.matches import Array


def final_places(event: Event) -> Callable[[Dice], Array]:
    """A function that plays some runs, and gives the places by run and player.

    A knockout's places are shared, and elsewhere level players draw lots.
    """
    if isinstance(event, Knockout):
        return partial(knockout_places, event, event.bracket)
    return partial(_league_places, Start(event))


def _league_places(start: Start, dice: Dice) -> Array:
    event, league = start.event, League(start, dice)
    for a, b, length in start.unplayed:
        league.play(a, b, length)
    if isinstance(event, Swiss) and not event.finished:
        play_swiss_rounds(event, league)
    elif isinstance(event, OpenPlay) and not event.finished:
        play_open_rounds(event, league)
    return league.places()


def seats_in_a_run(event: Event) -> int:
    """Roughly, as a measure of the memory that a run takes."""
    rounds = event.options.get("rounds") or 2
    return 2 * len(event.drawn) + rounds * len(event.entrants)
