"""A sheet with a row for each player in each match."""

from functools import partial

import numpy as np
import polars as pl

from formbook.engine import runner
from formbook.matches import COVARIATE, Array, Matches, constant
from formbook.names import Names
from formbook.reading.ambiguous import Assumption
from formbook.reading.cells import values as cells
from formbook.reading.columns.layout import Layout
from formbook.reading.options import Options
from formbook.reading.rows.facts import read_facts
from formbook.reading.rows.finishes import Winners, read_finishes
from formbook.reading.rows.non_results import skip_non_results, without_sure_names
from formbook.reading.rows.players import on_both_sides, seat_numbers
from formbook.reading.rows.scores import scores_by_player
from formbook.reading.rows.seating import Seating, seat_rows
from formbook.reading.rows.table import Table
from formbook.reading.rows.verdicts import Verdicts
from formbook.systems.lineup import MOST_PLAYERS_IN_A_MATCH
from formbook.systems.seating import LEAST_PLAY_IN_A_SIDE

_SECONDS_A_ROW = 1e-7


def read_by_player(layout: Layout, options: Options, verdicts: Verdicts) -> Table:
    sheet = verdicts.sheet
    (players,), names, joined = seat_numbers([sheet.column(layout["player"])], options)
    verdicts.notes += joined
    unsure = without_sure_names([players], names, [sheet.headers[layout["player"]]])
    unsure &= not options.literal
    # A player called Total has a match's key in front of the name, and plays beside others.
    keyless = players < 0
    if unsure.any():
        keyless |= sheet.column(layout["match"]).is_null().to_numpy() if "match" in layout else True
    skip_non_results(verdicts, unsure | (players < 0), keyless)
    places, winners = read_finishes(layout, options, verdicts, players, names)
    verdicts.reject(players < 0, "the player's name is missing", "player")
    facts = read_facts(layout, options, verdicts)
    weights = _weights(layout, verdicts)

    if "match" not in layout and not options.blocks:
        rows = "with the same date " * ("date" in facts)
        verdicts.notes.append(f"All rows {rows}are read as one match.")
    teams = sheet.column(layout["team"]) if "team" in layout else None
    if teams is None and options.groups == "teams":
        teams = pl.Series(winners.won if winners else places)
    seating = seat_rows(layout, facts, teams, players if options.blocks else None, verdicts)
    if winners and teams is not None and seating.apart_from_teammates(places).any():
        # Such scores are each player's own, and rank no team.
        places = np.where(winners.won, 0.0, 1.0)
    if len(seating.starts) > 1:
        if winners:
            _judge_winners(seating, winners, verdicts)
        _judge_matches(seating, players, places, weights, names, verdicts)
        facts = _with_whole_match_figures(seating, facts, layout, verdicts)
    if seating.of(verdicts.dropped).any():
        seating = seating.without(verdicts.dropped)
        unseated = ~seating.rows_of(np.ones(len(seating.leads), bool))
        verdicts.skip(unseated, "its match can't be read")

    first_rows = seating.starts[:-1] if seating.rows is None else seating.rows[seating.starts[:-1]]
    weights = constant(1, len(seating.leads), float) if weights is None else seating.of(weights)
    seats = (seating.of(players), seating.of(places), seating.leads, weights)
    if "club" in layout.detected and _varies(seating, facts["club"]):
        # It is each player's own club, and not where they played.
        facts = facts.drop("club")
    facts = facts[first_rows]
    if "score" in layout:
        scores = seating.of(sheet.numbers(layout["score"]))
        facts = facts.hstack(scores_by_player(scores, seating.starts, seating.leads, options))
    return Table(
        layout, options, verdicts, Matches(names, seating.starts, *seats, facts), seating=seating
    )


def _with_whole_match_figures(
    seating: Seating, facts: pl.DataFrame, layout: Layout, verdicts: Verdicts
) -> pl.DataFrame:
    """A weight, a category or a covariate must be the same on all the rows of a match."""
    if "weight" in layout.detected and _varies(seating, facts["weight"]):
        verdicts.notes += [Assumption("The weights differ within matches, so they are not used.")]
        facts = facts.drop("weight")
    for column in facts.select(f"^(weight|category|{COVARIATE}.*)$"):
        differs = seating.rows_of(_unlike_the_first(seating, column))
        name = column.name.removeprefix(COVARIATE)
        verdicts.reject(differs, f'"{name}" differs among the rows of this match')
    return facts


def _unlike_the_first(seating: Seating, column: pl.Series) -> Array:
    """By seat, whether its value differs from that of its match's first seat, blanks apart."""
    seated = column if seating.rows is None else column.gather(seating.rows)
    firsts = seating.in_matches(seating.starts[:-1])
    return (seated != seated.gather(firsts)).fill_null(False).to_numpy()


def _varies(seating: Seating, column: pl.Series) -> bool:
    """Most matches hold more than one value, blanks apart."""
    firsts = seating.in_matches(seating.starts[:-1])
    return 2 * len(np.unique(firsts[_unlike_the_first(seating, column)])) >= len(seating.starts)


def _weights(layout: Layout, verdicts: Verdicts) -> Array | None:
    if "partial-play" not in layout:
        return None
    sheet, column = verdicts.sheet, layout["partial-play"]
    weights = cells.numbers(sheet.column(column))
    reason = 'the share played, "{cell}", is not a number from 0 to 1'
    verdicts.reject_cells((weights < 0) | (weights > 1), column, reason, "partial-play")
    return np.where(np.isnan(weights), 1.0, weights)


def _judge_winners(seating: Seating, winners: Winners, verdicts: Verdicts) -> None:
    unmarked = seating.rows_of(seating.in_matches(~seating.matches_with(winners.won)))
    reason = "the winner named here is not marked on any row of this match"
    verdicts.reject(unmarked & winners.names_another, reason, "winner")
    verdicts.skip(seating.rows_in(~seating.matches_with(winners.says_anything)), "not played")


def _judge_matches(
    seating: Seating,
    players: Array,
    places: Array,
    weights: Array | None,
    names: Names,
    verdicts: Verdicts,
) -> None:
    starts, leads, sizes = seating.starts, seating.leads, np.diff(seating.starts)
    if verdicts.dropped.any():
        verdicts.skip(
            seating.rows_in(seating.matches_with(verdicts.dropped)), "its match can't be read"
        )
        # Such matches are gone, and a missing name must not be looked up.
        players = np.maximum(players, 0)
    too_many = f"its match has more than {MOST_PLAYERS_IN_A_MATCH:,} players"
    verdicts.reject(seating.rows_in(sizes > MOST_PLAYERS_IN_A_MATCH), too_many)
    has_teams = bool(leads.strides[0])
    sides = np.add.reduceat(leads, starts[:-1], dtype=np.int64) if has_teams else sizes
    verdicts.skip(seating.rows_in(sides < 2), "nobody else played in its match")

    repeated = np.zeros(len(leads), np.uint8)
    last_seat = np.full(len(names) + 1, -1, np.int64)
    arguments = (starts, len(sizes), np.ascontiguousarray(seating.of(players)), last_seat, repeated)
    if runner.run(_mark_repeats, *arguments, plain_seconds=len(leads) * _SECONDS_A_ROW):
        alone = (sizes == 2) & np.logical_or.reduceat(repeated, starts[:-1])
        verdicts.skip(seating.rows_in(alone), partial(on_both_sides, names, players))
        verdicts.reject(
            seating.rows_of(repeated.view(bool)),
            lambda row: f'"{names.shown[int(players[row])]}" is in this match twice',
            "match",
        )
    if has_teams:
        apart = seating.rows_of(seating.apart_from_teammates(places))
        verdicts.reject(apart, "this player finished apart from a teammate", "team")
    if weights is not None:
        most = np.maximum.reduceat(seating.of(weights), np.flatnonzero(leads))
        idle = (most < LEAST_PLAY_IN_A_SIDE)[leads.cumsum() - 1]
        verdicts.reject(seating.rows_of(idle), "nobody on this side played any share of the match")


def _mark_repeats(
    starts: list[int], matches: int, players: list[int], last_seat: list[int], repeated: list[int]
) -> int:
    found = 0
    for match in range(matches):
        for seat in range(starts[match], starts[match + 1]):
            if last_seat[players[seat]] >= starts[match]:
                repeated[seat] = 1
                found += 1
            last_seat[players[seat]] = seat
    return found
