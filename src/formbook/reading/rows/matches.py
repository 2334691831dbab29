"""One sheet's matches, by its layout. Nothing here asks a question, or looks for a cause to."""

from dataclasses import replace

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.matches import Array, Matches
from formbook.names import unaliased
from formbook.reading.cells.numbering import LongCellError
from formbook.reading.columns.choosing import layout_of
from formbook.reading.columns.name_parts import with_whole_names
from formbook.reading.columns.remarks import with_remarks_read
from formbook.reading.columns.reshaping import reshaped
from formbook.reading.options import Columns, Options
from formbook.reading.rows.by_match import read_by_match
from formbook.reading.rows.by_player import read_by_player
from formbook.reading.rows.outcomes import SKIP, as_meant, coded_columns
from formbook.reading.rows.players import without_absentees
from formbook.reading.rows.split_names import reject_split_names
from formbook.reading.rows.table import Table
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.weighting import with_weight
from formbook.reading.sheet import STRUCK_OUT, Sheet


def read_table(sheet: Sheet, options: Options) -> Table:
    try:
        sheet, options = reshaped(sheet, options)
        layout = layout_of(sheet, options.columns)
        sheet, layout = with_remarks_read(with_whole_names(sheet, layout.named), layout)
        verdicts = Verdicts(sheet)
        layout = with_weight(layout, options, verdicts)
        options = replace(options, lower_wins=options.lower_wins or layout.lower_wins)
        reject_split_names(layout, verdicts)
        if "skip" in options.codes.values():
            unwanted = as_meant(sheet, coded_columns(layout), options) == SKIP
            verdicts.skip(unwanted, "its code means that it doesn't count")
        if options.codes.get(STRUCK_OUT) == "skip":
            verdicts.skip(np.isin(sheet.lines, sheet.struck), STRUCK_OUT)
        return (read_by_match if layout.sides else read_by_player)(layout, options, verdicts)
    except LongCellError as error:
        raise InputError(f"{sheet.source}: {error}") from None


def read_again(table: Table, columns: Columns) -> Table | None:
    """With these roles given too. None if it can't be read so."""
    try:
        return read_table(
            table.sheet, replace(table.options, columns={**table.options.roles, **columns})
        )
    except InputError:
        return None


def finished(table: Table) -> Matches:
    """In playing order, with the notes and the rows that were left out."""
    sheet, layout, matches = table.sheet, table.layout, table.matches
    notes = [f"Columns: {layout.describe(sheet.headers)}"] * sheet.is_table
    notes += (*sheet.notes, *table.verdicts.notes)
    roles = layout.roles.keys()
    if {"score", "score-a"} & roles and not {"winner", "loser", "result", "place"} & roles:
        notes.append(f"The {'lower' if table.options.lower_wins else 'higher'} score wins.")
    if layout.away_first and not layout.scores and "winner" not in layout:
        notes.append(
            "The away side is listed first, so scores and results are read that way round."
        )
    steps, backwards = steps_in_time(matches), table.options.newest_first
    if backwards or (backwards is None and is_newest_first(steps)):
        matches = matches.take(np.arange(len(matches))[::-1])
        notes.append(f"{sheet.source} lists the newest match first, so it is read backwards.")
    elif len(steps) and len(falls := (matches.facts["date"].to_physical().diff() < 0).arg_true()):
        # A mistyped year shows up this way.
        notes.append(
            f"{sheet.source}, {sheet.unit} {matches.facts['line'][falls[0]]}: the dates go back "
            "here. Matches are rated in order of date."
        )
    skipped = table.verdicts.left_out()
    matches = replace(matches, skipped=skipped, notes=tuple(notes)).by_date()
    matches = without_absentees(matches) if skipped else matches
    return _with_listed_names(matches, sheet) if sheet.directory else matches


def steps_in_time(matches: Matches) -> Array:
    """For each match but the first: 1 if it is later than the one above, -1 if earlier, else 0.

    Empty where none is earlier.
    """
    facts = matches.facts
    if "date" not in facts or (moments := facts["time" if "time" in facts else "date"]).is_sorted():
        return np.zeros(0, int)
    return moments.to_physical().diff().fill_null(0).sign().to_numpy()[1:]


def is_newest_first(steps: Array) -> bool:
    """A few late rows with earlier dates, below one night's matches, don't make it so."""
    changes = np.flatnonzero(steps)
    falls_early = len(changes) > 0 and steps[changes[0]] < 0 and 2 * changes[0] < len(steps)
    return bool(falls_early and np.count_nonzero(steps < 0) > 2 * np.count_nonzero(steps > 0))


def _with_listed_names(matches: Matches, sheet: Sheet) -> Matches:
    shown = matches.names.shown
    if not shown.is_in(list(sheet.directory)).all():
        return matches
    named = shown.replace_strict(sheet.directory, return_dtype=pl.String)
    # Namesakes keep their ids.
    named = (named + " (" + shown + ")").zip_with(named.str.to_lowercase().is_duplicated(), named)
    names = replace(matches.names, shown=unaliased(named, matches.names.aliases))
    return replace(matches, names=names) if names.keys.is_unique().all() else matches
