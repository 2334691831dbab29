"""formbook event start"""

from collections.abc import Sequence
from inspect import signature
from typing import Annotated, Literal

import polars as pl
from cyclopts import Group, Parameter, Token

from formbook.cli.console import say
from formbook.cli.event.app import EventFile, RatedBy, event
from formbook.cli.event.showing import print_pairings
from formbook.cli.options import Reading
from formbook.cli.present import Newcomers, PlayersFile, listed_names
from formbook.cli.rules import Rules
from formbook.cli.work import rate_files
from formbook.errors import InputError
from formbook.events.arguments import Players
from formbook.events.formats import FORMATS
from formbook.events.storage import save_event
from formbook.names import fold
from formbook.wording import listing


def _numbers(_: object, tokens: Sequence[Token]) -> list[int]:
    return [int(number) for token in tokens for number in token.value.split(",")]


FORMAT = Group("The format", sort_key=0)
Number = Annotated[int | None, Parameter(group=FORMAT, metavar="N")]
Numbers = Annotated[list[int] | None, Parameter(group=FORMAT, metavar="N", converter=_numbers)]
Choice = Annotated[bool | None, Parameter(group=FORMAT, show_default=False)]


@event.command(sort_key=0)
def start(
    file: EventFile,
    kind: Literal["open", "knockout", "double-knockout", "round-robin", "swiss"],
    /,
    *names: str,
    players: PlayersFile = None,
    newcomers: Newcomers = False,
    ratings: RatedBy = None,
    length: Numbers = None,
    lower_length: Numbers = None,
    rounds: Number = None,
    consolation: Choice = None,
    lot: Choice = None,
    twice: Choice = None,
    boxes: Number = None,
    promoted: Number = None,
    doubles: Choice = None,
    boards: Number = None,
    colours: Annotated[bool | None, Parameter(group=FORMAT, negative="--no-colours")] = None,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
) -> None:
    """Make the draw, and save it in a new file.

    For example: formbook event start cup.json knockout Ann Bob Cy Di --length 5,7

    Args:
        kind: The format.
        names: The players, top seed first.
        players: A file with a player on each line.
        newcomers: Take a name without a rating for a newcomer.
        ratings: Results by which to rate and seed the players.
        length: The points played to, or those of each round. The last one stands from then on.
        lower_length: The same for a consolation or a lower half.
        rounds: In a Swiss, how many. In open play, how many matches each player has.
        consolation: In a knockout, let the losers drop into a consolation.
        lot: In a knockout, draw by lot.
        twice: In a round robin, let everyone meet twice.
        boxes: In a round robin, how many groups.
        promoted: How many go up from each box, and down.
        doubles: In open play, two against two.
        boards: In open play, how many matches can be played at once.
        colours: In a Swiss, whether to balance who plays first. The default is to do so.
    """
    if file.exists():
        raise InputError(f"{file} exists already. Give the event a new file.")
    asked = {
        "length": length,
        "lower_length": lower_length,
        "rounds": rounds,
        "consolation": consolation,
        "lot": lot,
        "twice": twice,
        "boxes": boxes,
        "promoted": promoted,
        "doubles": doubles,
        "boards": boards,
        "colours": colours,
    }
    options = {name: value for name, value in asked.items() if value is not None}
    if unknown := [name for name in options if name not in signature(FORMATS[kind]).parameters]:
        flags = listing([f"--{name.replace('_', '-')}" for name in unknown], joint="or")
        raise InputError(f"The format {kind} takes no {flags}.")
    entered = [*names, *listed_names(players, reading)]
    field: Players = entered
    if ratings:
        rated = rate_files(ratings, rules, reading)
        known = [name for name in entered if name in rated or not newcomers]
        spelled = {name: rated.name_of(name) for name in known}
        entered = [spelled.get(name, name) for name in entered]
        field = {name: rated.get(name, rated.system.rating()).rating for name in entered}
    if (twins := fold(typed := pl.Series(entered, dtype=pl.String)).is_duplicated()).any():
        raise InputError(f"{typed.filter(twins)[0]} is entered more than once.")
    drawn = FORMATS[kind](field, **options)
    save_event(drawn, file)
    for note in drawn.notes:
        say(note, "yellow")
    print_pairings(drawn)
