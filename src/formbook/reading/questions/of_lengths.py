"""Checks on the points that each match was played to."""

import numpy as np

from formbook.reading.ambiguous import answer
from formbook.reading.cells import values as cells
from formbook.reading.columns.headers import NOT_SCORES, role_of
from formbook.reading.columns.roles import SCORE_ROLES
from formbook.reading.questions.wording import as_read, ask_about
from formbook.reading.rows.table import Table
from formbook.reading.sheet import Sheet
from formbook.reading.vocabulary import phrases

_HEADER_WORDS = set(phrases("headers", "lengths"))
_USUAL_LENGTHS, _LEAGUE_POINTS = set(range(1, 26, 2)), {1, 3}
_BEYOND_BEST_OF_FIVE = 7
_MOST_ROWS_SEARCHED = 10_000


def length_left_unused(table: Table) -> None:
    """Backgammon is played to an odd number of points, under all kinds of header."""
    sheet, layout = table.sheet, table.layout
    if not layout.pair or "length" in layout or not table.options.is_open("length"):
        return
    # Beside a winner, one number can be no score.
    is_decided = layout.winner_first or table.stated or layout.scores
    lone = layout.columns("score") if is_decided and "score" in layout.detected else []
    for at in (*lone, *table.unused):
        is_headed = sheet.words(at) & _HEADER_WORDS
        if not (is_headed or (sheet.from_file and _may_be_foreign(sheet, at))):
            continue
        kept = table.kept[:_MOST_ROWS_SEARCHED]
        lengths = cells.lengths(sheet.column(at).head(len(kept)))
        rows = kept & ~np.isnan(lengths)
        found = set(lengths[rows].tolist())
        is_telling = is_headed or (rows.sum() > 2 and max(found) >= _BEYOND_BEST_OF_FIVE)
        if is_telling and len(found) > 1 and found <= _USUAL_LENGTHS and found != _LEAGUE_POINTS:
            answers = [answer("Yes", columns={"length": sheet.key(at)})]
            answers.append(answer("No", columns={"length": None}))
            question = f"Does {sheet.title(at)} give the points that a match was played to?"
            ask_about(table, rows, question, answers, at)


def _may_be_foreign(sheet: Sheet, column: int) -> bool:
    """It begins with a usual length, under a header that isn't known to mean anything else."""
    is_known = role_of(sheet.headers[column]) or sheet.words(column) & {*NOT_SCORES, "best"}
    return sheet.first(column) in map(str, _USUAL_LENGTHS) and not is_known


def stopped_short(table: Table) -> None:
    """Where scores reach a length, one that doesn't may be of an unfinished match."""
    facts, layout = table.facts, table.layout
    is_open = layout.detected.intersection(SCORE_ROLES) and not layout.winner_first
    if not (is_open and "score_a" in facts and ("length" in facts or table.stated)):
        return
    by_scores = table.kept & np.all([np.isnan(said) for said in table.stated.values()], axis=0)
    if not by_scores.any():
        return
    scores = facts["score_a", "score_b"].to_numpy()
    highest = scores.max(axis=1)
    if "length" in facts:
        is_short, why = highest < facts["length"].to_numpy(), "Neither side reached the length."
    else:
        wins = highest[table.kept & ~by_scores & (table.results != 0.5)]
        is_short = highest < np.fmin.reduce(wins, initial=np.nan)
        why = "It names no winner, and every winner who is named scored more."
    rows = by_scores & is_short & (table.results != 0.5)
    if not rows.any() or 2 * is_short[table.kept].sum() > table.kept.sum():
        return
    answers = [answer("Yes, the higher score won", columns=as_read(table, *SCORE_ROLES))]
    score = scores[row := int(np.argmax(rows))]
    # A code stands for every row that has it.
    if rows[table.kept & (scores == score).all(axis=1)].all():
        code = (
            "{:g}-{:g}".format(*score) if layout.scores else table.sheet.cell(row, layout["score"])
        )
        answers.insert(0, answer("No, so it doesn't count", means={code: "skip"}))
    question = f"{why} Was that match finished?"
    otherwise = "Delete the row, or finish its score."
    ask_about(table, rows, question, answers, *layout.columns("length"), otherwise=otherwise)


CHECKS = (length_left_unused, stopped_short)
