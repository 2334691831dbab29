"""Each peer's forecast for every duel of a log, after tuning on the first `seen` of them.

openskill and trueskill are too slow to search with. Formbook's Weng-Lin and TrueSkill make the same
updates, so they find the parameters, and the peer then makes every forecast that is scored. Neither
peer has a home advantage, so the home side is lent the tuned number of points.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from math import sqrt

import numpy as np
import trueskill
from openskill.models import PlackettLuce, PlackettLuceRating
from riix.models.elo import Elo
from riix.models.glicko import Glicko
from scipy.optimize import minimize
from scipy.special import expit

import formbook as fb

_RIIX = {Elo: {"k": 32.0}, Glicko: {"initial_rating_dev": 200.0, "c": 3.0}}


def results_of(matches: fb.Matches) -> np.ndarray:
    return matches.to_frame()["result"].to_numpy()


def log_loss(forecasts: np.ndarray, results: np.ndarray) -> float:
    chances = forecasts.clip(1e-12, 1 - 1e-12)
    return -float(np.mean(results * np.log(chances) + (1 - results) * np.log(1 - chances)))


def by_riix(matches: fb.Matches, seen: int) -> np.ndarray:
    """The better of its Elo and its Glicko, each tuned by Nelder-Mead."""
    duels, results = matches.players.reshape(-1, 2), results_of(matches)
    days = matches.facts["date"].to_physical().to_numpy()
    days = days - days[0]
    starts = _batch_starts(duels, days)

    def forecasts(kind: type, logs: np.ndarray, count: int) -> np.ndarray:
        settings = dict(zip(_RIIX[kind], np.exp(logs), strict=True))
        rater = kind(competitors=list(range(len(matches.names))), **settings)
        batches = (slice(*ends) for ends in pairwise([*starts[starts < count], count]))
        return np.concatenate(
            [
                rater.fit_batch(duels[rows], results[rows], days[rows.start], True)
                for rows in batches
            ]
        )

    def search(kind: type) -> tuple[float, type, np.ndarray]:
        start = np.log(list(_RIIX[kind].values()))
        simplex = np.vstack([start, start - 0.5 * np.eye(len(start))])
        found = minimize(
            lambda logs: log_loss(forecasts(kind, logs, seen), results[:seen]),
            start,
            method="Nelder-Mead",
            options={"initial_simplex": simplex, "xatol": 0.1, "fatol": 5e-5},
        )
        return found.fun, kind, found.x

    _, kind, logs = min(map(search, _RIIX), key=lambda found: found[0])
    return forecasts(kind, logs, len(matches))


def _batch_starts(duels: np.ndarray, days: np.ndarray) -> np.ndarray:
    """riix forecasts a batch at once. With nobody twice in one, it knows all that Formbook does."""
    starts, busy = [0], set()
    for row, players in enumerate(duels.tolist()):
        if days[row] != days[starts[-1]] or not busy.isdisjoint(players):
            starts.append(row)
            busy.clear()
        busy.update(players)
    return np.array(starts)


def by_openskill(matches: fb.Matches, seen: int) -> np.ndarray:
    tuned = fb.tune(matches.take(np.arange(seen)), fb.WengLin, scored=0)
    model = PlackettLuce(sigma=tuned.deviation, beta=tuned.beta, tau=tuned.tau)

    def expect(a: PlackettLuceRating, b: PlackettLuceRating) -> float:
        """The model's logistic curve, which scores far better than the package's `predict_win`."""
        return expit((a.mu - b.mu) / sqrt(2 * model.beta**2 + a.sigma**2 + b.sigma**2))

    return _one_at_a_time(matches, tuned, model.rating, model.rate, expect)


def by_trueskill(matches: fb.Matches, seen: int) -> np.ndarray:
    tuned = fb.tune(matches.take(np.arange(seen)), fb.TrueSkill, scored=0)
    model = trueskill.TrueSkill(25, tuned.deviation, tuned.beta, tuned.tau, tuned.draw_probability)
    draw_margin = trueskill.calc_draw_margin(model.draw_probability, 2, model)

    def expect(a: trueskill.Rating, b: trueskill.Rating) -> float:
        """The package has no forecast of its own. This is the model's: a win, and half a draw."""
        spread = sqrt(2 * model.beta**2 + a.sigma**2 + b.sigma**2)
        return (
            sum(model.cdf((a.mu - b.mu + bar) / spread) for bar in (draw_margin, -draw_margin)) / 2
        )

    return _one_at_a_time(matches, tuned, model.create_rating, model.rate, expect)


def _one_at_a_time(
    matches: fb.Matches, tuned: fb.System, rating: Callable, rate: Callable, expect: Callable
) -> np.ndarray:
    players, forecasts = defaultdict(rating), []
    for (first, second), places, loan in zip(
        matches.players.reshape(-1, 2).tolist(),
        matches.places.reshape(-1, 2).tolist(),
        (tuned.advantage * matches.fact("advantage")).tolist(),
        strict=True,
    ):
        a, b = rating(players[first].mu + loan, players[first].sigma), players[second]
        forecasts.append(expect(a, b))
        (a,), (players[second],) = rate([[a], [b]], ranks=places)
        players[first] = rating(a.mu - loan, a.sigma)
    return np.array(forecasts)
