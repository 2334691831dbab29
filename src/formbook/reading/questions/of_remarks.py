"""A check on names that may be another player's name and a remark."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.names import fold
from formbook.reading.ambiguous import Answer, answer
from formbook.reading.columns.remarks import (
    MARK,
    PLAIN_REMARK,
    REMARK,
    marked_results,
    times_played,
)
from formbook.reading.columns.roles import OUTCOMES
from formbook.reading.questions.wording import as_read, columns_for, unchanged
from formbook.reading.rows.near_names import have_met, matches_of
from formbook.reading.rows.players import without_brackets
from formbook.reading.rows.table import Table

_MOST_NAMES_CHECKED = 40


def remarks_in_names(table: Table) -> None:
    sheet, layout, options, matches = table.sheet, table.layout, table.options, table.matches
    if options.exact_names or not options.is_open("note") or not sheet.is_table:
        return
    shown = matches.names.shown
    if layout.names_in_header or not shown.str.contains(f"{MARK}|{REMARK}").any():
        return
    bare, deciding = shown.str.replace(REMARK, "$1"), np.zeros(len(shown), bool)
    if layout.pair and len(layout.named) == 2:
        marked = np.where(table.kept, marked_results(sheet, layout.named), np.nan)
        is_marked = pl.Series(_play_in(table, marked >= 0))
        bare = shown.str.replace(MARK, "").str.replace(REMARK, "$1").zip_with(is_marked, bare)
        deciding = _play_in(table, (marked >= 0) & (marked != table.results))
    keys, times = fold(bare), times_played(shown)
    suspects = (bare != shown) & (keys.is_duplicated() | shown.str.contains(PLAIN_REMARK))
    # Seeds and retirements have a question of their own.
    suspects &= without_brackets(shown) == shown
    # A remark that may change who won, or how often, comes first.
    players = sorted(suspects.arg_true(), key=lambda at: (not deciding[at], -times[at], shown[at]))
    for player in players[:_MOST_NAMES_CHECKED]:
        own, alike = matches_of(matches, player), set((keys == keys[player]).arg_true()) - {player}
        if len(own) and not any(have_met(matches, player, at) for at in alike):
            says = sheet.says(table.row_of(own[0]), layout.used)
            raise sheet.ask(
                f'{says} Is "{shown[player]}" {bare[player]}, with a remark?',
                *_answers(table, times[player], deciding[player]),
                otherwise="Take the remark out, and give each match a row with its own result.",
            )


def _play_in(table: Table, rows: Array) -> Array:
    """A mask over the players of two sides, from a mask over the sheet."""
    return np.isin(np.arange(len(table.matches.names)), [side[0][rows] for side in table.sides])


def _answers(table: Table, times: int, may_decide: bool) -> Iterator[Answer]:
    sheet, layout = table.sheet, table.layout
    roles = (*layout.pair, "players", "ranking", "player", *OUTCOMES)
    given = as_read(table, *(role for role in roles if role in layout.detected))
    if may_decide and not {"winner", "loser"} & layout.roles.keys():
        winner = columns_for(sheet, {"winner": layout.named})
        yield answer("Yes, and such remarks say who won", columns=given | winner)
    if layout.sides or times == 1:
        effect = f"the row stands for {times} matches" if times > 1 else "it changes no result"
        note = columns_for(sheet, {"note": layout.columns("note") + layout.named})
        yield answer(f"Yes, and {effect}", columns=given | note)
    yield answer("No, it is a name", columns=unchanged(table, "note"))
