"""What the event commands share."""

from pathlib import Path
from typing import Annotated

import polars as pl
from cyclopts import App, Group, Parameter

from formbook.events.event import Event
from formbook.events.records import Player
from formbook.names import fold

EventFile = Annotated[Path, Parameter(metavar="EVENT", help="The file that holds the event.")]
RatedBy = Annotated[
    list[str] | None, Parameter(group=Group("The ratings", sort_key=1), metavar="FILE")
]

event = App(name="event", help="Run a cup, a league or a club night: draw it and record results.")


def entrant(running: Event, typed: str) -> Player:
    """The one entrant who is so called, in any case. The event itself refuses anyone else."""
    players = [each.player for each in running.entrants]
    key, *keys = fold(pl.Series([typed, *map(str, players)]))
    alike = [player for player, each in zip(players, keys, strict=True) if each == key]
    return alike[0] if len(alike) == 1 else typed
