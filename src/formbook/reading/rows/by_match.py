"""A sheet with a row for each match."""

from datetime import date
from functools import partial, reduce
from itertools import chain, combinations, product

import numpy as np
import polars as pl

from formbook.matches import Array, Matches
from formbook.names import Names
from formbook.reading.cells.lists import JOINS, listed, members, team_joins, teams
from formbook.reading.columns.headers import player_over
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import NoLayoutError
from formbook.reading.options import Groups, Options
from formbook.reading.rows.by_field import field_places
from formbook.reading.rows.facts import read_facts
from formbook.reading.rows.grounds import (
    AWAY,
    NEUTRAL,
    grounds_in,
    home_score_first,
    home_side_first,
)
from formbook.reading.rows.headings import skip_sections
from formbook.reading.rows.non_results import (
    skip_labels,
    skip_non_results,
    skip_totals,
    without_players,
    without_sure_names,
)
from formbook.reading.rows.outcomes import first_side_results
from formbook.reading.rows.players import BYE, NOBODY, on_both_sides, seat_numbers
from formbook.reading.rows.repeats import merge_rows, mirror_images
from formbook.reading.rows.scores import scores_by_match, sets_by_match
from formbook.reading.rows.table import Table
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.weighting import fractions_in
from formbook.reading.rows.winners import Sides, turned
from formbook.reading.sheet import Sheet


def read_by_match(layout: Layout, options: Options, verdicts: Verdicts) -> Table:
    sheet = verdicts.sheet
    sides, names = read_sides(layout, options, verdicts)
    enough = skip_other_rows(layout, sides, names, options, verdicts)
    if not layout.pair:
        verdicts.skip(~enough, "fewer than two players")
        places, won = field_places(layout, sides, names, options, verdicts)
        if options.groups == "teams" and "ranking" not in layout and max(map(len, sides)) == 1:
            won = won or [place == np.fmin.reduce(places) for place in places]
            present = np.sum([side[0] >= 0 for side in sides], axis=0)
            verdicts.skip(np.sum(won, axis=0) % present.clip(1) == 0, "no team won")
            sides, places = _two_teams(sides, won)
        facts = read_facts(layout, options, verdicts)
        matches = kept_matches(sides, names, places, facts, ~verdicts.dropped, options.groups)
        return Table(layout, options, verdicts, matches, sides)
    results, stated = first_side_results(layout, sides, names, options, verdicts, enough)
    facts = read_facts(layout, options, verdicts)
    facts = facts.hstack(scores_by_match(sheet, layout, options, results))
    if "score_a" in facts and "date" in facts and not stated:
        # Programs write 0-0 until a fixture is played.
        nil = (pl.col("score_a") == 0) & (pl.col("score_b") == 0) & (pl.col("date") > date.today())
        verdicts.skip(facts.select(nil.fill_null(False)).to_series().to_numpy(), "not played")
    if "match" in layout or (options.blocks and sheet.merged):
        sides, results, facts = merge_rows(layout, sides, results, facts, verdicts)
    twice = None
    if options.mirrored or (options.mirrored is None and layout.has_opponents(sheet.headers)):
        twice = mirror_images(sides, results, facts, ~verdicts.dropped)
        verdicts.skip(twice, "the same match, as the opponent saw it")
    matches = _between_two(layout, sides, names, results, facts, options, verdicts)
    return Table(layout, options, verdicts, matches, sides, results, stated, facts, twice)


def _between_two(
    layout: Layout,
    sides: Sides,
    names: Names,
    results: Array,
    facts: pl.DataFrame,
    options: Options,
    verdicts: Verdicts,
) -> Matches:
    """The advantage is the first side's, so where a log says "away" the sides change places."""
    sheet = verdicts.sheet
    may_say = not layout.winner_first and "neutral" not in layout and options.is_open("neutral")
    if may_say and (grounds := grounds_in(sheet)) is not None:
        is_home = layout.pair[0] == "home"
        facts = facts.with_columns(advantage=(grounds != NEUTRAL) & ((grounds > 0) | is_home))
        if not is_home and (away := grounds == AWAY).any():
            verdicts.remark(away, "Where the first side was away or Black, the other is put first")
            sides, facts = home_side_first(sides, away), home_score_first(facts, away)
            results = np.where(away, turned(results), results)
    if options.details:
        facts = facts.hstack(sets_by_match(sheet, layout, facts))
    if options.weighted:
        facts = facts.hstack(fractions_in(results))
    places = [(results < 0.5).view(np.int8), (results > 0.5).view(np.int8)]
    return kept_matches(sides, names, places, facts, ~verdicts.dropped, options.groups)


def kept_matches(
    sides: Sides,
    names: Names,
    places: list[Array],
    facts: pl.DataFrame,
    kept: Array,
    groups: Groups | None = None,
) -> Matches:
    players = np.stack([member for side in sides for member in side], axis=1)
    seat_places = np.stack(
        [place for side, place in zip(sides, places, strict=True) for _ in side], axis=1
    )
    if not kept.all():
        players, seat_places, facts = players[kept], seat_places[kept], facts.filter(kept)
    if tied := groups == "ties":
        facts = facts.drop("score_a", "score_b", "sets", strict=False)
    leads = np.array([member == 0 or tied for side in sides for member in range(len(side))])
    return Matches.of_sides(names, players, seat_places, leads, facts)


def read_sides(layout: Layout, options: Options, verdicts: Verdicts) -> tuple[Sides, Names]:
    sheet = verdicts.sheet
    if layout.names_in_header:
        columns = [[_present(sheet, column)] for column in layout.named]
    elif len(layout.sides) == 1:
        columns = [members(side) for side in listed(sheet.column(layout.named[0]))]
        if len(columns) == 1 and len(sheet):
            raise NoLayoutError(
                f"{sheet.title(layout.named[0])} lists no players with commas between them."
            )
    else:
        columns = [
            [one for at in side for one in members(sheet.column(at))] for side in layout.sides
        ]
    numbers, names, notes = seat_numbers([one for side in columns for one in side], options)
    if options.groups in ("teams", "ties") and sheet.is_table:
        # Where each side has several columns already, a comma or an ampersand is part of a name.
        is_bare = layout.pair and len(numbers) == 2
        if joins := team_joins(names.shown, fewest=1) or (JOINS if is_bare else None):
            columns = [teams(side, joins) for side in columns]
            numbers, names, notes = seat_numbers([one for side in columns for one in side], options)
    verdicts.notes += notes
    remaining = iter(numbers)
    return [[next(remaining) for _ in side] for side in columns], names


def skip_other_rows(
    layout: Layout, sides: Sides, names: Names, options: Options, verdicts: Verdicts
) -> Array:
    """Skips headings, totals, byes and the like. Returns the rows with two sides or more."""
    present = [reduce(np.maximum, side) >= 0 for side in sides]
    enough: Array = present[0] & present[1] if len(sides) == 2 else np.sum(present, axis=0) >= 2
    leaders = [side[0] for side in sides]
    if options.literal:
        skip_non_results(verdicts, ~enough, np.zeros(len(enough), bool))
    else:
        titles = [verdicts.sheet.headers[side[0]] for side in layout.sides]
        if (suspects := without_sure_names(leaders, names, titles) | ~enough).any():
            skip_non_results(verdicts, suspects, without_players(leaders, names))
        if layout.names_in_header:
            skip_totals(verdicts, layout.named)
        skip_labels(verdicts, leaders, names, layout.used - set(layout.named))
        if not enough.all():
            verdicts.skip(~enough & (np.min([*chain(*sides)], axis=0) == BYE), "a bye")
        skip_sections(verdicts, options)
    _drop_repeats(sides, names, verdicts)
    return enough


def _present(sheet: Sheet, column: int) -> pl.Series:
    """The column's header, on the rows that have something under it."""
    names = pl.Series([player_over(sheet.headers[column]), None])
    return names.gather(np.isnan(sheet.numbers(column)).view(np.uint8))


def _two_teams(sides: Sides, won: list[Array]) -> tuple[Sides, list[Array]]:
    seats = [(seat, first) for side, first in zip(sides, won, strict=True) for seat in side]
    return [
        [np.where(first == wins, seat, np.int32(NOBODY)) for seat, first in seats]
        for wins in (True, False)
    ], [np.full(len(won[0]), place) for place in (0, 1)]


def _drop_repeats(sides: Sides, names: Names, verdicts: Verdicts) -> None:
    """Someone who fills two positions of a team plays once. On two sides, it is no match."""
    for side in sides:
        for earlier, later in combinations(range(len(side)), 2):
            if (twice := side[earlier] == side[later]).any():
                side[later] = np.where(twice, np.int32(NOBODY), side[later])
    if len(sides) > 2:
        # Sorting finds the few rows at fault sooner than comparing every two seats would.
        seats = np.sort(np.stack([seat for side in sides for seat in side], axis=1))
        twice = np.where(seats[:, 1:] == seats[:, :-1], seats[:, 1:], NOBODY).max(axis=1)
        verdicts.skip(twice >= 0, partial(on_both_sides, names, twice))
        return
    for member, rival in product(*sides) if len(sides) == 2 else ():
        if (same := member == rival).any():
            verdicts.skip(same & (member >= 0), partial(on_both_sides, names, member))
