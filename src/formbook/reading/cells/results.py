"""What a cell's text means as a result, as the scores of sets, or as a standing in a field."""

import re
from math import nan

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import per_value

LETTER_BEFORE_A_SCORE = r"(w|l|d|t|won|win|lost|loss),? +\(?"
_HOW_IT_ENDED = re.compile(
    r"(.+) \((?:(?:on )?(?:time|mate|resign\w*|checkmate)|(?:white|black) (?:wins?|won)|draw)\)"
)
_SCORE = r"(1/2|\d+(?:[.,]5|\.0)?½?|½)"
# One set, perhaps with a tie-break in brackets.
# A spreadsheet that takes 25:21 for a time saves it as 25:21:00.
_SET = re.compile(
    rf"\[?{_SCORE}(?:\(\d+\))? *(?:[-–—−:x]|to) *{_SCORE}(?::00)?\]?(?: *\(\d+\))?(?:[ ,;/]+|$)"
)
# Extra time, and a half-time score or a shoot-out.
_AFTERWORD = re.compile(
    r"(?:\(?(?:a\.?e\.?t|ot|so|n\.? ?v|[in]\.? ?e|a\.?p|d\.?t\.?s)\.?\)? *)?"
    r"(?:\((?P<first>\d+) *[-–:] *(?P<second>\d+)\))?"
)
_PENALTIES = r"(?:pens?|penalties|p|pso|tab)\.?"
_AFTER_EXTRA_TIME = re.compile(
    r"^\d+ *[-–:] *\d+ *\((\d+ *[-–:] *\d+) *(?:a\.?e\.?t|n\.? ?v)\.?\)$"
)
_SHOOT_OUT = re.compile(
    rf"(?:\(?a\.?e\.?t\.?\)?,? *)?\(?(?=.*\b{_PENALTIES}(?!\w))(?:{_PENALTIES}:? *)?"
    rf"(\d+) *[-–:] *(\d+)(?: *(?:on )?{_PENALTIES})?\)?"
)
_SHOOT_OUT_AROUND = re.compile(r"^\((\d+)\) *(\d+ *[-–:] *\d+) *\((\d+)\)$")
_EACH_WITH_BRACKETS = re.compile(r"(\d{1,3}) ?\((\d{1,3})\) *[-–:] *\1 ?\((\d{1,3})\)")
# Sets as 6/4, where 1/2 isn't half a point.
_SLASHED = re.compile(r"(?:\d\d?/\d\d?(?:\(\d+\))?(?:[ ,;]+|$))+")
# The score of each set after the score in sets, as in 2-0 (11-5, 11-9).
_SET_BY_SET = re.compile(r"(?<=[\w.]) *\((?:\d+ *[-–:/] *\d+[ ,;]*){2,}\)$")


def results(column: pl.Series) -> Array:
    """1, ½ or 0 for the first side, with stand-ins. A score such as 3-1 is a result too."""
    if column.dtype.is_numeric():
        values = cells.numbers(column)
        known = (values == 1) | (values == 0) | (values == 0.5)
        return (
            values if known.all() else np.where(known | np.isnan(values), values, cells.UNREADABLE)
        )

    def result(text: str) -> float:
        # A program may print an enum's member, as in "Result.Victory".
        text = re.sub(r"^\w*(?:result|outcome)\.(?=[a-z])", "", text)
        if text in cells.RESULTS:
            return cells.RESULTS[text]
        # How it ended, as in "1-0 (time)".
        if how := _HOW_IT_ENDED.fullmatch(text):
            return result(how[1])
        if said := re.match(rf"{LETTER_BEFORE_A_SCORE}\d+ *[-–:]", text):
            return cells.RESULTS[said[1]]
        if (figure := cells.number(text, "")) in (0, 0.5, 1):
            return figure
        lead = _lead_in_sets(text)
        return 0.5 + 0.5 * float(np.sign(lead)) if lead > cells.FORFEIT else lead

    return cells.per_word(column, result)


def marks(column: pl.Series) -> Array:
    """1 where it marks a winner, with stand-ins. An x does, where among results it is a draw."""
    ticks = cells.switches(column)
    return np.where(ticks == cells.UNREADABLE, results(column), ticks)


def leads_in_sets(column: pl.Series) -> Array:
    """From cells such as 6-3 or 6-3 4-6 7-5: the first side's sets less the other's."""
    # A fixture has a "v" where its score will stand.
    return cells.per_word(column, lambda text: nan if text in "v" else _lead_in_sets(text))


def totals_of_sets(column: pl.Series) -> Array:
    """Three rows: each side's points over all sets, and the first's lead in sets. NaN if none."""

    def totals(text: str) -> tuple[float, float, float]:
        sets = sets_in(text)
        if not sets or min(map(min, sets)) < 0:
            return nan, nan, nan
        return sum(one for one, _ in sets), sum(other for _, other in sets), _lead(sets)

    return per_value(column, totals).reshape(-1, 3).T


def sets_in(text: str) -> list[tuple[float, float]]:
    return _sets(_plainly(text.strip().lower()))[0]


def with_sets_added_up(text: str) -> str:
    """Such as "5-2 (4-3 pens)", from "0-1 5-1 (4-3 pens)"."""
    plain = _plainly(text.strip().lower())
    sets, end = _sets(plain)
    totals = "-".join(f"{sum(side):.15g}" for side in zip(*sets, strict=True))
    return f"{totals} {plain[end:]}".strip() if sets else text


def _plainly(text: str) -> str:
    # An apostrophe keeps a spreadsheet from making a date of a score.
    text = _AFTER_EXTRA_TIME.sub(r"\1", text.removeprefix("'").translate(cells.FULL_WIDTH))
    text = _SHOOT_OUT_AROUND.sub(r"\2 (\1-\3 pens)", text)
    if level := _EACH_WITH_BRACKETS.fullmatch(text):
        score, first, second = map(int, level.groups())
        # A half-time score would be no higher.
        return f"{score}-{score} ({first}-{second}{' pens' * (max(first, second) > score)})"
    if text != "1/2" and _SLASHED.fullmatch(text):
        return text.replace("/", "-")
    return _SET_BY_SET.sub("", text)


def _sets(text: str) -> tuple[list[tuple[float, float]], int]:
    """The sets with which a cell begins, and where they end."""
    sets, position = [], 0
    while found := _SET.match(text, position):
        first, second = (cells.number(score.replace("1/2", "½"), "") for score in found.groups())
        if first == second and "(" in found[0]:
            # The figure in brackets may decide it, and may be either side's.
            break
        sets.append((first, second))
        position = found.end()
    return sets, position


def _lead(sets: list[tuple[float, float]]) -> int:
    return sum((first > second) - (first < second) for first, second in sets)


def _lead_in_sets(text: str) -> float:
    text = _plainly(text)
    sets, position = _sets(text)
    lead = _lead(sets)
    if sets and not lead and (shoot_out := _SHOOT_OUT.fullmatch(text, position)):
        return _lead([(float(shoot_out[1]), float(shoot_out[2]))])
    rest = _AFTERWORD.fullmatch(text, position)
    if not position or not rest:
        return cells.stand_in(text)
    aside = [int(rest[side][:9]) for side in ("first", "second") if rest[side]]
    if aside and not lead and len(sets) == 2 and abs(sets[1][0] - sets[1][1]) > 1:
        # The last set needed no tie-break, so this one was for the match.
        return _lead([(aside[0], aside[1])])
    # After a level score, a shoot-out could stand in brackets, but is not level and reaches 3.
    is_half_time = not aside or (
        max(aside) <= sets[-1][0] and (max(aside) < 3 or aside[0] == aside[1])
    )
    return lead if lead or is_half_time else cells.UNREADABLE


def standings(lower_wins: bool, continental: bool, column: pl.Series, role: str) -> Array:
    """A column of places, scores or results as figures where lower is better, with stand-ins."""
    if role == "place":
        return cells.places(column)
    values = results(column) if role == "result" else cells.numbers(column, continental=continental)
    if lower_wins and role == "score":
        return values if values.min(initial=0) > cells.FORFEIT else _with_times(column, values)
    return np.where(values > cells.FORFEIT, -values, values)


def _with_times(column: pl.Series, values: Array) -> Array:
    """Where lower wins, a score may be a time such as 21:07, and someone may not have finished."""

    def seconds(text: str) -> float:
        if not (time := cells.TIME.fullmatch(text)):
            return cells.UNFINISHED if text.lower() in cells.NOT_FINISHED else cells.UNREADABLE
        parts = reversed(re.split("[:']", f"{time[1]}.{time[2] or 0}"))
        return sum(float(part) * 60.0**power for power, part in enumerate(parts))

    return np.where(values == cells.UNREADABLE, per_value(column, seconds), values)
