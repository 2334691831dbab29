import numpy as np
import pytest

from formbook.events.outlook.ordering import least_first


@pytest.mark.parametrize("players", [5, 100])
@pytest.mark.parametrize("step", [0.5, 0.1, -1, 10_000])
def test_players_come_in_order_of_each_key_in_turn(players, step):
    keys = np.random.default_rng(0).integers(0, 6, (2, 20, players)) * step
    for order, run in zip(least_first([*keys]), keys.transpose(1, 2, 0).tolist(), strict=True):
        assert order.tolist() == sorted(range(players), key=run.__getitem__)


@pytest.mark.parametrize("players", [5, 100])
def test_level_players_have_the_same_chance_of_each_place(players):
    points = np.zeros((20_000, players))
    points[:, 0] = 1
    order = least_first([points], np.random.default_rng(0))
    assert (order[:, -1] == 0).all()
    np.testing.assert_allclose(order[:, :-1].mean(axis=0), players / 2, rtol=0.025)
