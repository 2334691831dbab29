"""Ratings to start from: an old table, or a dict by name."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import floor, isnan, log10, sqrt
from typing import Any

import numpy as np

from formbook.errors import InputError
from formbook.names import tidy
from formbook.reading.ambiguous import located
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.header_row import first_header, headed
from formbook.reading.columns.name_parts import with_whole_names
from formbook.reading.formats.sources import open_sheets
from formbook.reading.options import Options
from formbook.reading.rows.non_results import AVERAGE, is_total, skip_non_results
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.sheet import Sheet
from formbook.systems.parameters import check_whole
from formbook.systems.rating import Rating
from formbook.systems.system import System

# The plainest header comes first.
_HEADERS = {
    "player": ("player", "name", "playername", "team"),
    "rating": ("rating", "elo", "mu"),
    "deviation": ("deviation", "rd", "sigma"),
    "experience": ("experience", "exp"),
    "volatility": ("volatility",),
}
_FEWEST_TO_SHOW_A_SCALE = 3


class NoExperienceError(InputError):
    """A table lacks what the system needs to know."""


def read_opening(
    source: Any, system: System, encoding: str | None = None, experience: int | None = None
) -> dict[str, Rating]:
    """Each player's opening rating, by name. `experience` stands in where a table gives none."""
    if isinstance(source, Mapping) and not _columns(list(map(str, source))):
        given = {str(name): _from_value(name, value, system) for name, value in source.items()}
        return _on_its_scale(given, system)
    ratings: dict[str, Rating] = {}
    assumed: dict[str, float] = {} if experience is None else {"experience": experience}
    find_header = partial(first_header, fits=_columns)
    for sheet in open_sheets(source, Options(encoding=encoding), find_header):
        _read_sheet(sheet, system, ratings, assumed)
        if not ratings and sheet.from_file:
            raise InputError(f"{sheet.source} has no opening ratings under its header.")
    return _on_its_scale(ratings, system)


def far_centre(ratings: Iterable[Rating], system: System) -> float | None:
    """A round figure in the middle of these ratings, if newcomers would start far from it."""
    figures = [each.rating for each in ratings]
    if len(figures) < _FEWEST_TO_SHOW_A_SCALE:
        return None
    centre = float(np.median(figures))
    # A few players may all be strong by chance.
    near = system.deviation * max(0.5, 2 / sqrt(len(figures)))
    if abs(centre - system.start) <= near:
        return None
    unit = 10 ** floor(log10(near)) / 2 if near else 1
    return float(round(centre / unit) * unit)


def _on_its_scale(ratings: dict[str, Rating], system: System) -> dict[str, Rating]:
    """Such as TrueSkill's, around 25, would be worthless beside newcomers at 1500."""
    start, figures = system.start, [each.rating for each in ratings.values()]
    if len(figures) >= _FEWEST_TO_SHOW_A_SCALE and all(
        max(abs(figure), abs(start)) > 10 * min(abs(figure), abs(start))
        and abs(figure - start) > 3 * system.deviation
        for figure in figures
    ):
        raise InputError(
            f"These opening ratings are around {np.median(figures):.0f}, and {system.label()} "
            f"starts a newcomer at {start:g}. Use the system that they came from, or set its start."
        )
    return ratings


def _from_value(name: object, value: Any, system: System) -> Rating:
    if isinstance(value, Rating):
        return value
    if system.needs_experience():
        raise InputError(f'The opening rating of "{name}" has no experience. {_why_ask(system)}')
    try:
        return system.rating(value)
    except InputError as error:
        raise InputError(f'The opening rating of "{name}": {error}') from None


def _why_ask(system: System) -> str:
    return (
        f"{system.label([])} would move it as fast as a newcomer's. "
        "Give each player's experience (0 for a true newcomer), or set boost=1."
    )


def _columns(headers: Sequence[str]) -> dict[str, int] | None:
    columns = {figure: headed(headers, spellings) for figure, spellings in _HEADERS.items()}
    found = {figure: at for figure, at in columns.items() if at is not None}
    return found if {"player", "rating"} <= set(found) else None


def _read_sheet(
    sheet: Sheet, system: System, ratings: dict[str, Rating], assumed: dict[str, float]
) -> None:
    columns = _columns(sheet.headers)
    if columns is None:
        raise InputError(
            f"{sheet.source}: opening ratings need the columns player and rating. "
            f"Its columns are: {', '.join(sheet.headers)}."
        )
    if system.needs_experience() and "experience" not in columns | assumed:
        raise NoExperienceError(f"{sheet.source} has no experience column. {_why_ask(system)}")
    sheet = with_whole_names(sheet, [columns["player"]])
    names = tidy(as_text(sheet.column(columns.pop("player"))).fill_null(""))
    figures = {figure: sheet.numbers(column) for figure, column in columns.items()}
    verdicts = Verdicts(sheet)
    nameless = (names == "").to_numpy()
    wordy = figures["rating"] == cells.UNREADABLE
    may_be_sums = is_total(names)
    # Someone called Total has a rating like anyone's, where a sum is above them all.
    totals = may_be_sums & (
        figures["rating"] > 1.5 * np.nanmax(figures["rating"][~may_be_sums], initial=0)
    )
    totals |= names.str.contains(f"(?i)^(?:{AVERAGE}):?$").to_numpy()
    skip_non_results(verdicts, nameless | totals | wordy | names.str.contains(r"^\W+$").to_numpy())
    if verdicts.bad:
        raise InputError(located(sheet.source, verdicts.cause_of(verdicts.bad)))

    for row in np.flatnonzero(~verdicts.dropped).tolist():
        own = {figure: float(values[row]) for figure, values in figures.items()}
        given = assumed | {figure: value for figure, value in own.items() if not isnan(value)}
        try:
            if nameless[row] or "rating" not in given:
                raise InputError("a player and a rating are both needed.")
            if names[row] in ratings:
                raise InputError(f'"{names[row]}" is listed twice.')
            if system.needs_experience() and "experience" not in given:
                raise NoExperienceError(f"the experience is blank. {_why_ask(system)}")
            for figure, value in given.items():
                if value <= cells.FORFEIT:
                    raise InputError(
                        f'the {figure} "{sheet.cell(row, columns[figure])}" is not a number.'
                    )
            experience = check_whole(given.get("experience", 0), "Experience", 0)
            rating = system.rating(given["rating"], given.get("deviation"), experience=experience)
            ratings[names[row]] = rating._replace(
                volatility=given.get("volatility", rating.volatility)
            )
        except InputError as error:
            raise type(error)(f"{sheet.place(row)}: {error}") from None
