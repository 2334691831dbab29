"""A sheet with a row for each match."""

from functools import partial, reduce
from itertools import combinations

import numpy as np
import polars as pl

from formbook.matches import Array, Matches
from formbook.names import Names
from formbook.reading import cells
from formbook.reading.facts import read_facts
from formbook.reading.furniture import skip_furniture, without_players, without_sure_names
from formbook.reading.headers import squashed
from formbook.reading.layout import Layout
from formbook.reading.options import Options
from formbook.reading.outcomes import Sides, first_side_results
from formbook.reading.players import BYE, NOBODY, number_players, on_both_sides
from formbook.reading.scores import scores_by_match
from formbook.reading.sheet import Sheet
from formbook.reading.verdicts import Verdicts


def read_by_match(layout: Layout, options: Options, verdicts: Verdicts) -> Matches:
    sheet = verdicts.sheet
    columns = [
        [member for column in side for member in _members(sheet.column(column))]
        for side in layout.sides
    ]
    numbers, names, joined = number_players(
        [member for side in columns for member in side], exact=options.exact_names
    )
    verdicts.notes += joined
    remaining = iter(numbers)
    sides = [[next(remaining) for _ in side] for side in columns]

    present = [reduce(np.maximum, side) >= 0 for side in sides]
    enough = present[0] & present[1] if len(sides) == 2 else np.sum(present, axis=0) >= 2
    titles = [sheet.headers[side[0]] for side in layout.sides]
    leaders = [side[0] for side in sides]
    if (suspects := without_sure_names(leaders, names, titles) | ~enough).any():
        skip_furniture(verdicts, suspects, without_players(leaders, names))
    if not enough.all():
        verdicts.skip(~enough & (np.min(numbers, axis=0) == BYE), "a bye")
    _drop_repeats(sides, names, verdicts)
    if layout.pair:
        results = first_side_results(layout, sides, names, options, verdicts, enough)
        places = [(results < 0.5).view(np.int8), (results > 0.5).view(np.int8)]
    else:
        verdicts.skip(~enough, "fewer than two players")
        places = _field_places(layout, options, verdicts, present)
    facts = read_facts(layout, options, verdicts)
    if layout.pair:
        facts = facts.hstack(scores_by_match(sheet, layout, options, results))
    if layout.pair and squashed(titles[1]).startswith("opponent"):
        _skip_mirror_images(sides, results, facts, verdicts)

    players = np.stack([member for side in sides for member in side], axis=1)
    seat_places = np.stack(
        [place for side, place in zip(sides, places, strict=True) for _ in side], axis=1
    )
    if verdicts.dropped.any():
        kept = ~verdicts.dropped
        players, seat_places, facts = players[kept], seat_places[kept], facts.filter(kept)
    leads = np.array([member == 0 for side in sides for member in range(len(side))])
    return Matches.of_sides(names, players, seat_places, leads, facts)


def _skip_mirror_images(
    sides: Sides, results: Array, facts: pl.DataFrame, verdicts: Verdicts
) -> None:
    """A log of "player" and "opponent" may hold every match twice, once for each of them."""
    a, b = sides[0][0], sides[1][0]
    rows = pl.DataFrame(
        {"low": np.minimum(a, b), "high": np.maximum(a, b), "turned": a > b}
        | {"result": np.where(a > b, 1 - results, results)}
    ).hstack(facts.select("^date$").get_columns())
    kept = ~verdicts.dropped
    turned, match = pl.col("turned"), [name for name in rows.columns if name != "turned"]
    rows = rows.filter(kept).select(
        paired=(2 * turned.sum() == pl.len()).over(match),
        second=(turned != turned.first()).over(match),
    )
    if rows["paired"].all():
        kept[kept] = rows["second"].to_numpy()
        verdicts.skip(kept, "the same match, as the opponent saw it")


def _members(column: pl.Series) -> list[pl.Series]:
    """A frame may hold a team as a list in one cell."""
    if column.dtype == pl.Array:
        column = column.arr.to_list()
    if column.dtype != pl.List:
        return [column]
    largest = int(column.list.len().fill_null(0).to_numpy().max(initial=1))
    return [column.list.get(member, null_on_oob=True) for member in range(largest)]


def _drop_repeats(sides: Sides, names: Names, verdicts: Verdicts) -> None:
    """Someone who fills two positions of a team plays once. On two sides, it is no match."""
    for side in sides:
        for earlier, later in combinations(range(len(side)), 2):
            if (twice := side[earlier] == side[later]).any():
                side[later] = np.where(twice, np.int32(NOBODY), side[later])
    for one, other in combinations(sides, 2):
        for member in one:
            for rival in other:
                if (same := member == rival).any():
                    verdicts.skip(same & (member >= 0), partial(on_both_sides, names, member))


def _field_places(
    layout: Layout, options: Options, verdicts: Verdicts, present: list[Array]
) -> list[Array]:
    sheet = verdicts.sheet
    role = "place" if "place" in layout else "score"
    columns = layout.roles[role]
    places = [
        cells.standings(
            sheet.column(column), role, lower_wins=options.lower_wins, continental=sheet.continental
        )
        for column in columns
    ]
    verdicts.skip(np.logical_and.reduce(np.isnan(places)), "not played")
    for column, place, there in zip(columns, places, present, strict=True):
        verdicts.reject(
            there & ~(place > cells.FORFEIT),
            partial(_not_a_standing, sheet, column, role),
        )
    return places


def _not_a_standing(sheet: Sheet, column: int, role: str, row: int) -> str:
    return f'{sheet.title(column)} holds "{sheet.cell(row, column)}", which is not a {role}'
