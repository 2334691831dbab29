"""The fit agrees with other implementations, and with the model written out plainly."""

from itertools import groupby, pairwise
from math import exp, log, sqrt

import choix
import evalica
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from whr.whole_history_rating import WHR

from formbook.engine.whole_history.curvature import Curvature
from formbook.engine.whole_history.model import Model
from formbook.engine.whole_history.settings import Settings
from formbook.smoothing import smooth
from tests.engine.logs import ANY_SHAPE, DUELS, logs
from tests.whole_history.seasons import POINTS, by_number, finishing_orders, season

ANY_LOG = st.one_of(logs(DUELS), logs(ANY_SHAPE, partial_play=True))


def centred(values):
    return np.asarray(values) - np.asarray(values).mean()


def test_ratings_over_time_are_those_of_whole_history_rating():
    rows, _ = season(1, 6, 60, days=20, drift=400)
    peer = WHR({"w2": 400**2 / 365.25, "initial_prior_wins": 1})
    for day, (winner, loser) in finishing_orders(rows):
        peer.create_game(str(winner), str(loser), "B", day, 0)
    peer.iterate(400)
    history = smooth(rows, drift=400).history
    theirs = [
        day.elo
        for name in history["player"].unique(maintain_order=True)
        for day in peer.player_by_name(name).days
    ]
    assert centred(history["rating"]) == pytest.approx(centred(theirs), abs=0.01)


@pytest.mark.parametrize("matches", [120, 3000], ids=["pairs kept apart", "pairs merged"])
def test_bradley_terry_with_draws_is_evalica(matches):
    random = np.random.default_rng(2)
    a, b = random.random((matches, 16)).argsort()[:, :2].T.astype(str)
    results = random.choice([1, 0.5, 0], matches, p=[0.5, 0.2, 0.3])
    winners = {1: evalica.Winner.X, 0.5: evalica.Winner.Draw, 0: evalica.Winner.Y}
    scores = evalica.bradley_terry(
        a, b, [winners[result] for result in results], tolerance=1e-12, limit=10_000
    ).scores
    table = smooth(pl.DataFrame({"a": a, "b": b, "result": results}), prior=0).table
    theirs = centred(np.log(scores[table["player"].to_list()]))
    assert centred(table["rating"]) / POINTS == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("sides", [2, 5])
def test_duels_and_ranked_fields_are_choix(sides):
    rows, _ = season(3, 12, 200, sides=sides)
    theirs = choix.ilsr_rankings(12, [order for _, order in finishing_orders(rows)], tol=1e-12)
    ours = by_number(smooth(rows, drift=0, prior=0))
    assert centred(ours) / POINTS == pytest.approx(centred(theirs), abs=1e-5)


def plain_loss(matches, rating, advantage, drift):
    """The manual's model. `rating` is by player's name and date, in points from the prior's."""
    loss = -log(1 / (2 + 10 ** (advantage / 400) + 10 ** (-advantage / 400)))
    for _, keys in groupby(rating, key=lambda key: key[0]):
        keys = list(keys)
        loss += log(2 + 10 ** (rating[keys[0]] / 400) + 10 ** (-rating[keys[0]] / 400))
        for before, after in pairwise(keys):
            years = (after[1] - before[1]).days / 365.25
            loss += (rating[after] - rating[before]) ** 2 / (2 * drift**2 * years)
    seats = matches.seats().with_columns(weight=matches.weights).to_dicts()
    for _, match in groupby(seats, key=lambda seat: seat["match"]):
        sides = []
        for number, side in groupby(match, key=lambda seat: seat["side"]):
            side = list(side)
            points = np.average(
                [rating[seat["player"], seat["date"]] for seat in side],
                weights=[seat["weight"] for seat in side],
            )
            points += advantage * (number == 1 and side[0]["advantage"])
            sides.append((side[0]["place"], points * log(10) * sqrt(side[0]["length"]) / 2000))
        for place, own in sides:
            left = [strength for other, strength in sides if other >= place]
            counts = 1 - 1 / len(left) if place == max(sides)[0] else 1
            loss += counts * (log(sum(map(exp, left))) - own)
    return loss


@given(ANY_LOG)
def test_no_nudge_improves_the_model_written_plainly(matches):
    fit = smooth(matches, drift=300, tolerance=1e-5, deviations=False)
    timeline = fit._model.timeline
    days = timeline.days.astype("datetime64[D]").tolist()
    keys = [*zip(timeline.names.shown.gather(timeline.players), days, strict=True)]
    best = np.append(fit._strengths[: len(keys)] * POINTS, fit.advantage)
    nudge = np.random.default_rng(0).normal(0, 0.01, len(best))
    nudge[-1] *= matches.has_advantage
    up, down = (
        plain_loss(matches, dict(zip(keys, point[:-1], strict=True)), point[-1], 300)
        for point in (best + nudge, best - nudge)
    )
    assert up == pytest.approx(down, abs=1e-9)


@given(ANY_LOG)
def test_the_hessian_is_the_slope_of_the_gradient(matches):
    model = Model.of(matches, Settings(drift=3000))
    point, way = np.random.default_rng(0).normal(size=(2, model.size))
    here, up, down = (Curvature(model, point + step * way) for step in (0, 1e-5, -1e-5))
    hessian = here.dense()
    bend = (up.gradient - down.gradient) / 2e-5
    assert here._times(way) == pytest.approx(bend, abs=1e-6)
    assert hessian @ way == pytest.approx(bend, abs=1e-6)
    assert here._diagonal == pytest.approx(hessian.diagonal(), abs=1e-9)
