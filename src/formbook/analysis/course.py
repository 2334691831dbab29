"""How near a system's ratings come to the truth, round by round."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from formbook.analysis.seasons import Seasons
from formbook.engine.replay import replay, states_on, worth_compiling
from formbook.engine.roster import Roster
from formbook.matches import Array
from formbook.systems.system import System


@dataclass(frozen=True, eq=False)
class Course:
    """Arrays by round, season and player, in the system's points. The last row is the end."""

    system: System
    strengths: Array
    ratings: Array
    margins: Array

    @classmethod
    def of(
        cls,
        played: Seasons,
        system: System,
        *,
        every_round: bool = True,
        compile: bool | None = None,
    ) -> Self:
        """Row 0 is before any play. Without `every_round` there is only the last row."""
        league = played.league
        if len(played.each) > 1 and system.learns_from_pool():
            # In one replay, each season would learn from the others.
            compile = compile or worth_compiling(system, played.matches) or None
            alone = partial(cls.of, system=system, every_round=every_round, compile=compile)
            apart = [alone(replace(played, each=(season,))) for season in played.each]
            arrays = zip(*((one.strengths, one.ratings, one.margins) for one in apart), strict=True)
            return cls(system, *(np.concatenate(each, axis=1) for each in arrays))
        roster = Roster.opening(system, {}, exact=True)
        replayed = replay(roster, played.matches, history=every_round, compile=compile)
        states = states_on(replayed.roster, None)[None, :, :2]
        rows = np.arange(-1, league.rounds).clip(0) if every_round else [-1]
        if every_round:
            newcomer = np.array([system.for_replay().to_state(system.rating())[:2]])
            # Each player's latest seat by the end of each round, where 0 stands for none yet.
            latest = np.zeros((league.rounds + 1, states.shape[1]), np.int64)
            latest[np.repeat(played.rounds + 1, league.seats), replayed.players] = np.arange(
                1, len(replayed.players) + 1
            )
            known = np.vstack([newcomer, replayed.after[:, :2]])
            states = np.vstack([known[np.maximum.accumulate(latest[:-1])], states])
        states = states.reshape(len(states), len(played.each), league.players, 2)
        truth = np.stack([season.strengths[rows] for season in played.each], axis=1)
        strengths = system.start + played.points_for(system) * truth
        ratings = states[..., 0]
        if getattr(system, "learning", 0):
            # Form lifts everyone for practice, and strengths here are measured from their mean.
            ratings = ratings - ratings.mean(axis=-1, keepdims=True) + system.start
        return cls(system, strengths, ratings, system.margin(states[..., 0], states[..., 1]))

    @cached_property
    def rho(self) -> Array:
        """Spearman's, by round and season. Ratings that are all level score 0."""
        middle = (self.ratings.shape[-1] + 1) / 2
        rated, true = ranks(self.ratings) - middle, ranks(self.strengths) - middle
        spread = np.sqrt((rated * rated).sum(axis=-1) * (true * true).sum(axis=-1))
        rho: Array = (rated * true).sum(axis=-1) / np.where(spread > 0, spread, 1)
        return rho

    @cached_property
    def held(self) -> Array:
        """Whether each 95% band holds the true strength."""
        held: Array = np.abs(self.ratings - self.strengths) <= self.margins
        return held


def ranks(values: Array) -> Array:
    """From 1 for the highest, along the last axis. Equal values share the mean of their ranks."""
    order = np.argsort(-values, axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    count = values.shape[-1]
    positions = np.arange(count)
    begins = np.ones(values.shape, bool)
    begins[..., 1:] = ordered[..., 1:] != ordered[..., :-1]
    first = np.maximum.accumulate(np.where(begins, positions, 0), axis=-1)
    ends = np.where(np.roll(begins, -1, axis=-1), positions, count)
    last = np.minimum.accumulate(ends[..., ::-1], axis=-1)[..., ::-1]
    ranked = np.empty(values.shape)
    np.put_along_axis(ranked, order, (first + last) / 2 + 1, axis=-1)
    return ranked
