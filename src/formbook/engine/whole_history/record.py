"""Who won what: the tallies for the table, and where the results alone can't place a player."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from formbook.engine.loop import DRAWS, LAST_DAY, LOSSES, TALLY_CELLS, UNDATED, WINS, outcome_of
from formbook.engine.whole_history.fields import Fields
from formbook.engine.whole_history.timeline import Timeline, days_of
from formbook.matches import Array, Matches
from formbook.wording import listing, plural

_MOST_NAMED = 3
_FLATTEST = 0.5

# By kind of duel: both sides' knots, the first side's half points, and how often it was played.
DuelKinds = tuple[Array, Array, Array, Array]


def half_points(own: Array, other: Array) -> Array:
    """From two sides' places: 0 for a loss, 1 for a draw and 2 for a win."""
    # NumPy compares contiguous arrays many at a time, which more than pays for the copies.
    own, other = np.ascontiguousarray(own), np.ascontiguousarray(other)
    halves: Array = np.add(own < other, own <= other, dtype=np.int8)
    return halves


def first_side_results(matches: Matches) -> Array:
    """From 0 to 1. In a ranked field it means nothing."""
    first, last = matches.places[matches.starts[:-1]], matches.places[matches.starts[1:] - 1]
    results = pl.Series(half_points(first, last) / 2)
    return matches.facts.get_column("fraction", default=results).fill_null(results).to_numpy()


def counts_of(matches: Matches) -> Array | None:
    """By seat, the weights, if they are all whole numbers and so are counts of matches."""
    if "weight" not in matches.facts or ((weights := matches.fact("weight")) % 1).any():
        return None
    return np.repeat(weights.astype(np.int64), matches.sizes)


def tally(matches: Matches, timeline: Timeline, duels: DuelKinds | None = None) -> Array:
    """As a replay keeps it. `duels`, if the matches have been merged to those, are quicker."""
    places, players, count = matches.places, timeline.seated, len(timeline.names)
    counts = counts_of(matches)
    seats: list[tuple[Array, Array, Array | None]]
    if duels:
        a, b, halves, played = duels
        seats = [
            (timeline.players[a], halves, played),
            (timeline.players[b], WINS - halves, played),
        ]
    elif matches.all_duels:
        halves = half_points(places[::2], places[1::2])
        each = None if counts is None else counts[::2]
        seats = [(players[::2], halves, each), (players[1::2], WINS - halves, each)]
    else:
        seats = [(players, outcome_of(places, *_extremes(matches)), counts)]
    cells = np.zeros(count * TALLY_CELLS, np.int64)
    for own, outcomes, times in seats:
        np.add.at(cells, own * TALLY_CELLS + outcomes, np.int64(1) if times is None else times)
    last_days = np.full(count, UNDATED, np.int32)
    if matches.span:
        days = days_of(matches)
        np.maximum.at(last_days, players, np.repeat(days - days[0], matches.sizes))
    cells[LAST_DAY::TALLY_CELLS] = last_days
    return cells.reshape(count, TALLY_CELLS)


def log_odds(timeline: Timeline, fields: Fields | None, tallied: Array, prior: float) -> Array:
    """Each player's strength, if all their opponents were average: where a fit starts."""
    losses, wins = (tallied[:, cell] + tallied[:, DRAWS] / 2 for cell in (LOSSES, WINS))
    if fields:
        losses, wins = map(timeline.by_player, fields.shares())
    odds = np.log((wins + max(prior, 1)) / (losses + max(prior, 1)))
    # Opponents of all strengths flatten a record, by MacKay's rule for the logistic curve.
    unflattened: Array = odds / np.sqrt(max(1 - np.pi / 8 * odds.var(), _FLATTEST))
    return unflattened


def experience(matches: Matches, timeline: Timeline, tallied: Array) -> Array:
    if "length" not in matches.facts:
        played: Array = tallied[:, LOSSES] + tallied[:, DRAWS] + tallied[:, WINS]
        return played
    lengths, counts = np.repeat(matches.fact("length"), matches.sizes), counts_of(matches)
    return np.bincount(timeline.seated, lengths if counts is None else lengths * counts)


def gaps_in(matches: Matches, timeline: Timeline, anchored: Array) -> list[str]:
    """Sentences on the ratings that only the prior keeps finite or comparable.

    Groups that each have one of the `anchored` players are on one scale.
    """
    players, names = timeline.seated, timeline.names.shown
    if "fraction" in matches.facts:
        # Each side took something from such a match, as from a draw.
        shared = np.repeat(matches.facts["fraction"].is_not_null().to_numpy(), matches.sizes)
        matches = replace(matches, places=np.where(shared, 0, matches.places))
    best, worst = _extremes(matches)
    drawn = best == worst
    notes = []
    for place, what in ((best, "never lost"), (worst, "only ever lost")):
        spoiled = np.bincount(players[(matches.places != place) | drawn], minlength=len(names))
        if not spoiled.all():
            notes.append(f"{_have(names.filter(spoiled == 0))} {what}.")

    beaten = _beaten(matches, players, len(names))
    count, groups = connected_components(beaten, connection="weak")
    if notes:
        notes.append("Only the prior keeps such a rating finite.")
    elif connected_components(beaten, connection="strong")[0] > count:
        notes.append(
            "Some players have never lost to the rest. Only the prior keeps their lead finite."
        )
    notes = [" ".join(notes)] if notes else []
    if count > max(1, len(np.unique(groups[anchored]))):
        apart = names.filter(groups != np.bincount(groups).argmax())
        notes.append(
            f"The players form {plural(count, 'group')} that never met, so ratings compare only "
            f"within a group. {_have(apart)} no link to the largest."
        )
    return notes


def _extremes(matches: Matches) -> tuple[Array, Array]:
    """By seat, the best and the worst place in its match."""
    best, worst = (
        np.repeat(extreme.reduceat(matches.places, matches.starts[:-1]), matches.sizes)
        for extreme in (np.minimum, np.maximum)
    )
    return best, worst


def _beaten(matches: Matches, players: Array, count: int) -> coo_array:
    """An edge from each player to the next in the finishing order, and back if they were level."""
    match = np.repeat(np.arange(len(matches)), matches.sizes)
    order = np.lexsort((matches.places, match))
    players, places = players[order], matches.places[order]
    linked = np.flatnonzero(match[1:] == match[:-1])
    level = linked[places[linked] == places[linked + 1]]
    ends = players[np.append(linked, level + 1)], players[np.append(linked + 1, level)]
    return coo_array((np.ones(len(ends[0]), bool), ends), (count, count))


def _have(names: pl.Series) -> str:
    return f"{listing(names.sort(), _MOST_NAMED)} {'has' if len(names) == 1 else 'have'}"
