"""`reproduce`: the reader joined to the search for an old table's settings."""

from collections.abc import Iterable
from typing import Any, Unpack

from formbook.analysis.reproducing import reproduction
from formbook.analysis.reproducing.old_table import OldTable
from formbook.forks import check_polars_works
from formbook.reading.old_table import read_old_table
from formbook.reading.options import ReadOptions
from formbook.reading.read import read
from formbook.systems import as_system
from formbook.systems.system import System


def reproduce(
    source: Any,
    table: Any,
    system: System | type[System] | str | None = None,
    *,
    keep: Iterable[str] = (),
    **options: Unpack[ReadOptions],
) -> reproduction.Reproduction:
    """The system and parameters by which these results give an old table, or come nearest to it.

    `table` is a file or frame with the columns `player` and `rating`, or a dict by name. With a
    `system`, only its kind is tried, and a parameter stays as it is if it was set away from its
    default, or is named in `keep`.
    """
    check_polars_works()
    matches = read(source, **options).unweighted()
    names = matches.names
    aliases = ((names.number_of(own), alias) for alias, own in (names.aliases or {}).items())
    spellings = [*enumerate(names.shown), *((n, alias) for n, alias in aliases if n is not None)]
    old = OldTable.of(read_old_table(table, options.get("encoding")), spellings)
    return reproduction.reproduce(matches, old, None if system is None else as_system(system), keep)
