"""How much a duel's result varies, as a share of what a coin with the same odds would.

A result y with mean p has the variance p·(1 − p) − E[y·(1 − y)]. So draws, and results such as
0.75, take their evenness off a coin's variance.
"""

import numpy as np
from scipy.sparse import diags_array
from scipy.special import expit

from formbook.engine.whole_history.curvature import Curvature
from formbook.matches import Array

# The variance of one decisive match between equals.
_COIN = 0.25
# A player's own share of draws counts for as much as the pool's after this many matches.
_OWN_AFTER = 60
_ROUNDS = 8


def dispersion(peak: Curvature) -> Array:
    """For each row of the duels' Hessian. It is 1 for the prior's rows."""
    model, duels = peak.model, peak.model.duels
    timeline, played = model.timeline, slice(model.played)
    expected = expit(duels.log_odds(peak.strengths))
    # The squared errors if each draw had been half a win and half a loss, and those there were.
    coin = duels.by_row(duels.wins * (1 - 2 * expected) + duels.counts * expected**2)[played]
    coin = np.maximum(coin, model.evenness)
    errors = coin - model.evenness
    # Fitting a rating hides about one match's error, and a few draws may be luck. Without this
    # floor, two players who have only ever drawn would be known exactly.
    total = np.hypot(errors.sum(), _COIN * (len(timeline.names) + 1))
    pooled = total / (total + model.evenness.sum())
    errors += (total - errors.sum()) * coin / coin.sum()

    # Some players draw more than others. Each gets a factor, by iterative proportional fitting.
    seats = abs(duels.matrix.rows[played, : len(timeline)])
    seats = diags_array(2 / seats.sum(axis=1)) @ seats
    assumed = _OWN_AFTER * _COIN * pooled
    seen = timeline.by_player(errors @ seats) + assumed
    factors, shares = np.ones(len(seen)), np.full(model.played, pooled)
    for _ in range(_ROUNDS):
        fitted = timeline.by_player((coin * shares) @ seats) + assumed * factors
        factors *= np.sqrt(seen / fitted)
        shares = pooled * np.exp(seats @ np.log(factors)[timeline.players])

    every = np.ones(len(peak.duels.weights))
    every[played] = shares.clip(max=1)
    # Those that covariates add are of all the matches together.
    every[duels.matrix.rows.shape[0] :] = pooled
    return every
