"""The one rule for repeats: which earlier match, if any, a new result may be a second report of.

That is a match of the same game between the same teams, within two days either way, which counts
or waits. Each earlier match answers for one new result.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from operator import eq
from typing import Any, TypeVar

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.site.clubs.models import Game
from formbook.site.ledger import queries
from formbook.site.ledger.models import NEEDS_OFFICER, Change, Revision, State
from formbook.site.ledger.results import Result
from formbook.site.ledger.scores import Score
from formbook.site.standings.log import date_of, day_number
from formbook.site.standings.standings import Standings

Earlier = TypeVar("Earlier")

_DAYS = 2
# The nearest day is the likeliest.
NEAR_DAYS = sorted(range(-_DAYS, _DAYS + 1), key=abs)


@dataclass(frozen=True)
class Twin:
    match: Revision
    # The new result has the same outcome. Otherwise the two reports contradict each other.
    agrees: bool
    # The same phone or address sent it, and it still waits.
    is_own: bool
    # The new result says what the match did before it was corrected, so it must change nothing.
    is_corrected: bool

    def has_all_of(self, result: Result[Any]) -> bool:
        """Whether it counts already, and would gain nothing from this second report."""
        own = self.match.result
        return self.is_corrected or (
            self.agrees and self.match.state == State.COUNTED and own.completed_by(result) == own
        )


def is_same(new: Result[Any], old: Result[Any]) -> bool:
    """Whether two results have one outcome, and scores, or else lengths, that agree."""
    if new.outcome != old.outcome:
        return False
    if not (new.score and old.score):
        return new.length == old.length or new.length_assumed or old.length_assumed
    # Lengths are not compared here: a typed 7-3 is taken to be to 7, and a form's may say 5.
    shorter, longer = sorted((new.listed_like(old).score, old.score), key=len)
    return shorter == longer or (len(longer) > 1 and shorter in _summaries(longer))


def _summaries(sets: Score) -> tuple[Score, Score]:
    """Return the two ways to give sets as one score: the points in all, and the sets won."""
    by_side = list(zip(*sets, strict=True))
    best = [max(points) for points in sets]
    won = (sum(map(eq, points, best)) for points in by_side)
    return (tuple(map(sum, by_side)),), (tuple(won),)


def _is_identical(new: Result[Any], old: Result[Any]) -> bool:
    return (new.length, bool(new.score)) == (old.length, bool(old.score)) and is_same(new, old)


def pair_up(
    new: Sequence[Result[Any]],
    earlier: Iterable[tuple[Result[Any], Earlier]],
    may_contradict: Callable[[Earlier], bool] = lambda _: False,
) -> dict[int, Earlier]:
    """Map the position of each new result that may repeat an earlier one to that one's label.

    The best fits are paired first, so that a loose one can't take their partner. A label may
    stand for several versions of one match.
    """
    # Results that are alike queue together, so a day of thousands takes no longer for each.
    queues: dict[object, dict[Result[Any], deque[Earlier]]] = defaultdict(dict)
    for result, label in earlier:
        queues[result.teams, result.date.toordinal()].setdefault(result, deque()).append(label)
    paired: dict[int, Earlier] = {}
    taken: set[Earlier] = set()

    def pair(fits: Callable[[Result[Any], Result[Any]], bool], gap: int) -> None:
        for position, result in enumerate(new):
            if position in paired:
                continue
            for old, labels in queues.get(
                (result.teams, result.date.toordinal() + gap), {}
            ).items():
                while labels and labels[0] in taken:
                    labels.popleft()
                if labels and fits(result, old):
                    paired[position] = labels.popleft()
                    taken.add(paired[position])
                    break

    for gap in NEAR_DAYS:
        pair(_is_identical, gap)
        pair(is_same, gap)
    for versions in queues.values():
        versions.update(
            {old: deque(filter(may_contradict, each)) for old, each in versions.items()}
        )
    for gap in NEAR_DAYS:
        pair(lambda result, old: result.outcome != old.outcome, gap)
    return paired


def signatures(sizes: Array, players: Array) -> Array:
    """Return a number for each match, which is the same for any two with the same players."""
    if not len(sizes):
        return np.empty(0, np.int64)
    # Mixing the ids first keeps 1 and 4 from looking like 2 and 3.
    mixed = players.astype(np.int64) * 0x1E3779B97F4A7C15
    mixed ^= mixed >> 29
    return np.add.reduceat(mixed * 0x3F58476D1CE4E5B9, sizes.cumsum(dtype=np.int64) - sizes)


def is_near(days: Array, marks: Array, other_days: Array, other_marks: Array) -> Array:
    """Mark the matches whose signature one of the others has within two days."""
    # Polars looks values up by hash, where NumPy would sort them.
    shifted = pl.Series(np.add.outer(marks + days, NEAR_DAYS).ravel())
    found = shifted.is_in(pl.Series(other_marks + other_days).implode())
    return np.asarray(found.to_numpy().reshape(-1, len(NEAR_DAYS)).any(axis=1))


class DuplicateFinder:
    """A finder of the matches in a game that one sender's results may repeat."""

    def __init__(self, game: Game, standings: Standings, sender: Change) -> None:
        self._game, self._standings, self._sender = game, standings, sender

    def candidates(self, results: Sequence[Result[Any]]) -> set[int]:
        """Return the ids of the matches that have the players of one of these, on a near day."""
        # A name stands for a newcomer, who has no earlier match.
        seats = [who if isinstance(who, int) else -1 for each in results for who in each.players]
        marks = signatures(np.array([len(each.players) for each in results]), np.array(seats))
        return self.near(np.array([day_number(each.date) for each in results]), marks)[1]

    def near(self, days: Array, marks: Array) -> tuple[Array, set[int]]:
        """Return a quick mask of the results that may have twins, and those twins' ids."""
        if not len(days):
            return np.zeros(0, bool), set()
        # A date that has not been checked yet may be at either end of the calendar.
        first = max(days.min() - _DAYS, day_number(date.min))
        last = min(days.max() + _DAYS, day_number(date.max))
        log = self._standings.log
        rows = np.arange(*log.matches["day"].searchsorted(np.array([first, last + 1], np.int32)))
        others = self._outside_the_log(date_of(first), date_of(last))
        players = [player for result in others.values() for player in result.players]
        ids, old_days, sizes, seats = (
            np.concatenate([in_log, np.array(outside, np.int32)])
            for in_log, outside in (
                (log.matches["id"][rows], list(others)),
                (log.matches["day"][rows], [day_number(each.date) for each in others.values()]),
                (log.matches["size"][rows], [len(each.players) for each in others.values()]),
                (log.seats["player"][log.seats_in(rows)[0]], players),
            )
        )
        if not len(ids):
            return np.zeros(len(days), bool), set()
        old = old_days, signatures(sizes, seats)
        return is_near(days, marks, *old), set(ids[is_near(*old, days, marks)].tolist())

    def _outside_the_log(self, first: date, last: date) -> dict[int, Result]:
        waiting = Revision.objects.filter(
            NEEDS_OFFICER,
            state=State.WAITING,
            game=self._game,
            # Another club's officers must decide on what waits there.
            club=self._sender.club_id,
            date__range=(first, last),
        )
        unrated = self._standings.unrated.values()
        return {each.match: each.result for each in waiting.current()} | {
            each.id: each.result for each in unrated if first <= each.result.date <= last
        }

    def among(
        self,
        matches: Collection[int],
        results: Sequence[Result[Any]],
        former_versions: Sequence[tuple[Result, int]] = (),
        *,
        is_shared: bool = False,
    ) -> list[Twin | None]:
        """Return each result's twin among these matches, or among how some matches once stood.

        `is_shared` says that both players may be using one address.
        """
        current = queries.current_revisions({*matches, *(match for _, match in former_versions)})
        reports = queries.reports_of(current)
        own = {
            match
            for match in matches
            if not is_shared
            and any(_same_device(self._sender, each.change) for each in reports[match])
        }
        # Whoever has seen their own report counted, and sends another, has played again.
        open_to = [
            each for each in matches if each not in own or current[each].state == State.WAITING
        ]
        open_to.sort(key=lambda match: (current[match].state == State.WAITING, match))

        sent = [
            (each.result, match)
            for match in open_to
            for each in reports[match]
            if _same_person(self._sender, each.change)
        ]
        someone_elses = set(open_to) - {match for _, match in sent}
        versions = [(current[match].result, match) for match in open_to]
        # A list that is sent again still has its lines as they were before any correction.
        versions += [*former_versions, *(sent if self._sender.job else ())]
        outcomes = {(result.outcome, match) for result, match in versions}

        def twin(result: Result[Any], match: int) -> Twin:
            now = current[match]
            agrees = (result.outcome, match) in outcomes
            is_corrected = agrees and not is_same(result, now.result)
            return Twin(now, agrees, match in own, is_corrected)

        results = [result.in_order() for result in results]
        paired = pair_up(results, versions, someone_elses.__contains__)
        return [
            twin(result, paired[position]) if position in paired else None
            for position, result in enumerate(results)
        ]


def _same_device(one: Change, other: Change) -> bool:
    """Whether two single reports came from one phone or address. A batch is neither's."""
    return bool(one.device) and one.device == other.device and not (one.job or other.job)


def _same_person(one: Change, other: Change) -> bool:
    return _person(one) is not None and _person(one) == _person(other)


def _person(change: Change) -> object:
    """Return who made a change, or None for someone whose browser keeps no cookie."""
    if change.user_id or change.token_id:
        return change.user_id, change.token_id
    return change.device or ("the command line" if change.job else None)
