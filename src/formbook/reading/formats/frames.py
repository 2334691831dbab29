"""Polars and pandas frames, and plain lists of records, as sheets."""

import json
import sys
from collections.abc import Set
from functools import cache, partial
from itertools import chain
from math import isnan
from numbers import Integral, Number
from types import NoneType
from typing import Any

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.reading.cells.values import kind_of
from formbook.reading.columns.headers import role_of
from formbook.reading.sheet import Sheet

_TEAMS = {list, tuple, set, frozenset, np.ndarray}
_NESTED_ROLES = {"side", "player", "players", "team", "score", "result", "ranking", "places"}


def is_pandas(source: object) -> bool:
    # Anyone who holds a pandas frame has imported pandas.
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


def frame_sheet(frame: Any, source: str = "The frame") -> Sheet:
    if is_pandas(frame):
        if frame.index.dtype.kind == "M" and not frame.index.name:
            frame = frame.rename_axis("when")
        elif len(frame) and not any(frame.index.names) and kind_of(str(frame.index[0])) == "date":
            frame = frame.assign(index=frame.index.astype(str))
        frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
        headers = [str(name) for name in frame.columns]
        column = cache(lambda index: _from_pandas(frame.iloc[:, index]))
    else:
        frame = _as_polars(frame)
        headers, column = frame.columns, frame.to_series
    return Sheet(source, headers, column, np.arange(1, len(frame) + 1, dtype=np.uint32))


def nested_as_json(frame: Any) -> bytes | None:
    """The rows as JSON, if a side, a score or the like is a dict, or a list of dicts or of sets."""
    if isinstance(frame, pl.DataFrame):
        first, rows = frame.head(1).to_dicts(), frame.to_dicts
    elif is_pandas(frame) and frame.columns.is_unique:
        first, rows = frame.head(1).to_dict("records"), partial(frame.to_dict, "records")
    elif isinstance(frame, (list, tuple)) and isinstance(frame[0], dict):
        first, rows = [frame[0]], partial(list, frame)
    else:
        return None
    used = (one for row in first for key, one in row.items() if role_of(str(key)) in _NESTED_ROLES)
    inner = (one[0] if isinstance(one, (list, tuple)) and one else one for one in used)
    sets = (one for row in first for key, one in row.items() if role_of(str(key)) == "score")
    has_pairs = any(type(one) in _TEAMS and set(map(type, one)) & _TEAMS for one in sets)
    if not (has_pairs or any(isinstance(one, dict) for one in inner)):
        return None
    return json.dumps(rows(), default=_plain, skipkeys=True).encode()


def _plain(value: object) -> object:
    return _members(value) if type(value) in _TEAMS else str(value)


def _as_polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.LazyFrame):
        return frame.collect()
    if isinstance(frame, pl.DataFrame):
        return frame
    if frame is None:
        raise InputError("There are no results to read: the source is None.")
    try:
        if isinstance(frame, (list, tuple)) and set(map(type, frame)) == {dict}:
            keys = dict.fromkeys(chain.from_iterable(frame))
            return pl.DataFrame(
                {str(key): _series([row.get(key) for row in frame]) for key in keys}
            )
        orient = "row" if isinstance(frame, (list, tuple)) else None
        return pl.DataFrame(frame, strict=False, infer_schema_length=None, orient=orient)  # type: ignore[arg-type]
    except (TypeError, ValueError, pl.exceptions.PolarsError):
        raise InputError(
            f"Results can't be read from this {type(frame).__name__}. "
            "Give a path, a Polars or pandas frame, or a list of dicts."
        ) from None


def _from_pandas(column: Any) -> pl.Series:
    # Polars takes text straight from Arrow, and plain numbers and times from NumPy.
    plain = isinstance(column.dtype, np.dtype) and column.dtype != object
    if plain or getattr(column.dtype, "storage", None) == "pyarrow":
        return pl.Series(column)
    return _series(column.astype(object).where(column.notna(), None).tolist())


def _series(values: list[Any]) -> pl.Series:
    """A column of Python's values. Among teams, a lone name is a team of one."""
    kinds = set(map(type, values)) - {NoneType}
    if len(kinds) > 1:
        # A NaN is a blank, and must not make floats of large ids.
        values = [None if _is_blank(value) else value for value in values]
        kinds = set(map(type, values)) - {NoneType}
    if kinds & _TEAMS and (len(kinds) > 1 or kinds & {set, frozenset} or _have_blanks(values)):
        values = [None if value is None else _members(value) for value in values]
    elif len(kinds) > 1:
        are_whole = all(issubclass(kind, Integral) for kind in kinds)
        are_numbers = all(issubclass(kind, Number) for kind in kinds)
        convert = int if are_whole else float if are_numbers else _as_text
        values = [None if value is None else convert(value) for value in values]
    return pl.Series(values, strict=False)


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, float) and isnan(value))


def _have_blanks(sides: list[Any]) -> bool:
    """Polars would make the name "NaN" of a NaN among names. Among figures it holds a place."""
    members = [member for side in sides if side is not None for member in side]
    return {str, float} <= set(map(type, members))


def _members(side: Any) -> list[str]:
    members = sorted(side, key=str) if isinstance(side, Set) else side
    listed = members if type(side) in _TEAMS else [side]
    return [_as_text(member) for member in listed if not _is_blank(member)]


def _as_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
