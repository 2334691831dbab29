"""JSON and JSON Lines, as sheets."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.reading.cells.values import kind_of
from formbook.reading.columns.headers import meaning_of, role_of
from formbook.reading.columns.roles import FACTS
from formbook.reading.columns.words import words_of
from formbook.reading.sheet import MOST_COLUMNS, Book, HeaderFinder, Sheet, grid_sheet

_OF_PEOPLE = ("side", "team", "players")
_MOST_TABLES = 200
_MOST_CELLS = 20_000_000
MOST_NESTING = 32
# Comments and a Markdown fence may stand round the records.
_BETWEEN = re.compile(r"(?:[\s,]+|(?://|#|```).*)*+")
# A Markdown link, a seed or a date may begin with a bracket too, so JSON must follow it.
_OBJECT = r"""\{\s*(?:["'}/]|\w+\s*:|\Z)"""
_SCALAR = r"""(?:"(?:[^"\\\n]|\\.)*+"|[-\d.]+|null|true|false)"""
_LIST = rf"(?:\[\s*)++(?:[{{/]|\Z|{_SCALAR}\s*,|{_SCALAR}?\s*]\s*(?:[][,]|\Z))"
_START = re.compile(f"{_BETWEEN.pattern}(?:{_OBJECT}|{_LIST})".encode())
# Numbers stay as they were written, like the cells of any other file.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
# MongoDB and Firestore wrap plain values, as in {"$date": ...} and {"_seconds": ...}.
_WRAPPER = re.compile(r"\$(?:date|oid|number\w+)|_seconds")
Record = dict[str, Any]


def is_json(data: bytes) -> bool:
    return _START.match(data) is not None


def json_sheets(data: bytes, source: str, find_header: HeaderFinder) -> list[Sheet]:
    """A sheet for each list of records, named by the keys that lead to it."""
    values = _values(data.decode(), source)
    top = values[0] if len(values) == 1 else values
    if len(values) > 1 and all(isinstance(one, list) and _are(one, dict) for one in values):
        top = list(chain.from_iterable(values))
    found = [*_tables(_by_row(top), "", source, find_header)]
    if not found:
        raise InputError(
            f'{source} holds no records. They should be like [{{"winner": "Ann", "loser": "Bob"}}].'
        )
    directory = _directory(found)
    found = [replace(sheet, directory=directory) for sheet in found]
    if len(found) == 1:
        return [replace(found[0], source=source)]
    book = Book(source, tuple(sheet.tab for sheet in found), found)
    return [replace(sheet, book=book) for sheet in found]


def _values(text: str, source: str) -> list[Any]:
    """One value, or one after another as in JSON Lines."""
    values, position = [], 0
    too_deep = f"{source} is nested more than {MOST_NESTING} deep. Save plain records."
    try:
        while (position := _BETWEEN.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            value, position = _DECODER.raw_decode(text, position)
            values.append(value)
    except RecursionError:
        raise InputError(too_deep) from None
    except json.JSONDecodeError as error:
        ends = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
        cause = "the JSON is cut short" if ends else f"this is not JSON ({error.msg.lower()})"
        raise InputError(
            f"{source}, line {error.lineno}, character {error.colno}: {cause}. "
            "Mend it there, or export it again."
        ) from None
    level = values
    for _ in range(MOST_NESTING):
        held = (
            one.values() if type(one) is dict else one for one in level if type(one) in (dict, list)
        )
        level = [inner for one in held for inner in one if type(inner) in (dict, list)]
    if level:
        raise InputError(too_deep)
    return values


def _directory(sheets: list[Sheet]) -> dict[str, str]:
    """Names by id, from the one list of players or teams that other records refer to."""
    lists = [one for one in sheets if role_of(one.tab.rpartition(".")[2]) in ("players", "team")]
    lists = [one for one in lists if {"id", "name"} <= set(one.headers) and not one.fits]
    if len(lists) != 1:
        return {}
    ids, names = (lists[0].column(lists[0].headers.index(key)) for key in ("id", "name"))
    return {
        key: name
        for key, name in zip(ids, names, strict=True)
        if isinstance(key, str) and name and isinstance(name, str)
    }


def _are(values: Any, kind: type) -> bool:
    return set(map(type, values)) - {type(None)} == {kind}


def _by_row(top: Any) -> Any:
    """Frames are often saved by column, or as a header beside rows."""
    if not isinstance(top, dict):
        return top
    if isinstance(top.get("columns"), list) and isinstance(top.get("data"), list):
        return [top["columns"], *top["data"]]
    if top and all(isinstance(column, dict) and "0" in column for column in top.values()):
        top = {key: list(column.values()) for key, column in top.items()}
    columns = [one for one in top.values() if isinstance(one, list) and not _are(one, dict)]
    # Two lists under "winners" and "losers" are one match.
    singular = not any(key.endswith("s") and role_of(key) in _OF_PEOPLE for key in top)
    if singular and len(columns) == len(top) > 1 and len(set(map(len, columns))) == 1:
        return [dict(zip(top, row, strict=True)) for row in zip(*columns, strict=True)]
    return top


def _tables(value: Any, path: str, source: str, find_header: HeaderFinder) -> Iterator[Sheet]:
    """The value as a table if it fits, and otherwise the tables within it too."""
    name = f'{source}, "{path}"' if path else source
    if isinstance(value, dict) and _is_keyed(value):
        value = list(value.values())
    if isinstance(value, list) and _are(value, list):
        if any(value):
            yield replace(grid_sheet(_grid(value, name), name, find_header), tab=path)
        return
    records = value if isinstance(value, list) else [value]
    if not any(isinstance(record, dict) for record in records):
        return
    records = [record if isinstance(record, dict) else {} for record in records]
    if is_list := isinstance(value, list):
        records = _unwrapped(records)
    sheet = replace(_sheet(records, name), tab=path or "records")
    header = find_header([list(sheet.headers), *sheet.top(5)])
    # Columns given by position fit any keys, even those of an object round the records.
    fits = header.fits and (is_list or bool(header.rows))
    sheet = replace(sheet, fits=fits)
    inner = [] if fits and is_list else [*_inner_tables(value, records, path, source, find_header)]
    if fits and any(
        one.fits and isinstance(records[0].get(one.tab.rpartition(".")[2]), dict) for one in inner
    ):
        # It fitted only through a match that it holds, such as a cup's final.
        fits = False
    elif fits:
        inner = [one for one in inner if one.fits and len(one) > 1 and _has_sides(one.headers)]
    yield from [sheet] * bool(sheet.headers and (is_list or fits or not inner))
    yield from inner


def _has_sides(keys: Iterable[str]) -> bool:
    return "side" in map(role_of, keys)


def _unwrapped(records: list[Record]) -> list[Record]:
    """Some services put each record in an envelope, as in {"match": {...}}."""
    key = next(iter(records[0]), "")
    if all(len(record) == 1 and isinstance(record.get(key), dict) for record in records):
        return records if role_of(key) == "score" else [record[key] for record in records]
    return records


def _grid(rows: list[Any], source: str) -> pl.DataFrame:
    rows = [row or [] for row in rows]
    _check_width(max(map(len, rows)), len(rows), source)
    columns = (_text(list(cells)) for cells in zip_longest(*rows))
    return pl.DataFrame({str(index): column for index, column in enumerate(columns)})


def _most_columns(rows: int) -> int:
    """Every record gets a cell for every key, whether it has that key or not."""
    return min(MOST_COLUMNS, max(100, _MOST_CELLS // rows))


def _check_width(columns: int, rows: int, source: str) -> None:
    if columns > (most := _most_columns(rows)):
        raise InputError(f"{source} has more than {most:,} different keys. Save plain records.")


def _is_keyed(value: Record) -> bool:
    """Records or rows under their ids, as some databases save them."""
    if _are(value.values(), list) and all(map(str.isdigit, value)):
        return not any(
            isinstance(cell, (dict, list)) for row in value.values() for cell in row or ()
        )
    if not _are(value.values(), dict) or any(map(meaning_of, value)):
        return False
    first, *others = filter(None, [*value.values(), {"": ""}])
    return 2 * sum(bool(first.keys() & other.keys()) for other in others) >= len(others)


def _inner_tables(
    value: Any, records: list[Record], path: str, source: str, find_header: HeaderFinder
) -> Iterator[Sheet]:
    """Such as a round's matches or a match's players, with what their parent says of them."""
    inner: dict[str, Any] = defaultdict(list)
    for number, record in enumerate(records, 1):
        shared = {key: one for key, one in record.items() if _is_handed_down(key, one)}
        if isinstance(value, dict):
            # Round a list, that is more likely its count.
            shared.pop("length", None)
        for key, given in record.items():
            one = _by_name(key, given)
            if isinstance(one, list) and _are(one, dict):
                one = _unwrapped([child or {} for child in one])
                own = {role_of(name) for name in one[0]} - {"side"}
                facts = {name: fact for name, fact in shared.items() if role_of(name) not in own}
                # A parent's players make one match. Its matches don't.
                are_matches = _has_sides(one[0]) and "player" not in own
                key_of = {} if are_matches else {"match": str(number)}
                inner[key] += (key_of | facts | child for child in filter(None, one))
            elif isinstance(value, dict) and isinstance(one, (dict, list)):
                inner[key] = one
    if len(inner) > _MOST_TABLES:
        raise InputError(f"{source} has more than {_MOST_TABLES} lists. Put the records in one.")
    for key, one in inner.items():
        yield from _tables(one, f"{path}.{key}" if path else key, source, find_header)


def _by_name(key: str, value: Any) -> Any:
    """Such as {"scores": {"Ann": 10, "Bob": 7}}, as a record for each player."""
    role = role_of(key)
    if not (isinstance(value, dict) and _are(value.values(), str)) or all(map(meaning_of, value)):
        return value
    if role != "score":
        # Only a person can say whether these are scores or places.
        are_figures = all(kind_of(one) == "number" for one in value.values() if one)
        if role not in ("result", "players", "places", "ranking") or not are_figures:
            return value
    title = "score" if role == "score" else "figure"
    return [{"player": name, title: one} for name, one in value.items() if one is not None]


def _is_handed_down(key: str, value: Any) -> bool:
    meaning = meaning_of(key)
    if meaning is None or isinstance(value, (dict, list)):
        return False
    return meaning.side == "winner" or (meaning.role in FACTS and meaning.role != "status")


def _sheet(records: list[Record], source: str) -> Sheet:
    cells = dict(islice(_flattened(records, ""), _most_columns(len(records)) + 1))
    _check_width(len(cells), len(records), source)
    headers = list(cells)
    column = cache(lambda index: _column(cells[headers[index]]))
    lines = np.arange(1, len(records) + 1, dtype=np.uint32)
    return Sheet(source, headers, column, lines, "record")


def _flattened(values: list[Any], name: str) -> Iterator[tuple[str, list[Any]]]:
    """Columns such as "home name" and "teams 1 score"."""
    kinds = set(map(type, values))
    if dict in kinds:
        records = [one if isinstance(one, dict) else {"name": one} if one else {} for one in values]
        for key in dict.fromkeys(chain.from_iterable(records)):
            inner = [record.get(key) for record in records]
            own = "" if name and _WRAPPER.fullmatch(key) else _encodable(key)
            yield from _flattened(inner, f"{name} {own}".strip())
        return
    held = (one for one in values if isinstance(one, list)) if list in kinds else ()
    items = list(chain.from_iterable(held))
    if not {dict, list} & set(map(type, items)):
        yield name, values
    elif role_of(name) in ("score", "result") and _are(items, list):
        yield name, [[*map(_joined, one)] if isinstance(one, list) else one for one in values]
    elif _are_sides(name, items):
        lists = [one if isinstance(one, list) else [] for one in values]
        for at in range(min(max(map(len, lists)), MOST_COLUMNS)):
            nth = [one[at] if at < len(one) else None for one in lists]
            yield from _flattened(nth, f"{'set' if name == 'sets' else name} {at + 1}")


def _are_sides(name: str, items: list[Any]) -> bool:
    """A side's members, or a match's teams or sets. Other lists are tables of their own."""
    is_part = name == "sets" and all(type(one) is dict and len(one) == 2 for one in items)
    return (
        is_part or role_of(name) == "side" or words_of(name) == ("team",) or not _are(items, dict)
    )


def _joined(pair: Any) -> str | None:
    return "-".join(map(str, pair)) if pair else None


def _column(values: list[Any]) -> pl.Series:
    if list not in set(map(type, values)):
        return _text(values)
    lists = [one if isinstance(one, list) else [] if one is None else [one] for one in values]
    # Polars builds a column of lists far sooner from one flat list.
    rows = np.repeat(np.arange(len(lists)), [len(one) or 1 for one in lists])
    flat = pl.DataFrame({"row": rows, "item": _text([x for one in lists for x in one or [None]])})
    return flat.group_by("row", maintain_order=True).agg(pl.col("item").drop_nulls())["item"]


def _text(values: list[Any]) -> pl.Series:
    try:
        return pl.Series(values, dtype=pl.String)
    except (TypeError, UnicodeError):
        return pl.Series(
            [None if one is None else _encodable(str(one)) for one in values], dtype=pl.String
        )


def _encodable(text: str) -> str:
    """JSON can spell half of a character."""
    return text.encode(errors="replace").decode()
