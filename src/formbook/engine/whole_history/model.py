"""Matches and settings to the terms of the loss."""

from dataclasses import dataclass, replace
from functools import partial
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from formbook.engine.whole_history.covariates import AdjustedDuels, scaled_covariates
from formbook.engine.whole_history.fields import Fields
from formbook.engine.whole_history.record import DuelKinds, first_side_results, half_points, tally
from formbook.engine.whole_history.settings import Settings
from formbook.engine.whole_history.sparse import Sparse, near_together
from formbook.engine.whole_history.terms import Drift, Duels, Pins, Term
from formbook.engine.whole_history.timeline import Timeline
from formbook.matches import Array, Matches

# With no prior at all, the level of the ratings and an unbeaten player's lead have no bound.
_LEAST_PRIOR = 1e-6
# The prior on the first side's advantage, as imaginary wins and losses between equals.
_ADVANTAGE_PRIOR = 1.0
# A pin is this many times stiffer than all the results together.
_PIN = 1e8
_SAMPLE, _MOSTLY_DISTINCT = 4096, 0.9


class _Rows(NamedTuple):
    """Some of the rows of `Duels`."""

    matrix: csr_array
    counts: Array
    wins: Array
    # The sum of result · (1 − result), which is a quarter for each draw.
    evenness: Array
    # Each two-sided match's row, where that is known.
    kinds: Array | None = None
    merged: DuelKinds | None = None


@dataclass(frozen=True, eq=False)
class Model:
    """The unknowns are the knots' strengths, then any advantage, then the covariates' effects."""

    timeline: Timeline
    has_advantage: bool
    # The first `played` rows are results, and then comes each player's prior, in order.
    duels: Duels
    played: int
    fields: Fields | None
    drift: Drift | None
    # As in `_Rows`, for those that were played.
    evenness: Array
    # The amount of each covariate whose effect is the unknown.
    units: Array
    # Each player's wins, draws, losses and last day.
    tally: Array
    pins: Pins | None = None

    @classmethod
    def of(cls, matches: Matches, settings: Settings) -> Self:
        timeline = Timeline.of(matches, drifting=settings.drift > 0)
        has_advantage = matches.has_advantage and not settings.neutral
        if matches.all_duels:
            played, fields = _single_combat(matches, timeline, has_advantage), None
        else:
            played, fields = _any_shape(matches, timeline, has_advantage)
        values, units = scaled_covariates(matches)
        imagined, wins = _prior(timeline, settings.prior, has_advantage, len(units))
        size = imagined.shape[1]
        widened = _matrix(played.matrix.data, played.matrix.indices, played.matrix.indptr, size)
        matrix = Sparse(vstack([widened, imagined], format="csr"))
        if len(units):
            assert played.kinds is not None
            weights = matches.fact("weight")
            values *= steepness(matches, matches.fact("length"))
            duels: Duels = AdjustedDuels(
                matrix,
                np.append(weights, 2 * wins),
                np.append(weights * first_side_results(matches), wins),
                np.append(played.kinds, len(played.counts) + np.arange(len(wins))),
                np.pad(values, ((0, 0), (0, len(wins)))),
            )
        else:
            duels = Duels(matrix, np.append(played.counts, 2 * wins), np.append(played.wins, wins))
        drift = None
        if len(timeline) > len(timeline.names):
            variances = np.diff(timeline.days, append=0) * settings.daily_variance
            variances[timeline.lasts] = np.inf
            springs = np.append(variances[:-1], np.full(size - len(timeline), np.inf))
            drift = Drift(np.reciprocal(springs, out=springs))
        rows, tallied = len(played.counts), tally(matches, timeline, played.merged)
        return cls(
            timeline, has_advantage, duels, rows, fields, drift, played.evenness, units, tallied
        )

    def pinned(self, knots: Array, strengths: Array) -> Self:
        """With these knots held at these strengths."""
        matrix = _matrix(np.ones(len(knots)), knots, np.arange(len(knots) + 1), self.size)
        played = self.duels.counts.sum() + (self.fields.stages.sum() if self.fields else 0)
        return replace(self, pins=Pins(Sparse(matrix), strengths, _PIN * played))

    @property
    def size(self) -> int:
        return len(self.timeline) + self.has_advantage + len(self.units)

    @property
    def terms(self) -> list[Term]:
        """Those of the results and the prior. The duels come first."""
        return [term for term in (self.duels, self.fields, self.pins) if term]

    @property
    def shares(self) -> Array:
        """Each unknown's weight in the average of the players' latest ratings."""
        shares = np.zeros(self.size)
        shares[self.timeline.lasts] = 1 / len(self.timeline.names)
        return shares


def steepness(matches: Matches, length: Any) -> Any:
    """How much faster than Elo's the odds lengthen: by FIBS's rule, where matches have lengths."""
    return np.sqrt(length, dtype=float) / 5 if "length" in matches.facts else 1.0


def _prior(
    timeline: Timeline, prior: float, has_advantage: bool, effects: int
) -> tuple[csr_array, Array]:
    """Each player's first knot wins and loses alike against a strength of 0: rows, and wins."""
    prior, size = max(prior, _LEAST_PRIOR), len(timeline) + has_advantage + effects
    others = [_ADVANTAGE_PRIOR] * has_advantage + [min(prior, _ADVANTAGE_PRIOR)] * effects
    wins = np.append(np.full(len(timeline.names), prior), others)
    held = np.append(timeline.firsts, np.arange(len(timeline), size))
    return _matrix(np.ones(len(wins)), held, np.arange(len(wins) + 1), size), wins


def _single_combat(matches: Matches, timeline: Timeline, has_advantage: bool) -> _Rows:
    """One against one throughout, which needs far less work than `_any_shape`."""
    size = len(timeline)
    # What makes one duel like another, and the number of values that each part can take.
    parts = {"a": (timeline.knots[::2], size), "b": (timeline.knots[1::2], size)}
    for name in ("length", "advantage"):
        if name in matches.facts:
            parts[name] = (matches.fact(name), int(matches.fact(name).max()) + 1)
    given, shape = zip(*parts.values(), strict=True)
    if matches.covariates or {"weight", "fraction"} & set(matches.facts.columns):
        columns, kinds = _kinds(given, shape)
        totals = _totals(kinds, first_side_results(matches), matches.fact("weight"))
        duels = None
    else:
        halves = half_points(matches.places[::2], matches.places[1::2])
        merged, counts = _merged((*given, halves), (*shape, 3))
        columns, halves, kinds = merged[:-1], merged[-1], None
        totals = counts, counts * halves / 2, counts * (halves == 1) / 4
        duels = columns[0], columns[1], halves, counts.astype(np.int64)
    rows = dict(zip(parts, columns, strict=True))

    slopes = np.ones(len(rows["a"])) * steepness(matches, rows.get("length"))
    signed, knots = np.column_stack([slopes, -slopes]), np.column_stack([rows["a"], rows["b"]])
    matrix = _matrix(signed.ravel(), knots.ravel(), np.arange(0, knots.size + 1, 2), size)
    if has_advantage:
        matrix = _with_advantage(matrix, slopes * rows["advantage"])
    return _Rows(matrix, *totals, kinds, duels)


def _totals(kinds: Array, results: Array, weights: Array) -> tuple[Array, Array, Array]:
    """The counts, wins and evenness of `_Rows`."""
    wins = weights * results
    summed = partial(np.bincount, kinds)
    return summed(weights), summed(wins), summed(wins * (1 - results))


def _kinds(columns: tuple[Array, ...], shape: tuple[int, ...]) -> tuple[tuple[Array, ...], Array]:
    """The different kinds of duel, and which each match is."""
    if prod(shape) >= 2**63:
        return columns, np.arange(len(columns[0]))
    cells = _cells(columns, shape)
    if prod(shape) < 6 * len(cells):
        met = np.bincount(cells) > 0
        distinct, kinds = np.flatnonzero(met), (met.cumsum() - 1).take(cells)
    else:
        distinct, kinds = np.unique(cells, return_inverse=True)
    return np.unravel_index(distinct, shape), kinds


def _merged(columns: tuple[Array, ...], shape: tuple[int, ...]) -> tuple[tuple[Array, ...], Array]:
    """Where players meet again and again, each kind of duel needs only one row, and its count."""
    count = len(columns[0])
    if prod(shape) < 6 * count:
        counts = np.bincount(_cells(columns, shape))
        cells = np.flatnonzero(counts)
        return np.unravel_index(cells, shape), counts[cells].astype(float)
    if prod(shape) < 2**63:
        sample = _cells(tuple(column[:_SAMPLE] for column in columns), shape)
        if len(np.unique(sample)) < _MOSTLY_DISTINCT * len(sample):
            cells, counts = np.unique(_cells(columns, shape), return_counts=True)
            return np.unravel_index(cells, shape), counts.astype(float)
    return near_together(columns, shape[0]), np.ones(count)


def _cells(columns: tuple[Array, ...], shape: tuple[int, ...]) -> Array:
    cells: Array = columns[0].astype(np.int32 if prod(shape) < 2**31 else np.int64)
    for column, values in zip(columns[1:], shape[1:], strict=True):
        cells *= values
        cells += column
    return cells


def _any_shape(
    matches: Matches, timeline: Timeline, has_advantage: bool
) -> tuple[_Rows, Fields | None]:
    """A side is its members' mean, each weighted by their share of the play."""
    leads = np.flatnonzero(matches.leads)
    bounds = np.append(leads, len(matches.players))
    firsts = leads.searchsorted(matches.starts)
    sizes, firsts = np.diff(firsts), firsts[:-1]
    match = np.repeat(np.arange(len(matches)), sizes)
    slopes = np.ones(len(matches)) * steepness(matches, matches.fact("length"))
    scales = slopes[match] / np.add.reduceat(matches.weights, leads)
    shares = matches.weights * np.repeat(scales, np.diff(bounds))
    sides = _matrix(shares, timeline.knots, bounds, len(timeline))
    if has_advantage:
        edges = np.zeros(len(leads))
        edges[firsts] = slopes * matches.fact("advantage")
        sides = _with_advantage(sides, edges)

    places, a = matches.places[leads], firsts[sizes == 2]
    weights, kinds = matches.fact("weight"), np.arange(len(a))
    totals = _totals(kinds, first_side_results(matches)[sizes == 2], weights[sizes == 2])
    duels = _Rows(sides[a] - sides[a + 1], *totals, kinds)
    if not len(ranked := np.flatnonzero(sizes[match] > 2)):
        return duels, None
    return duels, Fields.of(sides[ranked], match[ranked], places[ranked], weights[match[ranked]])


def _matrix(values: Array, columns: Array, starts: Array, width: int) -> csr_array:
    parts = (values, np.asarray(columns, np.int32), np.asarray(starts, np.int32))
    return csr_array(parts, shape=(len(starts) - 1, width))


def _with_advantage(matrix: csr_array, column: Array) -> csr_array:
    return hstack([matrix, csr_array(column[:, None])], format="csr")
