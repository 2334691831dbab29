"""`tune`: the parameters that best forecast a list of matches.

The search is Fisher scoring, damped as in Levenberg-Marquardt. One replay for each parameter shows
how every forecast moves with it, which gives the curvature as well as the slope, so about ten steps
are enough. A normal prior holds each parameter near its default until the results say otherwise.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from formbook.analysis.space import Space, names_to_keep
from formbook.analysis.trial import Trial, first_scored, log_losses
from formbook.analysis.workers import ShareOut, workers
from formbook.engine.replay import worth_compiling
from formbook.errors import InputError
from formbook.matches import Array, Matches
from formbook.systems.system import System
from formbook.wording import plural

# Called with the system so far, and its log-loss on the matches that it is tuned on.
Progress = Callable[[System, float], None]

_MOST_STEPS = 40
_USUAL_STEPS = 6
_NUDGE = 1e-4
_LONGEST_STEP = 2.0
# In log-likelihood. Less than this is far inside the luck of the results.
_GAIN_WORTH_A_STEP = 0.1
_DAMPINGS = 4.0 ** np.arange(8)


def tune(
    matches: Matches,
    system: System,
    *,
    keep: Iterable[str] = (),
    scored: float = 0.3,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> System:
    """See `formbook.tune`."""
    kept, trial = names_to_keep(keep, [system]), practice(matches, scored)
    space = Space.of(system, kept, trial.duels)
    with workers(scheduler, trial) as share_out:
        return Search(trial, space, share_out).run(progress)


def practice(matches: Matches, scored: float) -> Trial:
    """The matches that tuning may see."""
    count = first_scored(matches, scored)
    if not count:
        raise InputError(
            f"With the last {scored:.0%} of {plural(len(matches), 'match')} scored, "
            "none is left to tune on. Score a smaller share."
        )
    return Trial.of(matches.take(np.arange(count)))


@dataclass(frozen=True, eq=False)
class Search:
    trial: Trial
    space: Space
    share_out: ShareOut

    def run(self, progress: Progress | None) -> System:
        point = np.zeros(len(self.space.axes))
        (expected,) = self._forecasts(self.space.system)
        damping, moving = 1.0, np.arange(len(point))
        for step in range(_MOST_STEPS if len(point) else 0):
            slopes = self._slopes(point, expected, moving)
            # Such as `advantage` where nobody is at home. At first, one may only wait on another.
            felt = slopes.any(axis=1) | (step == 0)
            moving, slopes = moving[felt], slopes[felt]
            cost = self._cost(point, expected)
            step_with = self._stepper(point, expected, moving, slopes)
            for tried in damping * _DAMPINGS:
                there = step_with(tried)
                (forecasts,) = self._forecasts(self.space.system_at(there))
                if (gain := cost - self._cost(there, forecasts)) > 0:
                    point, expected, damping = there, forecasts, tried / 3
                    break
            if progress:
                losses = self.trial.by_match(log_losses, expected)
                progress(self.space.system_at(point), float(losses.mean()))
            if gain < _GAIN_WORTH_A_STEP:
                break
        return self.space.system_at(point, rounded=True)

    def _forecasts(self, *systems: System) -> list[Array]:
        replays = (len(self.space.axes) + 1) * _USUAL_STEPS
        compile = worth_compiling(self.space.system, self.trial.matches, replays)
        return self.share_out(Trial.forecasts, ((self.trial, each, compile) for each in systems))

    @cached_property
    def _weights(self) -> Array:
        """Later matches count for more, being more like those to come."""
        count = len(self.trial.matches)
        lateness = np.linspace(0, 1.5, count + 1)[1:] * self.trial.duels / count
        weights: Array = self.trial.weights * np.repeat(lateness, np.diff(self.trial.starts))
        return weights

    def _cost(self, point: Array, expected: Array) -> float:
        misfit = (self._weights * log_losses(expected, self.trial.results)).sum()
        return float(misfit + (point * point).sum() / 2)

    def _slopes(self, point: Array, expected: Array, moving: Array) -> Array:
        """By axis and pair: how fast the forecast moves."""
        nudges = np.where(point + _NUDGE > self.space.bounds[1], -_NUDGE, _NUDGE)
        systems = map(self.space.system_at, (point + np.diag(nudges))[moving])
        slopes = np.array(self._forecasts(*systems)).reshape(-1, len(expected))
        slopes -= expected
        slopes /= nudges[moving, None]
        return slopes

    def _stepper(
        self, point: Array, expected: Array, moving: Array, slopes: Array
    ) -> Callable[[float], Array]:
        """For any damping, the best point that the slopes promise."""
        precision = self._weights / (expected * (1 - expected))
        gradient = slopes @ (precision * (expected - self.trial.results)) + point[moving]
        slopes *= np.sqrt(precision)
        curvature = slopes @ slopes.T
        low, high = self.space.bounds
        free = np.where(gradient > 0, (point > low)[moving], (point < high)[moving])

        def step_with(damping: float) -> Array:
            damped = curvature[free][:, free] + (1 + damping) * np.eye(free.sum())
            step = np.linalg.solve(damped, -gradient[free])
            there = point.copy()
            there[moving[free]] += step / max(1, np.abs(step).max(initial=0) / _LONGEST_STEP)
            return there.clip(low, high)

        return step_with
