"""JSON and JSON Lines, as Python's values."""

import json
import re
from typing import Any

import numpy as np
import polars as pl

from formbook.errors import InputError

MOST_NESTING = 32

# Comments and a Markdown fence may stand round the records.
_BETWEEN = re.compile(r"(?:[\s,]+|(?://|#|```).*)*+")
_START = re.compile(_BETWEEN.pattern.encode() + rb'(?:\{|\[\s*[\[\]{"\d])')
_STRING = r'"(?:[^"\\]|\\.)*"'
# Numbers stay as they were written, like the cells of any other file.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def is_json(data: bytes) -> bool:
    return _START.match(data) is not None


def _check_nesting(text: str, source: str) -> None:
    brackets = pl.Series([text]).str.replace_all(_STRING, "").item().encode()
    codes = np.frombuffer(brackets.translate(None, bytes(set(range(256)) - set(b"[]{}"))), np.uint8)
    # The codes of [ and { have this bit, and those of ] and } don't.
    if np.where(codes & 2, 1, -1).cumsum().max(initial=0) > MOST_NESTING:
        raise InputError(f"{source} is nested more than {MOST_NESTING} deep. Save plain records.")


def json_values(text: str, source: str) -> list[Any]:
    """One value, or one after another as in JSON Lines."""
    _check_nesting(text, source)
    values, position = [], 0
    try:
        while (position := _BETWEEN.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            value, position = _DECODER.raw_decode(text, position)
            values.append(value)
    except json.JSONDecodeError as error:
        ends = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
        cause = "the JSON is cut short" if ends else f"this is not JSON ({error.msg.lower()})"
        raise InputError(
            f"{source}, line {error.lineno}, character {error.colno}: {cause}. "
            "Mend it there, or export it again."
        ) from None
    return values
