"""Which of a workbook's sheets are read."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from formbook.errors import InputError
from formbook.interface import option
from formbook.matches import Matches
from formbook.reading.ambiguous import Ambiguous, answer
from formbook.reading.cells.values import may_not_count
from formbook.reading.options import Tabs
from formbook.reading.sheet import Book, Sheet
from formbook.wording import did_you_mean

_MOST_TABS_OFFERED = 10
_PERIOD = re.compile(
    r"(?i)(?<!\d)(?:19|20)\d\d(?!\d)|^\d\d[-_ ]\d\d$"
    r"|(?:season|saison|seizoen|temporada|stagione|week|woche|round|runde|ronde|night|race)\W*\d"
)


def named_tabs(sheets: Sequence[Sheet], wanted: Tabs) -> list[Sheet]:
    """By name, or else by position from 1."""
    tabs = [sheet.tab for sheet in sheets]
    by_name = {str(number): number for number in range(1, len(tabs) + 1)}
    by_name |= {tab.strip().casefold(): number for number, tab in enumerate(tabs, 1)}
    numbers = []
    for name in map(str, wanted if isinstance(wanted, (list, tuple)) else [wanted]):
        if (number := by_name.get(name.strip().casefold())) is None:
            source = sheets[0].book.source if sheets[0].book else sheets[0].source
            raise InputError(
                f'{source} has no sheet "{name}".{did_you_mean(name, tabs)} '
                f"Those that hold anything are {quoted(tabs)}."
            )
        numbers.append(number)
    named = [sheets[number - 1] for number in dict.fromkeys(numbers)]
    return [with_borrowed_header(sheet, named) for sheet in named]


def with_borrowed_header(sheet: Sheet, others: Sequence[Sheet]) -> Sheet:
    """A sheet without a header takes that of another with as many columns."""
    alike = (one for one in others if one.fits and len(one.headers) == len(sheet.headers))
    headers = next((one.headers for one in (sheet, *alike) if any(one.headers)), sheet.headers)
    return sheet if any(sheet.headers) else replace(sheet, headers=headers)


def fitting_tabs(sheets: Sequence[Sheet]) -> list[Sheet]:
    """Those with the headers wanted. If none has them, the largest and its like."""
    longest = max(sheets, key=lambda sheet: len(sheet) * min(len(sheet.headers), 4))
    alike = [sheet for sheet in sheets if sheet.headers == longest.headers]
    return [sheet for sheet in sheets if sheet.fits] or alike


def seasons(book: Book, parts: list[tuple[Sheet, Matches]]) -> list[tuple[Sheet, Matches]]:
    """The sheets that hold matches, in order, if they follow one another in time.

    Otherwise they may be different games, or one may be a copy of another.
    """
    parts = [part for part in parts if len(part[1])] or parts[:1]
    if len(parts) == 1:
        return parts
    spans = sorted(filter(None, (matches.span for _, matches in parts)))
    tabs = [sheet.tab for sheet, _ in parts]
    if any(map(may_not_count, tabs)):
        raise _which_tabs(book, tabs)
    if len(spans) == len(parts) and all(one[1] < later[0] for one, later in pairwise(spans)):
        return parts
    is_numbered = len({re.sub(r"\d+", "", tab) for tab in tabs}) == 1
    is_one_shape = len({frozenset(sheet.headers) for sheet, _ in parts}) == 1
    if parts[0][0].unit == "record" and is_one_shape and not _overlap(parts):
        # In JSON, lists of one shape are rounds or groups.
        return _by_number(parts) if is_numbered else parts
    if not spans and is_numbered and all(map(_PERIOD.search, tabs)):
        return _by_number(parts)
    raise _which_tabs(book, tabs)


def _which_tabs(book: Book, tabs: list[str]) -> Ambiguous:
    answers = [answer("All of them", sheet=tabs)]
    # A sheet of another kind has an odd name, or stands at one end.
    odd = [*filter(may_not_count, tabs)][:_MOST_TABS_OFFERED] or [tabs[0], tabs[-1]]
    for tab in odd if len(tabs) > 2 else ():
        answers.append(answer(f'All but "{tab}"', sheet=[one for one in tabs if one != tab]))
    answers += [answer(f'Only "{tab}"', sheet=tab) for tab in tabs[:_MOST_TABS_OFFERED]]
    return Ambiguous(
        book.source,
        f"The sheets {quoted(tabs)} each hold results, and are not plainly one season after "
        "another. Which are to be rated?",
        answers,
        f"Name each one, as in {option(sheet=tabs[:2])}.",
    )


def _by_number(parts: list[tuple[Sheet, Matches]]) -> list[tuple[Sheet, Matches]]:
    return sorted(parts, key=lambda part: [*map(int, re.findall(r"\d{1,9}", part[0].tab))])


def _overlap(parts: list[tuple[Sheet, Matches]]) -> bool:
    """One list's records all stand in another too, as with the latest matches beside all."""
    records = [set(map(tuple, sheet.top(len(sheet)))) for sheet, _ in parts]
    counts = Counter(record for some in records for record in some)
    return any(all(counts[record] > 1 for record in some) for some in records)


def quoted(tabs: Sequence[str]) -> str:
    return ", ".join(f'"{tab}"' for tab in tabs[:20]) + ", …" * (len(tabs) > 20)
