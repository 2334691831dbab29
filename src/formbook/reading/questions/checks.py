"""Reading a sheet, and stopping to ask. A check never changes what a row means."""

from dataclasses import replace

import numpy as np

from formbook.errors import InputError
from formbook.interface import option
from formbook.matches import Matches
from formbook.reading.ambiguous import Ambiguous, answer, located
from formbook.reading.columns.contents import Contents
from formbook.reading.columns.headers import role_of
from formbook.reading.columns.roles import FACTS, NoLayoutError
from formbook.reading.formats.tabs import with_borrowed_header
from formbook.reading.options import Options
from formbook.reading.questions import (
    of_lengths,
    of_play,
    of_players,
    of_results,
    of_rows,
    of_scores,
)
from formbook.reading.questions.codes import unknown_code
from formbook.reading.questions.of_remarks import remarks_in_names
from formbook.reading.rows.matches import finished, read_table
from formbook.reading.rows.table import Table
from formbook.reading.sheet import Book, Sheet
from formbook.wording import plural

_OPTIONAL = (*FACTS, "draw", "team", "partial-play")
# A doubt about who played comes first, since its answer may settle the rest.
_TOPICS = (of_players, of_rows, of_results, of_scores, of_play, of_lengths)
_CHECKS = (*(check for topic in _TOPICS for check in topic.CHECKS), remarks_in_names)


class NothingReadError(InputError):
    """A sheet's headers fit a layout, and its rows don't."""


def checked_matches(sheet: Sheet, options: Options) -> Matches:
    if sheet.doubtful_header and options.header is None and len(sheet.headers) > 1:
        raise sheet.doubt_about_header("result")
    of_rows.several_in_a_row(sheet, options)
    try:
        table = _understood(sheet, options)
    except NoLayoutError as error:
        # Most files never need it, and it takes a while to import.
        from formbook.reading.questions.asking import plain_reading

        try:
            table = _understood(sheet, plain_reading(sheet, options, str(error)))
            # Nobody has vouched for these roles, so the checks apply to them.
            found = frozenset(table.layout.roles.keys() - options.roles)
            table = replace(table, layout=replace(table.layout, detected=found))
        except NoLayoutError as failure:
            raise NothingReadError(located(sheet.source, str(failure))) from None
        except Ambiguous:
            raise
        except InputError as failure:
            raise NothingReadError(str(failure)) from None
    for check in () if table.layout.is_ours else _CHECKS:
        check(table)
    if table.verdicts.bad:
        _stop_for_bad_rows(table)
    return finished(table)


def _understood(sheet: Sheet, options: Options) -> Table:
    """Raises `NoLayoutError` where the cells show that a column is not what its header suggests."""
    table = read_table(sheet, options)
    for check in (of_scores.shoot_outs, unknown_code, of_rows.key_too_wide):
        check(table)
    faults = [fault for fault in table.verdicts.bad if fault.role not in ("", *_OPTIONAL)]
    bad = sum(len(fault.rows) for fault in faults)
    # Skipping bad rows must not hide such a column.
    if bad > 2 and 3 * bad > np.count_nonzero(table.kept):
        raise NoLayoutError(table.verdicts.cause_of(faults))
    if cause := of_players.why_these_are_not_the_players(table) or of_results.why_nobody_won(table):
        raise NoLayoutError(cause)
    return table


def _stop_for_bad_rows(table: Table) -> None:
    sheet, faults, left = table.sheet, table.verdicts.bad, len(table.matches)
    roles = [one.role for one in faults if one.role in _OPTIONAL]
    bad = sum(len(fault.rows) for fault in faults if fault.role in roles)
    may_skip = left > 0 and (bad <= 2 or 3 * bad <= np.count_nonzero(table.kept))
    if "draw" in roles and "draw" in table.layout.detected:
        # If the column numbers a cup's ties, its 1 is no draw either.
        may_skip &= not (sheet.numbers(table.layout["draw"]) > 1).any()
    if table.options.skip_bad and may_skip:
        return
    first = min(faults, key=lambda fault: fault.rows[0])
    answers = []
    for role, fault in {one.role: one for one in faults[::-1] if one.role in roles}.items():
        # The question tells only of the first fault.
        why = f", which can't be read in {sheet.unit} {sheet.lines[fault.rows[0]]}"
        text = f"Do without {sheet.title(table.layout[role])}{why * (role != first.role)}"
        answers.append(answer(text, columns={role: None}))
    if may_skip:
        rest = plural(left, "match")
        answers += [answer(f"Skip what can't be read, and rate the other {rest}", skip_bad=True)]
    cause = table.verdicts.cause_of(faults)
    if not answers:
        way_out = f"If a column has the wrong role, set it with {option(columns={'ROLE': 'NAME'})}."
        raise NothingReadError(
            f"{located(sheet.source, cause)}\nNo match is left to rate. {way_out}"
        )
    raise sheet.ask(cause, *answers, otherwise=f"Fix the {sheet.unit}.")


def check_unread_tabs(book: Book, parts: list[tuple[Sheet, Matches]]) -> None:
    """Another sheet, or list in JSON, may hold matches too, under other headers or none."""
    taken = [sheet.tab for sheet, _ in parts]
    for sheet in (one for one in book.sheets if one.tab not in taken):
        players = {name.casefold() for _, part in parts for name in part.names.shown}
        contents = Contents(replace(sheet, book=None))
        held = {at: contents.values[at].keys() for at in contents.of_kind("name")}
        named = [at for at in held if 2 * len(players & held[at]) > len(held[at])]
        kind = "list" if sheet.unit == "record" else "sheet"
        has_outcomes = contents.of_kind("scores") or contents.figures or len(named) > 2
        are_fixtures = kind == "sheet" and any(map(role_of, sheet.headers)) and not has_outcomes
        if not are_fixtures and any(contents.differ(named[0], at) for at in named[1:]):
            says = sheet.says(0, named)
            # Columns by position would be those of every sheet.
            is_headed = any(with_borrowed_header(sheet, [one for one, _ in parts]).headers)
            yes = [answer("Yes", sheet=[*taken, sheet.tab])] * is_headed
            raise Ambiguous(
                book.source,
                f'The {kind} "{sheet.tab}" has players too. {says} Is that a match?',
                [*yes, answer("No", sheet=taken)],
                f"If it is, give that {kind} the same headers as the others.",
            )
