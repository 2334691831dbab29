"""Other spellings of players' names, from a mapping or a file."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from formbook.errors import InputError
from formbook.names import fold, tidy
from formbook.reading.columns.header_row import first_header
from formbook.reading.columns.words import words_of
from formbook.reading.formats.sources import open_sheets
from formbook.reading.options import Options
from formbook.reading.sheet import Header, Rows, Sheet, no_header

_ALIAS = {"alias", "aliases", "aka", "nickname", "nicknames", "spelling", "variant", "from", "old"}
_ALIAS |= {"wrong", "typo", "spitzname", "surnom", "apodo", "soprannome", "bijnaam"}
_PLAYER = {"player", "name", "to", "new", "canonical", "correct", "right", "team"}

# Where it was given, the alias, and the player.
Entry = tuple[str, str, str]


def read_aliases(source: Any, encoding: str | None) -> dict[str, str]:
    """From each folded spelling to the player's name."""
    if source is None:
        return {}
    if isinstance(source, Mapping):
        entries = [*_of_mapping(source)]
    else:
        sheets = open_sheets(source, Options(encoding=encoding), _find_header)
        entries = [entry for sheet in sheets for entry in _of_sheet(sheet)]
    aliases, players = (
        pl.Series([entry[at] for entry in entries], dtype=pl.String) for at in (1, 2)
    )
    targets: dict[str, tuple[str, str]] = {}
    for (place, alias, _), key, target, shown in zip(
        entries, fold(aliases), fold(players), tidy(players), strict=True
    ):
        if not key or not target:
            raise InputError(f"{place}: an alias and a player are both needed.")
        if key != target and targets.setdefault(key, (target, shown))[0] != target:
            raise InputError(
                f'{place}: "{alias}" is an alias of both "{targets[key][1]}" and "{shown}". Keep '
                "one or, if the player comes first on each line, add the header player,alias."
            )
    own = dict(zip(fold(players), tidy(players), strict=True))
    return own | _followed(targets)


def _followed(targets: dict[str, tuple[str, str]]) -> dict[str, str]:
    """An alias of an alias leads to the same player."""
    names: dict[str, str] = {}
    for start in targets:
        key, chain = start, {}
        while key in targets and key not in names:
            if key in chain:
                raise InputError(
                    f'The aliases of "{targets[key][1]}" lead in a circle. Remove one.'
                )
            chain[key] = True
            key, shown = targets[key]
        if chain:
            names |= dict.fromkeys(chain, names.get(key, shown))
    return names


def _of_mapping(source: Mapping[Any, Any]) -> Iterator[Entry]:
    for key, value in source.items():
        if isinstance(value, (list, tuple, set)):
            yield from (("aliases", str(alias), str(key)) for alias in value)
        else:
            yield "aliases", str(key), "" if value is None else str(value)


def _columns(titles: Any) -> tuple[list[int], int] | None:
    words = [set(words_of(title)) for title in titles]
    aliases = [column for column, said in enumerate(words) if said & _ALIAS]
    players = [at for at, said in enumerate(words) if said & _PLAYER and at not in aliases]
    return (aliases, players[0]) if aliases and players else None


def _find_header(rows: Rows) -> Header:
    header = first_header(rows, _columns)
    return header if header.fits else no_header(rows, fits=False)


def _of_sheet(sheet: Sheet) -> Iterator[Entry]:
    columns, rows = _columns(sheet.headers), sheet.top(len(sheet))
    if sheet.unit == "record" and not columns and len(rows) == 1:
        # A JSON object is a mapping.
        values = (sheet.column(column).to_list()[0] for column in range(len(sheet.headers)))
        yield from _of_mapping(dict(zip(sheet.headers, values, strict=True)))
        return
    for index, row in enumerate(rows):
        cells, place = [cell for cell in row if cell], sheet.place(index)
        for faulty, cause in sheet.faults:
            if faulty[index]:
                raise InputError(f"{place}: {cause}.")
        if not cells or cells[0].startswith(("# ", "```")):
            continue
        if columns:
            spellings = (one for column in columns[0] for one in row[column].split(";"))
            yield from ((place, one, row[columns[1]]) for one in spellings if one.strip())
            continue
        pair = re.split(r"=>?|->", sheet.separator.join(row).strip(sheet.separator))
        pair = pair if len(pair) == 2 else cells
        if len(pair) != 2:
            raise InputError(
                f"{place}: a line should hold an alias and then the player, as in Jon,Jon Doe. "
                "For other columns, add a header such as player,alias,alias."
            )
        yield place, pair[0], pair[1]
