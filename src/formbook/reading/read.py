"""`read`: any source to `Matches`."""

import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, Unpack

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.forks import check_polars_works
from formbook.interface import option
from formbook.matches import Matches
from formbook.reading.aliases import read_aliases
from formbook.reading.ambiguous import Ambiguous, Answer, Assumption, ReadingWarning, answer
from formbook.reading.columns.header_row import find_header
from formbook.reading.columns.headers import role_of
from formbook.reading.columns.roles import checked_roles
from formbook.reading.columns.side_by_side import stacked
from formbook.reading.formats.sources import open_sheets
from formbook.reading.formats.tabs import quoted, seasons
from formbook.reading.options import Options, ReadOptions
from formbook.reading.questions.checks import NothingReadError, check_unread_tabs, checked_matches
from formbook.reading.rows.near_names import note_on_near_names
from formbook.reading.sheet import Sheet
from formbook.wording import listing, plural

_FEWEST_IN_A_COPY = 5


def read(source: Any, **options: Unpack[ReadOptions]) -> Matches:
    """Read results from paths, open files, a folder, a Polars or pandas frame, or a list of dicts.

    Raises `Ambiguous` if the source can be read in more than one way. Each of its answers has
    the options for one of them. What was assumed is given as a `ReadingWarning`.

    Options:
        columns: the column for each role that the headers don't make plain, such as
            `{"winner": "W", "loser": ["L1", "L2"], "date": 1}`. None turns a role off.
        means: what each code means for the first side: "win", "draw", "loss" or "skip". For a
            heading, or "struck out": "skip" or "keep".
        owner: the player whose log this is, and of whom it says "won" or "lost".
        groups: whether several names in one place are "teams", "ties" or whole "names".
        mirrored: whether each match stands twice, once from each side.
        side_by_side: whether a row holds several matches, in like runs of columns.
        newest_first: whether the rows run backwards in time.
        drop_brackets: whether a seed, a rating or a score is left off a name.
        blocks: with a row per player, a match ends at a blank row or when a player comes again.
            Between two sides, rows that merged cells join are one match.
        skip_bad: skip and list results that can't be understood, instead of raising.
        dates: "dmy", "mdy" or "ymd", for dates that could be read either way.
        lower_wins: the lower score wins, as in golf.
        exact_names: names that differ in case or spacing are different players. This is the
            default for frames and dicts, where False asks for a file's tidying.
        encoding: the text encoding, if it is not the one that is detected.
        sheet: a workbook's sheet, by name or position, or several of them.
        header: whether the first row is a header, where that can't be told.
        aliases: other spellings of names, as `{"Jon": "Jon Doe"}` or the path of such a table.
        details: keep each match's `sets`, `note` and `file` among its facts.
        weighted: read as `smooth` does, with a column headed weight or count, and results
            such as 0.75.
    """
    matches = read_quietly(source, **options)
    if matches is not source:
        warn_of_assumptions(matches.notes)
    return matches


def warn_of_assumptions(notes: tuple[str, ...]) -> None:
    for note in notes:
        if isinstance(note, Assumption):
            warnings.warn(str(note), ReadingWarning, stacklevel=_depth_of_the_caller())


def _depth_of_the_caller() -> int:
    depth, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("formbook."):
        depth, frame = depth + 1, frame.f_back
    return depth


def read_quietly(source: Any, **options: Unpack[ReadOptions]) -> Matches:
    """`read`, for a caller that shows the notes itself."""
    chosen = Options.of(options)
    if isinstance(source, Matches):
        # An encoding may be meant for a file of opening ratings.
        if late := [name for name, value in vars(chosen).items() if name != "encoding" and value]:
            raise InputError(
                f"These matches are read already. Give {listing(late)} to formbook.read."
            )
        return source
    check_polars_works()
    try:
        return _read(source, chosen)
    except Ambiguous as doubt:
        earlier = {name: value for name, value in options.items() if value is not None}
        doubt.answers = tuple(replace(answer, earlier=earlier) for answer in doubt.answers)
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
        from_file = sheets[0].from_file
        literal = not from_file and chosen.exact_names is not False
        found = _read_together(
            sheets, replace(chosen, exact_names=True, literal=True) if literal else chosen
        )
        parts += found
        origins += [sheets[0].source] * len(found)
    if chosen.details and len(files := list(dict.fromkeys(origins))) > 1:
        numbered = (
            part.facts.with_columns(file=pl.lit(files.index(origin)))
            for part, origin in zip(parts, origins, strict=True)
        )
        parts = [replace(part, facts=facts) for part, facts in zip(parts, numbered, strict=True)]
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
    sheets = open_sheets(source, options, partial(find_header, options=options), of_results=True)
    return map(stacked, sheets) if options.side_by_side else sheets


def _read_together(sheets: list[Sheet], options: Options) -> list[Matches]:
    """One sheet, or those of one workbook."""
    book = sheets[0].book
    if book is None or len(book.tabs) == 1 or options.sheet is not None:
        return [checked_matches(sheet, options) for sheet in sheets]
    try:
        parts = seasons(book, _those_with_results(sheets, options))
    except Ambiguous:
        raise
    except InputError as error:
        way_out = f"{option(sheet='NAME')} chooses among {quoted(book.tabs)}."
        raise InputError(f"{error}\n{way_out}") from None
    check_unread_tabs(book, parts)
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
            parts.append((sheet, checked_matches(sheet, options)))
        except NothingReadError as error:
            unread.append((sheet, error))
        except Ambiguous as doubt:
            doubt.answers += _without(sheet, sheets)
            raise
    good = [set(sheet.headers) for sheet, part in parts if len(part)]
    for sheet, failure in unread:
        if not good:
            raise failure
        if "date" in map(role_of, sheet.headers) or set(sheet.headers) in good:
            cause = str(failure).partition("\n")[0].removeprefix(sheet.source).lstrip(",: ")
            raise sheet.ask(cause[:1].upper() + cause[1:], *_without(sheet, sheets))
    return parts


def _without(sheet: Sheet, sheets: list[Sheet]) -> tuple[Answer, ...]:
    others = [one.tab for one in sheets if one is not sheet]
    return (answer(f'"{sheet.tab}" holds no results', sheet=others),) if others else ()
