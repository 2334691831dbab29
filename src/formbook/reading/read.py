"""`read`: any source to `Matches`."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from formbook.errors import InputError, plural
from formbook.matches import Matches
from formbook.reading.by_match import read_by_match
from formbook.reading.by_player import read_by_player
from formbook.reading.header_row import find_header
from formbook.reading.layout import find_layout, no_layout_message
from formbook.reading.options import Options, ReadOptions
from formbook.reading.players import without_absentees
from formbook.reading.roles import NoLayoutError, checked_roles
from formbook.reading.sheet import Sheet
from formbook.reading.sources import open_sheets
from formbook.reading.verdicts import Verdicts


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
    """
    chosen = Options.of(options)
    if isinstance(source, Matches):
        return source
    checked_roles(chosen.columns or {})
    sheets = open_sheets(source, chosen.encoding, partial(find_header, columns=chosen.columns))
    read = [(sheet.source, _read_sheet(sheet, chosen)) for sheet in sheets]
    matches = Matches.join([part for _, part in read])
    if not len(matches):
        reasons = Counter(row.reason for row in matches.skipped).most_common(3)
        why = "; ".join(f"{reason} ({plural(count, 'row')})" for reason, count in reasons)
        names = ", ".join(dict.fromkeys(name for name, _ in read))
        raise InputError(f"{names}: there is no match to rate: {why or 'it has no rows'}.")
    return matches


def _read_sheet(sheet: Sheet, options: Options) -> Matches:
    try:
        layout = find_layout(sheet.headers, options.columns)
    except NoLayoutError as error:
        raise InputError(no_layout_message(sheet.source, sheet.headers, error)) from None
    verdicts = Verdicts(sheet, skip_bad=options.skip_bad)
    matches = (read_by_match if layout.sides else read_by_player)(layout, options, verdicts)
    skipped = verdicts.close(len(matches))
    notes = (f"Columns: {layout.describe(sheet.headers)}", *sheet.notes, *verdicts.notes)
    if layout.away_first and not layout.scores and "winner" not in layout:
        notes += ("The away side is listed first, so scores and results are read that way round.",)
    if _is_newest_first(matches):
        matches = matches.take(np.arange(len(matches))[::-1])
        notes += (f"{sheet.source} lists the newest match first, so it is read backwards.",)
    elif (line := _first_out_of_order(matches)) is not None:
        notes += (
            f"{sheet.source}, {sheet.unit} {line}: the dates go back here. "
            "Matches are rated in order of date.",
        )
    matches = replace(matches, skipped=skipped, notes=notes).by_date()
    return without_absentees(matches) if skipped else matches


def _first_out_of_order(matches: Matches) -> int | None:
    """The line of the first date that is before the one above it, as after a mistyped year."""
    dates = matches.facts.get_column("date", default=None)
    if dates is None or dates.is_sorted():
        return None
    falls = (dates < dates.shift()).arg_true()
    return int(matches.facts["line"][falls[0]]) if len(falls) else None


def _is_newest_first(matches: Matches) -> bool:
    """Its dates never rise, and sometimes fall."""
    if "date" not in matches.facts:
        return False
    moments = matches.facts["time" if "time" in matches.facts else "date"].drop_nulls()
    return len(moments) > 1 and moments[0] > moments[-1] and moments.is_sorted(descending=True)
