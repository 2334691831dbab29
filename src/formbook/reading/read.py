"""`read`: any source to `Matches`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, Unpack

import numpy as np

from formbook.errors import InputError
from formbook.forks import check_polars_works
from formbook.matches import Matches
from formbook.reading.aliases import read_aliases
from formbook.reading.columns.choosing import layout_of
from formbook.reading.columns.header_row import find_header
from formbook.reading.columns.roles import NoLayoutError, checked_roles
from formbook.reading.formats.sources import open_sheets
from formbook.reading.formats.tabs import quoted, seasons
from formbook.reading.options import Options, ReadOptions
from formbook.reading.questions.asking import no_layout_message
from formbook.reading.rows.matches import read_sheet
from formbook.reading.rows.near_names import note_on_near_names
from formbook.reading.rows.verdicts import NothingReadError
from formbook.reading.sheet import Sheet
from formbook.wording import listing, plural

_OPTION = re.compile(
    r"--(?:no-)?(column|skip-bad|dates|lower-wins|exact-names|encoding|sheet|header)"
)
_KEYWORDS = {"column": "columns"}
_FEWEST_IN_A_COPY = 5


def read(source: Any, **options: Unpack[ReadOptions]) -> Matches:
    """Read results from paths, open files, a folder, a Polars or pandas frame, or a list of dicts.

    Options:
        columns: the column for each role that the headers don't make plain, such as
            `{"winner": "W", "loser": ["L1", "L2"], "date": 1}`. None turns a role off.
        skip_bad: skip and list results that can't be understood, instead of raising.
        dates: "dmy", "mdy" or "ymd", for dates that could be read either way.
        lower_wins: the lower score wins, as in golf.
        exact_names: names that differ in case or spacing are different players.
        encoding: the text encoding, if it is neither Unicode nor Windows-1252.
        sheet: a workbook's sheet, by name or position, or several of them.
        header: whether the first row is a header, where that can't be told.
        aliases: other spellings of names, as `{"Jon": "Jon Doe"}` or the path of such a table.
    """
    chosen = Options.of(options)
    if isinstance(source, Matches):
        # An encoding may be meant for a file of opening ratings.
        if late := [
            name
            for name, value in vars(chosen).items()
            if name != "encoding" and value is not getattr(Options(), name)
        ]:
            raise InputError(
                f"These matches are read already. Give {listing(late)} to formbook.read."
            )
        return source
    check_polars_works()
    try:
        return _read(source, chosen)
    except InputError as error:
        if options_named := dict.fromkeys(_OPTION.findall(str(error))):
            keywords = [f"{_KEYWORDS.get(name, name).replace('-', '_')}=" for name in options_named]
            error.add_note(f"In Python, pass {listing(keywords)}")
        raise


def reader_of_more(options: ReadOptions) -> Callable[[Any], Matches]:
    """For `add`, which reads further results as the first were, unless they are read already."""
    return partial(_read_more, options)


def _read_more(options: ReadOptions, source: Any) -> Matches:
    return source if isinstance(source, Matches) else read(source, **options)


def _read(source: Any, chosen: Options) -> Matches:
    chosen = replace(chosen, aliases=read_aliases(chosen.aliases, chosen.encoding))
    parts, origins, from_file = [], [], False
    for _, run in groupby(sheets_of(source, chosen), key=lambda sheet: sheet.book or sheet):
        sheets = list(run)
        found = _read_together(sheets, chosen)
        parts += found
        origins += [sheets[0].source] * len(found)
        from_file = sheets[0].from_file
    matches = Matches.join(parts)
    if not len(matches):
        reasons = Counter(row.reason for row in matches.skipped).most_common(3)
        why = "; ".join(f"{reason} ({plural(count, 'row')})" for reason, count in reasons)
        names = ", ".join(list(dict.fromkeys(origins))[:10])
        raise InputError(f"{names}: there is no match to rate: {why or 'it has no rows'}.")
    if from_file:
        notes = (*note_on_near_names(matches), *_notes_on_copies(parts, origins))
        matches = replace(matches, notes=matches.notes + notes)
    return matches


def _notes_on_copies(parts: list[Matches], origins: list[str]) -> Iterator[str]:
    """As when a folder holds a file, and what `convert` made of it."""
    first: dict[object, str] = {}
    for part, origin in zip(parts, origins, strict=True) if len(parts) > 1 else ():
        if len(part) >= _FEWEST_IN_A_COPY:
            ends = part.take(np.array([*range(_FEWEST_IN_A_COPY), len(part) - 1])).seats()
            key = (len(part), part.span, *ends.sort("match", "player")["player", "place"].rows())
            if key in first:
                yield f"{origin} seems to hold the same matches as {first[key]}. Both are rated."
            first.setdefault(key, origin)


def sheets_of(source: Any, options: Options) -> Iterator[Sheet]:
    """The sheets that are to be read as results."""
    checked_roles(options.columns or {})
    return open_sheets(source, options, partial(find_header, options=options), of_results=True)


def _read_together(sheets: list[Sheet], options: Options) -> list[Matches]:
    """One sheet, or those of one workbook."""
    book = sheets[0].book
    if book is None or len(book.tabs) == 1 or options.sheet is not None:
        return [_read_or_advise(sheet, options) for sheet in sheets]
    try:
        parts = _those_with_results(sheets, options)
    except InputError as error:
        raise InputError(f"{error}\n--sheet chooses among {quoted(book.tabs)}.") from None
    parts = seasons(parts)
    taken = [sheet.tab for sheet, _ in parts]
    note = f"{book.source}: read {quoted(taken)}"
    if others := [tab for tab in book.tabs if tab not in taken]:
        note += f", and not {quoted(others)}"
    return [replace(matches, notes=(f"{note}.", *matches.notes)) for _, matches in parts]


def _those_with_results(sheets: list[Sheet], options: Options) -> list[tuple[Sheet, Matches]]:
    """A league table's headers may fit by chance. A season has those of the other seasons."""
    parts, unread = [], []
    for sheet in sheets:
        try:
            parts.append((sheet, _read_or_advise(sheet, options)))
        except NothingReadError as error:
            unread.append((layout_of(sheet, options.columns).roles.keys(), error))
    good = [layout_of(sheet, options.columns).roles.keys() for sheet, part in parts if len(part)]
    for roles, failure in unread:
        if not good or "date" in roles or roles in good:
            raise failure
    return parts


def _read_or_advise(sheet: Sheet, options: Options) -> Matches:
    try:
        return read_sheet(sheet, options)
    except NoLayoutError as error:
        raise InputError(no_layout_message(sheet, options, error)) from None
