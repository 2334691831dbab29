"""What `balance`, `pair-up` and `event` share: the results, and the players who are there."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from formbook.cli.options import Reading
from formbook.cli.rules import Rules
from formbook.cli.work import rate_files, split_files
from formbook.engine.ratings import Ratings
from formbook.errors import InputError
from formbook.reading.formats.decoding import as_utf8
from formbook.reading.formats.files import contents
from formbook.systems.rating import Rating

PLAYERS = Group("The players", sort_key=0)
PlayersFile = Annotated[Path | None, Parameter(group=PLAYERS, metavar="FILE")]
Newcomers = Annotated[bool, Parameter(group=PLAYERS, show_default=False)]


def rate_and_list(
    arguments: Sequence[str], listed_in: Path | None, rules: Rules, reading: Reading
) -> tuple[Ratings, list[str]]:
    files, typed = split_files(arguments)
    names = [*typed, *listed_names(listed_in, reading)]
    if len(names) < 2:
        raise InputError("Name the results, and then two or more players or --players FILE.")
    return rate_files(files, rules, reading), names


def listed_names(listed_in: Path | None, reading: Reading) -> Iterator[str]:
    for source, data, _ in contents(listed_in) if listed_in else ():
        text = as_utf8(data, source, reading.encoding)[0].decode("utf-8-sig")
        yield from filter(None, map(str.strip, text.splitlines()))


def rating_of(ratings: Ratings, name: str) -> Rating:
    return ratings.get(name, ratings.system.rating())
