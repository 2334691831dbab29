"""The settings that come nearest to an old table, and how near that is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from math import log
from typing import Literal

import numpy as np
import polars as pl

from formbook.analysis.reproducing.old_table import OldTable
from formbook.analysis.reproducing.plans import FIRST_K, Plan, plans_for
from formbook.analysis.reproducing.search import Candidate, Opening, Search
from formbook.errors import InputError
from formbook.matches import Matches
from formbook.systems.elo import Elo
from formbook.systems.fibs import Fibs
from formbook.systems.system import System
from formbook.wording import listing, plural

Fit = Literal["exact", "partial", "close", "none"]

# The usual miss of a close fit, as a share of the ratings' spread. Wrong systems miss by more.
_CLOSE = 0.03
# With fewer players than this, other settings would match as well.
_FEWEST_TO_BE_SURE = 6
_MOST_ENDS_TRIED = 3
_MOST_NAMED = 8


@dataclass(frozen=True, eq=False, repr=False)
class Reproduction:
    """What `formbook.reproduce` found.

    `table` has a row for each player compared, with any who don't match first: `player`,
    `listed` (the old table's spelling), `old`, `new`, `miss` and `matches`.
    """

    system: System
    # All players match; a good many do; few do, but all are near; or nothing fits.
    fit: Fit
    table: pl.DataFrame
    # The old table's names that are not in the results.
    absent: tuple[str, ...]
    # How many of the last matches the old table had not yet counted.
    later: int
    # What else a reader should know, in sentences.
    notes: tuple[str, ...]

    @property
    def matched(self) -> int:
        return int(self.table["matches"].sum())

    @property
    def compared(self) -> int:
        return len(self.table)

    @property
    def verdict(self) -> str:
        count = f"{self.matched:,} of {self.compared:,}"
        misses = self.table["miss"].abs().to_numpy()
        usual, worst = (f"{float(f'{each:.2g}'):g}" for each in (np.median(misses), misses.max()))
        off = f"Half are within {usual} of the table, and the furthest is {worst} away."
        if self.fit == "exact":
            return f"These settings match {count}."
        if self.fit == "partial":
            others = self.table.filter(~pl.col("matches"))["player"].to_list()
            return f"These settings match only {count}. The others: {listing(others, _MOST_NAMED)}."
        if self.fit == "close":
            return f"No settings give this table exactly. The nearest match {count}. {off}"
        return (
            f"No settings fit this table. The nearest, {self.system.label()}, match {count}. {off}"
        )

    def __repr__(self) -> str:
        return f"<Reproduction: {self.system!r}. {self.verdict}>"


def reproduce(
    matches: Matches,
    table: OldTable,
    system: System | None = None,
    keep: Iterable[str] = (),
    opening: Opening | None = None,
) -> Reproduction:
    """With a `system`, only its kind is tried, holding what is changed in it or named in `keep`."""
    plans = plans_for(matches, table)
    if system is not None:
        plans = _held_to(plans, system, keep)
    whole = Search(matches, table, opening)
    best = whole.best(plans)
    tried: set[int | None] = {None}
    plain = [(each(), 0) for each in (Elo, Fibs) if not matches.has_partial_play]
    while not best.agrees.all() and len(tried) <= _MOST_ENDS_TRIED:
        # Settings that were fitted to the wrong matches may show the end less well than plain ones.
        ends = (whole.earlier_end(*each) for each in [(best.system, best.caution), *plain])
        if not (count := next((end for end in ends if end not in tried), None)):
            break
        tried.add(count)
        older = Search(matches.take(np.arange(count)), table, opening).best(plans)
        older = replace(older, cost=older.cost + 2 * log(len(matches)))
        best = min(best, older, key=lambda candidate: candidate.cost)
    return _described(best, matches, table)


def _held_to(plans: list[Plan], system: System, keep: Iterable[str]) -> list[Plan]:
    kind = type(system)
    names = [*system.changed(), *(kind.parameter_named(name).name for name in keep)]
    held = {name: getattr(system, name) for name in names}
    own = [plan for plan in plans if plan.kind is kind]
    if not own:
        titles = listing(list(dict.fromkeys(plan.kind.title for plan in plans)))
        raise InputError(f"{kind.title} is not searched. The systems that are: {titles}.")
    if "boost" in held:
        own = [
            replace(plan, free={n: v for n, v in plan.free.items() if n != FIRST_K}) for plan in own
        ]
    return [
        replace(plan.holding(**held), counted=plan.counted * (plan.counted not in held))
        for plan in own
    ]


def _described(best: Candidate, matches: Matches, table: OldTable) -> Reproduction:
    misses = best.ratings - table.ratings
    rows = pl.DataFrame(
        {
            "player": table.names,
            "listed": table.listed,
            "old": table.ratings,
            "new": best.ratings,
            "miss": misses,
            "matches": best.agrees,
        }
    ).sort(pl.when("matches").then(0).otherwise(pl.col("miss").abs()), "old", descending=True)
    fit = _grade(best, table)
    notes = [*_about_names(table)]
    if fit != "none":
        notes += _about_the_fit(best, matches, table)
    if fit != "exact":
        notes.append(_likely_causes(fit, best, matches, table))
    later = len(matches) - best.count
    return Reproduction(best.system, fit, rows, tuple(table.absent), later, tuple(notes))


def _grade(best: Candidate, table: OldTable) -> Fit:
    misses = np.abs(best.ratings - table.ratings)
    if best.agrees.all():
        return "exact"
    # Where all are a little off, many match by chance, and about as many just miss.
    just_missed = (misses[~best.agrees] <= 3 * table.tolerance).sum()
    beyond_chance = best.agrees.sum() - 2 * just_missed - len(best.system.changed())
    if beyond_chance >= max(2, len(table) / 4):
        return "partial"
    is_close = np.median(misses) <= _CLOSE * table.spread and len(table) >= _FEWEST_TO_BE_SURE
    return "close" if is_close else "none"


def _about_names(table: OldTable) -> Iterable[str]:
    differs = table.listed != table.names
    pairs = zip(table.listed.filter(differs), table.names.filter(differs), strict=True)
    if taken := [f'"{old}" for "{own}"' for old, own in pairs if old.casefold() != own.casefold()]:
        yield f"Names in the table were taken as: {listing(taken, _MOST_NAMED)}."
    if table.absent:
        yield f"Not found in the results, so not compared: {listing(table.absent, _MOST_NAMED)}."


def _about_the_fit(best: Candidate, matches: Matches, table: OldTable) -> Iterable[str]:
    if later := len(matches) - best.count:
        day: date | None = matches.facts["date"][best.count - 1] if matches.span else None
        yield (
            f"The table is older than the last {plural(later, 'match')}, so it was compared with "
            f"the ratings before {'those' if later > 1 else 'that'}{f', on {day}' if day else ''}."
        )
    if best.caution:
        yield (
            f"The table shows each rating less {best.caution} deviations. Formbook shows the "
            "rating itself, with its ± beside it, so its figures will be higher."
        )
    if best.is_cut:
        yield "The table rounds down. Formbook rounds to the nearest, so some will show one more."
    if len(table) < _FEWEST_TO_BE_SURE:
        yield f"With only {len(table)} players, other settings may match as well."


def _likely_causes(fit: Fit, best: Candidate, matches: Matches, table: OldTable) -> str:
    rated = matches.take(np.arange(best.count))
    lengths = np.repeat(rated.fact("length"), rated.sizes)
    counted = [np.bincount(rated.players, each, len(matches.names)) for each in (lengths, None)]
    differs = min((each[table.players] != table.experience for each in counted), key=np.sum)
    if table.experience.any() and differs.any():
        names = listing(table.names.filter(differs).to_list(), _MOST_NAMED)
        return (
            f"The table's experience is not that of the results for {names}. "
            "So the two don't cover the same matches."
        )
    if fit == "partial":
        return "Perhaps a result of theirs is missing or differs, or a rating was set by hand."
    if fit == "close":
        return (
            "Perhaps the old program rounded after each match, or took a day's matches in another "
            "order, or a result differs."
        )
    return (
        "Perhaps results are missing, or players began with ratings of their own, "
        "or the formula is not one of Formbook's."
    )
