"""Forecasts of many coming matches at once, from a roster that they don't change."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from inspect import getattr_static
from typing import Any, Self

import numpy as np
import polars as pl

from formbook.engine import runner
from formbook.engine.foreign import is_ours
from formbook.engine.loop import Forecasts, Occasions, forecast_matches
from formbook.engine.replay import batches_of, blank_lineup, occasions_of, states_on
from formbook.engine.roster import EPOCH, Roster
from formbook.engine.surroundings import contexts_in
from formbook.engine.table import listed
from formbook.errors import InputError
from formbook.matches import Array, Matches, constant
from formbook.names import numbered_among
from formbook.systems.arithmetic import Arithmetic
from formbook.systems.system import System, draw_chance

# What plain Python takes, roughly.
_SECONDS_A_SEAT = 2.5e-6
_SLOWER_WITH_A_POOL = 4


@dataclass(frozen=True, eq=False)
class Forecast:
    """Two-sided matches, with the first side's chances in each."""

    # It has any newcomers too, and the matches' players are numbered as in it.
    roster: Roster
    matches: Matches
    win: Array
    draw: Array
    loss: Array
    expected: Array

    @classmethod
    def of(
        cls, roster: Roster, matches: Matches, day: date | None, draws: float, *, level: bool
    ) -> Self:
        """Ratings stand on `day`, and equals draw the share `draws`. `level` drops advantages."""
        if roster.surroundings:
            for context in contexts_in(matches):
                roster.surroundings.check(context)
        names, numbers = numbered_among(roster.names, matches.names)
        roster = roster.grown_to(names)
        facts = matches.facts.drop("advantage", strict=False) if level else matches.facts
        matches = replace(matches, names=names, players=numbers[matches.players], facts=facts)
        if np.bincount(numbers).max(initial=0) > 1:
            _check_distinct(matches)
        days = _days(roster, matches, day)
        if _has_own_forecasts(roster.system):
            return cls(roster, matches, *_one_by_one(roster, matches, days, draws).T)
        system = roster.system.for_replay()
        expected, draw = expect_matches(
            system,
            roster.states,
            matches,
            days,
            roster.idle_since() if roster.span and system.feels_time() else None,
            roster,
        )
        if draws and not system.has_draw_rule:
            draw = draw_chance(expected, draws)
        win, loss = (expected - draw / 2).clip(0), (1 - expected - draw / 2).clip(0)
        return cls(roster, matches, win, draw, loss, expected)

    def to_frame(self) -> pl.DataFrame:
        matches, is_new = self.matches, ~listed(self.roster)
        if matches.all_duels:
            firsts, seconds = matches.players[::2], matches.players[1::2]
            a, b = (matches.names.shown.gather(each) for each in (firsts, seconds))
            newcomer = is_new[firsts] | is_new[seconds]
        else:
            sides = (
                pl.DataFrame({"side": matches.leads.cumsum()})
                .with_columns(name=matches.names.shown.gather(matches.players))
                .group_by("side", maintain_order=True)
                .agg(pl.col("name").str.join(" & "))["name"]
            )
            a, b = sides.gather_every(2), sides.gather_every(2, 1)
            newcomer = np.logical_or.reduceat(is_new[matches.players], matches.starts[:-1])
        facts = matches.facts
        return pl.DataFrame(
            ({"date": facts["date"]} if "date" in facts else {})
            | {"a": a, "b": b, "win": self.win, "draw": self.draw, "loss": self.loss}
            | {"expected": self.expected, "newcomer": newcomer, "line": facts["line"]}
        )


def expect_matches(
    system: Arithmetic,
    states: Array,
    matches: Matches,
    days: Array | None = None,
    last_days: Array | None = None,
    roster: Roster | None = None,
) -> tuple[Array, Array]:
    """Each first side's expected score, and its chance of a draw by the system's own rule."""
    expected, draws = np.empty(len(matches)), np.empty(len(matches))
    if not len(matches):
        return expected, draws
    around = roster and roster.surroundings
    occasions = around and occasions_of(around, matches)
    days = constant(0, len(matches), np.int32) if days is None else days
    lineup = blank_lineup(int(matches.sizes.max()), states.shape[1])
    seconds = len(matches.players) * _SECONDS_A_SEAT * (_SLOWER_WITH_A_POOL if around else 1)

    def run(compile: bool | None) -> None:
        done = 0
        for _, batch, shapes in batches_of(matches, matches.players, days, states.shape[1]):
            outputs: list[Any] = [expected[done:], draws[done:]]
            here: Occasions | None = occasions(done) if occasions else None
            arguments = system, states, last_days, batch, shapes, lineup, here, Forecasts(*outputs)
            if not done:
                forecast = runner.choose(forecast_matches, arguments, seconds, compile)
            forecast(*arguments)
            done += batch.count

    with suppress(runner.CheckFailedError):
        run(None)
        return expected, draws
    run(False)
    return expected, draws


def _has_own_forecasts(system: System) -> bool:
    """Whether a user has replaced a verb that `forecast_matches` would pass by."""
    return not all(is_ours(getattr_static(system, verb)) for verb in ("predict", "chances"))


def _one_by_one(roster: Roster, matches: Matches, days: Array, draws: float) -> Array:
    """By match: the system's `chances` and then its `predict`, asked as `Ratings` asks them."""
    system, around, is_rated = roster.system, roster.surroundings, listed(roster)
    figures, leads = np.empty((len(matches), 4)), matches.leads
    lengths, advantaged = matches.fact("length"), matches.fact("advantage")
    contexts = matches.facts.get_column("context", default=None)
    for match, number in enumerate(days.tolist()):
        start, end = matches.starts[match : match + 2]
        players = matches.players[start:end]
        states = states_on(roster, roster.span and roster.span[0] + timedelta(number), players)
        ratings = [
            roster.rating_of(player, state) if is_rated[player] else system.rating()
            for player, state in zip(players.tolist(), states, strict=True)
        ]
        second = 1 + int(leads[start + 1 : end].argmax())
        a, b = ratings[:second], ratings[second:]
        asked: dict[str, Any] = {"length": int(lengths[match]), "neutral": not advantaged[match]}
        if around:
            asked["context"] = None if contexts is None else contexts[match]
        figures[match, :3] = system.chances(a, b, weights=None, draws=draws, **asked)
        figures[match, 3] = system.predict(a, b, weights=None, **asked)
    return figures


def _check_distinct(matches: Matches) -> None:
    seats = matches.seats()
    twice = seats.filter(seats.select("match", "player").is_duplicated())
    if len(twice):
        line, player = twice.select("line", "player").row(0)
        raise InputError(f'The fixture on line {line} names "{player}" twice.')


def _days(roster: Roster, matches: Matches, day: date | None) -> Array:
    """Time never runs back, so an earlier fixture is forecast from the ratings as they stand."""
    today = roster.day_number(day)
    if not roster.span or "date" not in matches.facts:
        return constant(today, len(matches), np.int32)
    days = matches.facts["date"].to_physical() - (roster.span[0] - EPOCH).days
    return days.fill_null(today).clip(today).to_numpy()
