"""What `forecast` and `outlook` share: results to rate, and then a file of fixtures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from cyclopts import Group, Parameter

from formbook.cli.console import say
from formbook.cli.options import Reading
from formbook.cli.rules import Rules
from formbook.cli.work import expand_wildcards, list_skipped, rate_files
from formbook.engine.ratings import Ratings
from formbook.errors import InputError
from formbook.matches import Fixtures
from formbook.names import numbered_among
from formbook.reading.fixtures import read_fixtures_quietly
from formbook.wording import did_you_mean, plural

FIXTURES = Group("The fixtures", sort_key=0)
FixtureColumns = Annotated[list[str] | None, Parameter(group=FIXTURES, metavar="ROLE=NAME")]

_MOST_NEWCOMERS_LISTED = 10
_MOST_NAMES_TO_SUGGEST_FROM = 5000


def rate_and_read(
    files: Sequence[str],
    columns: list[str] | None,
    rules: Rules,
    reading: Reading,
    *,
    played_apart: bool,
) -> tuple[Ratings, Fixtures]:
    """The last file holds the fixtures. A lone one holds both, as a season's list does."""
    if not files:
        raise InputError("Name the results and then the fixtures, as in: results.csv fixtures.csv")
    ratings = rate_files(files[:-1] or files, rules, reading)
    earlier: Any = reading.keywords()
    own: Any = {"columns": Reading(columns or []).keywords()["columns"]}
    own |= {name: earlier[name] for name in ("skip_bad", "encoding")}
    if len(files) == 1:
        own |= {name: earlier[name] for name in ("sheet", "header")}
    source = expand_wildcards(files[-1:])
    fixtures = read_fixtures_quietly(
        source, ratings.matches.names, earlier, own, played_apart or len(files) == 1
    )
    for note in fixtures.coming.notes:
        say(note)
    list_skipped(fixtures.coming.skipped)
    _list_newcomers(ratings, fixtures)
    return ratings, fixtures


def _list_newcomers(ratings: Ratings, fixtures: Fixtures) -> None:
    """A mistyped name shows up this way."""
    known = replace(ratings.matches.names, shown=ratings.table["player"])
    everyone, _ = numbered_among(known, fixtures.coming.names)
    if len(new := everyone.shown[len(known) :]):
        near = known.shown.head(_MOST_NAMES_TO_SUGGEST_FROM)
        lines = [f'  "{name}".{did_you_mean(name, near)}' for name in new[:_MOST_NEWCOMERS_LISTED]]
        say("\n".join([f"Taken for {plural(len(new), 'newcomer')}:", *lines]), "yellow")
