"""One sheet's matches."""

from dataclasses import replace

import numpy as np

from formbook.errors import InputError
from formbook.matches import Matches
from formbook.reading.cells.numbering import LongCellError
from formbook.reading.columns.choosing import layout_of
from formbook.reading.columns.name_parts import with_whole_names
from formbook.reading.columns.races import with_race_results
from formbook.reading.columns.roles import NoLayoutError
from formbook.reading.options import Options
from formbook.reading.questions.checks import check_sheet, without_idle_draw
from formbook.reading.rows.by_match import read_by_match
from formbook.reading.rows.by_player import read_by_player
from formbook.reading.rows.players import without_absentees
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.sheet import Sheet


def read_sheet(sheet: Sheet, options: Options) -> Matches:
    layout = layout_of(sheet, options.columns)
    sheet = with_whole_names(sheet, layout.named)
    layout = with_race_results(layout, sheet)
    layout = without_idle_draw(layout, sheet)
    options = replace(options, lower_wins=options.lower_wins or layout.lower_wins)
    verdicts = Verdicts(sheet, skip_bad=options.skip_bad)
    check_sheet(layout, options, verdicts)
    try:
        matches = (read_by_match if layout.sides else read_by_player)(layout, options, verdicts)
    except LongCellError as error:
        raise InputError(f"{sheet.source}: {error}") from None
    skipped = verdicts.close(len(matches))
    if layout.lower_wins and matches.seats()["place"].max() == 1:
        raise NoLayoutError(f"{sheet.title(layout['score'])} doesn't say who won.")
    notes = (f"Columns: {layout.describe(sheet.headers)}",) * sheet.is_table
    notes += (*sheet.notes, *verdicts.notes)
    if (
        sheet.is_table
        and {"score", "score-a"} & set(layout.roles)
        and not {"winner", "loser", "result", "place"} & set(layout.roles)
    ):
        notes += ("The lower score wins." if options.lower_wins else "The higher score wins.",)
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
