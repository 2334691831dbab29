"""A sheet with a row for each match."""

from functools import partial, reduce
from itertools import combinations

import numpy as np
import polars as pl

from formbook.matches import Array, Matches
from formbook.names import Names
from formbook.reading.cells.lists import listed, members, team_joins, teams
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import NoLayoutError
from formbook.reading.columns.words import words_of
from formbook.reading.options import Options
from formbook.reading.rows.by_field import field_places
from formbook.reading.rows.facts import read_facts
from formbook.reading.rows.non_results import (
    skip_furniture,
    skip_labels,
    skip_totals,
    without_players,
    without_sure_names,
)
from formbook.reading.rows.outcomes import first_side_results
from formbook.reading.rows.players import (
    BYE,
    NOBODY,
    number_players,
    on_both_sides,
    without_figures,
)
from formbook.reading.rows.repeats import skip_mirror_images, skip_placeholders
from formbook.reading.rows.scores import scores_by_match
from formbook.reading.rows.verdicts import Verdicts
from formbook.reading.rows.winners import Sides
from formbook.reading.sheet import Sheet


def read_by_match(layout: Layout, options: Options, verdicts: Verdicts) -> Matches:
    sheet = verdicts.sheet
    sides, names, tied = _read_sides(layout, options, verdicts)
    numbers = [member for side in sides for member in side]
    present = [reduce(np.maximum, side) >= 0 for side in sides]
    enough = present[0] & present[1] if len(sides) == 2 else np.sum(present, axis=0) >= 2
    titles = [sheet.headers[side[0]] for side in layout.sides]
    leaders = [side[0] for side in sides]
    if (suspects := without_sure_names(leaders, names, titles) | ~enough).any():
        skip_furniture(verdicts, suspects, without_players(leaders, names))
    if layout.names_in_header:
        skip_totals(verdicts, layout.named)
    skip_labels(verdicts, leaders, names, layout.used - set(layout.named))
    if not enough.all():
        verdicts.skip(~enough & (np.min(numbers, axis=0) == BYE), "a bye")
    _drop_repeats(sides, names, verdicts)
    if layout.pair:
        results = first_side_results(layout, sides, names, options, verdicts, enough)
        places = [(results < 0.5).view(np.int8), (results > 0.5).view(np.int8)]
    else:
        verdicts.skip(~enough, "fewer than two players")
        places, won = field_places(layout, sides, names, options, verdicts)
        if won and _are_two_teams(won, present, verdicts):
            sides, places = _two_teams(sides, won)
    facts = read_facts(layout, options, verdicts)
    if layout.pair == ("winner", "loser") and "loser" in layout.detected and _wins_alone(sides):
        verdicts.notes.append("The losers are read as a field that tied, and not as a team.")
        tied = True
    elif layout.pair:
        facts = facts.hstack(scores_by_match(sheet, layout, options, results))
    if (
        "score_a" in facts
        and [len(side) for side in layout.scores] == [1, 1]
        and {"winner", "loser", "result"} & layout.roles.keys()
    ):
        lead = (facts["score_a"] - facts["score_b"]).to_numpy()
        verdicts.remark(
            lead * (results - 0.5) < 0, "The winner has the worse score, and still wins"
        )
    if "score_a" in facts and not {"winner", "loser", "result", "draw"} & layout.roles.keys():
        skip_placeholders(results, facts, verdicts)
    if layout.pair and "opponent" in words_of(titles[1]):
        skip_mirror_images(sides, results, facts, verdicts)

    players = np.stack([member for side in sides for member in side], axis=1)
    seat_places = np.stack(
        [place for side, place in zip(sides, places, strict=True) for _ in side], axis=1
    )
    if verdicts.dropped.any():
        kept = ~verdicts.dropped
        players, seat_places, facts = players[kept], seat_places[kept], facts.filter(kept)
    leads = np.array([member == 0 or tied for side in sides for member in range(len(side))])
    return Matches.of_sides(names, players, seat_places, leads, facts)


def _read_sides(layout: Layout, options: Options, verdicts: Verdicts) -> tuple[Sides, Names, bool]:
    """The last says that those who share a cell are tied, and no team."""
    sheet = verdicts.sheet
    if layout.names_in_header:
        columns = [[_present(sheet, column)] for column in layout.named]
    elif len(layout.sides) == 1:
        columns = [[member] for member in listed(sheet.column(layout.named[0]))]
        if len(columns) == 1 and len(sheet):
            raise NoLayoutError(
                f"{sheet.title(layout.named[0])} lists no players with commas between them."
            )
    else:
        columns = [
            [one for at in side for one in members(sheet.column(at))] for side in layout.sides
        ]
    number = partial(number_players, exact=options.exact_names, aliases=options.aliases)
    numbers, names, notes = number([member for side in columns for member in side])
    tied, ranked = False, "ranking" in layout
    # Under the headers that we write ourselves, a cell is always one name.
    ours = not sheet.is_table or [sheet.headers[at] for at in layout.named] == ["a", "b"]
    whole = ours or options.exact_names
    if not whole and (joins := team_joins(names.shown, fewest=1 if ranked else 2)):
        joined = np.append(names.shown.str.contains(f"(?i){joins}").to_numpy(), [False, False])
        shared = sum(np.count_nonzero(joined[seat]) for seat in numbers)
        tied = ranked and bool(2 * shared < sum(np.count_nonzero(seat >= 0) for seat in numbers))
        example = names.shown[int(joined.argmax())]
        columns = [teams(side, joins) for side in columns]
        numbers, names, notes = number([member for side in columns for member in side])
        notes += (
            f'A cell such as "{example}" is read as {"a tie" if tied else "a team of players"}. '
            "Pass --exact-names to keep it as one name.",
        )
    if not whole and (bare := without_figures(names)):
        seats = [member for side in columns for member in side]
        numbers, names, _ = number(seats, aliases={**(options.aliases or {}), **bare})
        notes += (
            "A seed or a rating in brackets is not read as part of a name. "
            "Pass --exact-names to keep it.",
        )
    verdicts.notes += notes
    remaining = iter(numbers)
    return [[next(remaining) for _ in side] for side in columns], names, tied


def _present(sheet: Sheet, column: int) -> pl.Series:
    """The column's header, on the rows that have something under it."""
    names = pl.Series([sheet.headers[column], None])
    return names.gather(np.isnan(sheet.numbers(column)).view(np.uint8))


def _wins_alone(sides: Sides) -> bool:
    """One winner always, and mostly against several, as at a board game."""
    if len(sides[0]) > 1 or len(sides[1]) == 1:
        return False
    losers = np.count_nonzero(np.greater_equal(sides[1], 0), axis=0)
    return bool(2 * np.count_nonzero(losers > 1) > np.count_nonzero(losers))


def _are_two_teams(won: list[Array], present: list[Array], verdicts: Verdicts) -> bool:
    """Nobody wins alone, as in doubles. Elsewhere, several winners have tied."""
    winners = np.sum(won, axis=0)
    shared = (winners > 1) & (winners < np.sum(present, axis=0))
    rated = np.count_nonzero(~verdicts.dropped)
    if (
        2 * np.count_nonzero(shared & ~verdicts.dropped) <= rated
        or (winners == 0)[~verdicts.dropped].any()
    ):
        return False
    verdicts.skip(winners == np.sum(present, axis=0), "everyone won")
    verdicts.notes.append("The winners are read as one team, and the others as another.")
    return True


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
    for one, other in combinations(sides, 2):
        for member in one:
            for rival in other:
                if (same := member == rival).any():
                    verdicts.skip(same & (member >= 0), partial(on_both_sides, names, member))
