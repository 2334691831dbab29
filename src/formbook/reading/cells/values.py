"""What a cell's text means as a number, a yes or no, a place or a result."""

import re
import unicodedata
from collections.abc import Callable
from math import inf, isfinite, nan

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.cells.numbering import as_text, per_value
from formbook.reading.vocabulary import phrases

# Stand-ins for a value. They are far below any real one, and NaN is a blank.
UNREADABLE, FORFEIT = -inf, -1e308
# Ahead of every real place, and behind it.
FIRST, UNFINISHED = -1e300, 1e308


def _words(*keys: str) -> set[str]:
    return {word for key in keys for word in phrases("cells", key)}


WITHOUT_A_RESULT, CALLED_OFF = _words("without-a-result"), _words("without-a-result", "not-played")
_DOUBTFUL_TITLES = _words("doubts", "doubts-alone", "doubtful-sections")
BLANKS = {"", *_words("blank")}
DITTO = (
    r"""(?i)^\s*(?:["“”„〃^]|''|,,|-"-|-//-|do\.|同上|""" + "|".join(_words("ditto")) + r")\.?\s*$"
)
NOT_FINISHED, DRAW_WORDS = _words("not-finished"), _words("draw")
RESULTS = dict.fromkeys(_words("win", "beat"), 1.0)
RESULTS |= dict.fromkeys(_words("loss", "lost-to"), 0.0)
RESULTS |= dict.fromkeys((*DRAW_WORDS, "0.5", ".5", "0,5", ",5", "½", "1/2"), 0.5)
_SWITCHES = dict.fromkeys(_words("yes"), 1.0) | dict.fromkeys(_words("no"), 0.0)
FORFEITED = (
    r"(?:w/o|w\.o\.|wo|walk[ -]?over|forfeit(?:ed)?|ff|default|no[ -]?show|kampflos|forfait)"
)
_FORFEIT = re.compile(
    rf"\+ ?[-/:] ?-|- ?[-/:] ?\+|\+-|-\+|[01]f? ?- ?[01] ?(?:f|\(def\.?\))"
    rf"|(?:[\d :-]+ \(?)?{FORFEITED}\)?"
)
_NO_SCORE_YET = re.compile(r"[-–?_] [-–:] [-–?_]|\?[-–:]\?")
_SPACED = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3})")
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
# Such as 19:32, 1:02:03.5, or the 2:39:340 and 1'23"456 of racing games.
TIME = re.compile(r"""(\d{1,4}(?:[:'][0-5]\d){1,2})(?:(?:[.,"]|''|:(?=\d{3}))(\d+))?""")
ORDINAL = re.compile(r"(?i)[=t]?\d+(?:st|nd|rd|th)")
_AROUND_A_LENGTH = re.compile(
    r"^(?:(?:first|race|match) )?to (?=\d)|(?<=\d)[ -]?p(?:oin)?t?(?:er)?s?(?: match)?$"
)
# East Asian keyboards type these.
FULL_WIDTH = str.maketrans("０１２３４５６７８９：－（）", "0123456789:-()")
_KINDS = {
    "date": r"(\w+,? )?(\d{1,4}[-/. ]+(\d\d?|[^\W\d]{3,})|[^\W\d]{3,} \d\d?(st|nd|rd|th)?)"
    r"[-/., ]+(?<!\d )\d{2,4}([^\d-].*)?|\w+ \d\d?,? \d{4}.*|\d\d? \w+ \d{4}.*",
    "number": r"[-+−]?[\d.,]*[\d½](e[-+]\d+)?",
    "scores": r"([\d½]+(\.5|/2)?(\(\d+\))? *[-–—:x] *[\d½]+(\.5|/2)?|(?!1/2$)\d\d?/\d\d?)"
    r"([ ,;(].*)?",
    "name": r"(?s).*[^\W\d_].*",
}


def kind_of(text: str) -> str:
    """Whether a cell is a date, a number, scores, a yes or no, or a name. Or else nothing."""
    text = text.lower()[:100].translate(FULL_WIDTH)
    if text in ("yes", "no", "true", "false"):
        return "answer"
    return next((kind for kind, form in _KINDS.items() if re.fullmatch(form, text)), "")


def as_above(column: pl.Series) -> pl.Series:
    """With what each ditto mark stands for."""
    is_ditto = column.str.contains(DITTO).fill_null(False)
    return column.set(is_ditto, None).forward_fill().zip_with(is_ditto, column)


def may_not_count(title: str) -> bool:
    """A heading or a sheet's name suggests that its matches are not to be rated."""
    words = " ".join(re.findall(r"[\w'/]+", title.lower()))
    return any(f" {doubt} " in f" {words} " for doubt in _DOUBTFUL_TITLES)


def per_word(column: pl.Series, convert: Callable[[str], float]) -> Array:
    """`convert` of each cell, stripped and in lower case."""
    return per_value(column, lambda text: convert(text.lower()))


def stand_in(text: str) -> float:
    if text in BLANKS or text in CALLED_OFF or _NO_SCORE_YET.fullmatch(text):
        return nan
    return FORFEIT if _FORFEIT.fullmatch(text) else UNREADABLE


def numbers(column: pl.Series, *, continental: bool = False) -> Array:
    """Floats, with stand-ins. `continental` sources write 1.200 for twelve hundred."""
    if column.dtype.is_numeric():
        values = column.cast(pl.Float64).to_numpy()
    else:
        column = as_text(column)
        plain = column.cast(pl.Float64, strict=False)
        points = _groups_thousands(column, ".") and (continental or _has_no_decimal_point(column))
        if points or plain.null_count() > column.null_count():
            mark = (
                "." if points else "," if not continental and _groups_thousands(column, ",") else ""
            )
            return per_word(column, lambda text: number(text, mark))
        values = plain.to_numpy()
    return values if values.max(initial=0) < inf else np.where(values == inf, UNREADABLE, values)


def _groups_thousands(column: pl.Series, mark: str) -> bool:
    marked = column.filter(column.str.contains(mark, literal=True))
    grouped = rf"^\s*[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([^{mark}\d]\d+)?\s*$"
    return len(marked) > 0 and marked.str.contains(grouped).all()


def _has_no_decimal_point(column: pl.Series) -> bool:
    """Beside 2,5 or 900, 1.250 is no fraction. Nor is it beside 7, or it would be written 1.25."""
    plain = column.filter(~column.str.contains(".", literal=True))
    padded = len(plain) > 0 and column.str.contains(r"\.\d\d0\s*$").any()
    return padded or plain.str.contains(r",|\d{3}").any()


def number(text: str, thousands: str) -> float:
    digits = unicodedata.normalize("NFKC", text.replace("½", ".5")).replace(thousands, "")
    digits = _SPACED.sub("", digits).replace(",", ".").replace("−", "-")
    if _PLAIN_NUMBER.fullmatch(digits) and isfinite(figure := float(digits)):
        return figure
    return stand_in(text)


def scores(column: pl.Series, values: Array) -> Array:
    """One side's scores, given as `numbers` read them. A column without any may say W, D or L."""
    if column.dtype.is_numeric() or not (values == UNREADABLE).any():
        return values
    if (values > FORFEIT).any():
        return np.where(values == UNREADABLE, per_value(column, _with_shoot_out), values)
    return per_word(column, lambda text: RESULTS.get(text, stand_in(text)))


def _with_shoot_out(text: str) -> float:
    """Such as "1 (4)", as a little more than 1. A half-time score would be no higher."""
    found = re.fullmatch(r"(\d\d?) ?\((\d\d?)\)", text)
    is_higher = found and int(found[2]) > int(found[1])
    return int(found[1]) + int(found[2]) / 100 if found and is_higher else UNREADABLE


def lengths(column: pl.Series) -> Array:
    """Match lengths such as 7, 7pt, "to 7" and DMP, with stand-ins. Money play is 0."""
    if column.dtype.is_numeric():
        return numbers(column)

    def length(text: str) -> float:
        named = {"dmp": 1, "money": 0, "unlimited": 0}
        return named.get(text, number(_AROUND_A_LENGTH.sub("", text), ""))

    return per_word(column, length)


def is_result(text: str) -> bool:
    return text.lower() in RESULTS


def switches(column: pl.Series) -> Array:
    """1 for yes and 0 for no, with stand-ins."""
    if column.dtype == pl.Boolean:
        return column.cast(pl.Float64).to_numpy()
    return per_word(column, lambda text: _SWITCHES.get(text.removesuffix(".0"), stand_in(text)))


def places(column: pl.Series) -> Array:
    """Places such as 2, 2nd and =2, with stand-ins. Those who didn't finish tie for last."""
    if column.dtype.is_numeric():
        return numbers(column)

    def place(text: str) -> float:
        found = re.fullmatch(
            r"(?:[=#p]|t-?)?(\d{1,15}(?:[.,]\d+)?)(?:st|nd|rd|th|[.=t着位위등名])?", text
        )
        if found:
            return float(found[1].replace(",", "."))
        return UNFINISHED if text in NOT_FINISHED else number(text, "")

    return per_word(column, place)


def winner_word(text: str) -> float:
    """What a winner's cell says if it is no name: ½ for a draw, or a stand-in."""
    text = re.sub(r"^(?:match|game|score|\d+-[\d-]+) ", "", text)
    return 0.5 if re.split(r" \(| by ", text)[0] in DRAW_WORDS else stand_in(text)
