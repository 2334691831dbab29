"""Asking what the codes in a column of results mean."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from formbook.matches import Array
from formbook.reading.ambiguous import Ambiguous, answer
from formbook.reading.cells import results as result_cells
from formbook.reading.cells import values as cells
from formbook.reading.options import code_of
from formbook.reading.questions.wording import sides_in
from formbook.reading.rows.table import Table
from formbook.reading.vocabulary import phrases
from formbook.wording import did_you_mean, listing

FIRST = "the side that is named first"
_USUAL_CODES = [codes.split() for codes in phrases("cells", "codes")]
_OUTCOMES = {"win": "a win", "loss": "a loss", "draw": "a draw"}
_MOST_UNKNOWN_CODES, _LONGEST_CODE = 5, 3


def readings_of(codes: list[str], whose: str = FIRST) -> Iterator[tuple[dict[str, str], str]]:
    """Ways to read several codes at once, each with its words. The commonest code is the first."""
    usual = [
        one for one in _USUAL_CODES if len(codes) == 3 and set(map(code_of, codes)) == set(one)
    ]
    spelled = {code_of(code): code for code in codes}
    orders = [[spelled[code] for code in one] for one in usual]
    decisive = [code for code in codes if cells.RESULTS.get(code_of(code)) != 0.5 or len(code) == 1]
    if not orders and len(decisive) > 1:
        orders = [sorted(decisive[:2], key=lambda code: -cells.RESULTS.get(code_of(code), 0.5))]
        if len(decisive) == 3:
            orders += [[*(one for one in decisive if one != draw), draw] for draw in decisive[::-1]]
    orders += [[order[1], order[0], *order[2:]] for order in orders]
    for order in dict.fromkeys(map(tuple, orders)):
        means = dict(zip(order, _OUTCOMES, strict=False))
        first, *others = (f'"{code}" {_OUTCOMES[means[code]]}' for code in order)
        said = first.replace('" a win', f'" is a win for {whose}')
        yield means, listing([said, *others])


def unknown_code(table: Table) -> None:
    """One code that isn't known may show that the column's other codes mean something else too."""
    layout, sheet = table.layout, table.sheet
    stated = table.stated if not layout.winner_first else {}
    if table.seating and any(fault.role == "result" for fault in table.verdicts.bad):
        stated = {"result": result_cells.results(sheet.column(layout["result"]))}
    for role, said in stated.items():
        if not (said == cells.UNREADABLE).any():
            continue
        rows = ~table.verdicts.skipped_rows() & ~np.isnan(said)
        if open_codes := _open_codes(table, role, np.flatnonzero(rows), said):
            raise _question(table, role, open_codes)


def _open_codes(table: Table, role: str, rows: Array, said: Array) -> dict[str, int]:
    """Those that are still to be settled, the commonest first, each with a row that has it."""
    sheet, column, given = table.sheet, table.layout[role], table.options.codes
    numbers, texts = sheet.distinct(column)
    _, firsts, counts = np.unique(numbers[rows], return_index=True, return_counts=True)
    found: dict[str, int] = {}
    tally = Counter[str]()
    for row, count in zip(rows[firsts].tolist(), counts.tolist(), strict=True):
        code = code_of(texts[int(numbers[row])])
        found.setdefault(code, row)
        tally[code] += count
    names = set(table.matches.names.shown.str.to_lowercase()) if role != "result" else set()
    unknown = [
        code for code in found if said[found[code]] == cells.UNREADABLE and code not in names
    ]
    # A column of nothing but unknown values has few of them, if they are codes.
    if len(unknown) > _MOST_UNKNOWN_CODES or len(found) == len(unknown) > len(_OUTCOMES):
        return {}
    if table.seating and any(map(str.isdecimal, unknown)):
        return {}

    def is_odd(code: str) -> bool:
        """A slip of the finger, for which skipping the row is the answer."""
        players = (sheet.cell(found[code], at) for at in table.layout.named)
        is_a_smudge = len(code) > 1 and code.isascii() and not any(map(str.isalnum, code))
        if is_a_smudge and tally[code] == 1:
            return True
        if len(code) > 2 and did_you_mean(code, players):
            return True
        if tally[code] <= max(1, len(rows) // 50) and table.options.skip_bad:
            return len(code) > _LONGEST_CODE or len(rows) > 20
        return len(code) > _LONGEST_CODE and tally[code] == 1

    unknown = [
        code
        for code in unknown
        if given.get(code) != "skip" and (code in given or not is_odd(code))
    ]
    short = [
        code for code in found if len(code) <= 2 and code not in names and said[found[code]] >= 0
    ]
    is_settled = {0, 1} <= {said[found[code]] for code in found}
    if role == "result" and any(code.lstrip("-").isdecimal() for code in unknown):
        is_settled = False
    if any(len(code) <= _LONGEST_CODE for code in unknown) and not is_settled:
        unknown += [code for code in short if role != "result" or code not in ("w", "l", "½")]
    unsettled = sorted(
        (code for code in unknown if code not in given),
        key=lambda code: (-tally[code], found[code]),
    )
    return {sheet.cell(found[code], column): found[code] for code in unsettled}


def _question(table: Table, role: str, codes: dict[str, int]) -> Ambiguous:
    sheet, layout = table.sheet, table.layout
    code, row = next(iter(codes.items()))
    a, *others = (sides_in(sheet, row, side) for side in layout.sides or [layout.named])
    words = {"win": f"{a} won", "loss": f"{others[0]} won" if others else f"{a} lost"}
    words |= {"draw": "It was a draw", "skip": "It doesn't count"}
    is_fresh = not {"win", "loss"} & set(table.options.codes.values())
    whole = [one for one in readings_of(list(codes)) if is_fresh and len(one[0]) == len(codes)]
    answers = [answer(f"{words[means[code]]}: {said}", means=means) for means, said in whole]
    answers += [
        answer(f'{words[one]}, and so for every "{code}"', means={code: one}) for one in words
    ]
    if {"winner", "result", "score", "score-a"} & (layout.roles.keys() - {role}):
        answers.append(
            answer(f"{sheet.title(layout[role])} doesn't say who won", columns={role: None})
        )
    return sheet.ask(f"{sheet.says(row, [*layout.named, layout[role]])} Who won?", *answers)
