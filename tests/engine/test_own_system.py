from dataclasses import dataclass
from fractions import Fraction

import pytest

import formbook as fb
from tests.engine.logs import assert_same_replay, duels, replayed

ROWS = duels("Ann Bob", "Ann Cy", "Cy Bob")


def capped(change, cap):
    return max(-cap, min(change, cap))


@dataclass(frozen=True, kw_only=True)
class Capped(fb.Pairwise):
    cap: float = fb.parameter(10.0, "The most that a match can move a rating", low=0)

    # Elo has a method of this name, with other arguments.
    def step(self, surprise):
        return capped(100 * surprise, self.cap)

    def settle(self, state, surprise, information, length, part):
        return state[0] + self.step(surprise), state[1], state[2] + length


class WithAnObject(fb.Pairwise):
    def settle(self, state, surprise, information, length, part):
        return state[0] + float(Fraction(surprise)), state[1], state[2] + length


class WithAnImport(fb.Pairwise):
    def settle(self, state, surprise, information, length, part):
        from math import tanh

        return state[0] + tanh(surprise), state[1], state[2] + length


def test_one_method_makes_a_whole_system():
    ratings = fb.rate(ROWS, Capped(cap=5))
    assert ratings.table["rating"].to_list() == [1510, 1500, 1490]
    assert ratings.predict("Ann", "Bob") == pytest.approx(1 / (1 + 10 ** (-20 / 400)))
    assert ratings.explain(2, "Cy").change == -5
    new = Capped().rating()
    (first, _), middle, last = Capped().update([[new, new], new, new])
    assert (first.rating, middle.rating, last.rating) == (1510, 1500, 1490)


def test_its_parameters_are_checked():
    with pytest.raises(fb.InputError, match="cap must be"):
        Capped(cap=-1)


def test_it_is_compiled_though_it_shares_a_method_name_with_ours():
    matches = fb.read(ROWS)
    replayed(fb.Elo(), matches, compile=True)
    for system in (Capped(), Capped(cap=3)):
        plain, compiled = (replayed(system, matches, compile=c) for c in (False, True))
        assert_same_replay(compiled, plain)


@pytest.mark.parametrize("kind", [WithAnObject, WithAnImport])
def test_one_that_numba_refuses_runs_plain_and_warns_once(kind):
    matches = fb.read(ROWS)
    with pytest.warns(UserWarning, match="runs uncompiled"):
        replayed(kind(), matches, compile=True)
    plain, refused = (replayed(kind(), matches, compile=c) for c in (False, True))
    assert_same_replay(refused, plain)


@pytest.mark.parametrize("width", [2, 4])
def test_a_state_of_the_wrong_width_is_refused(width):
    class Careless(fb.Pairwise):
        def settle(self, state, surprise, information, length, part):
            return (1.0,) * width

    with pytest.raises(fb.InputError, match="tuple of 3 numbers"):
        fb.rate(ROWS, Careless())


def test_a_state_that_widens_later_is_refused():
    class Careless(fb.Pairwise):
        def settle(self, state, surprise, information, length, part):
            return state[0], state[1], state[2] + length, *state[: int(state[2])]

    with pytest.raises(fb.InputError, match="tuple of 3 numbers"):
        fb.rate(ROWS, Careless())["Ann"]


def test_a_class_that_is_no_dataclass_is_told_so():
    class Bare(fb.Pairwise):
        k: float = fb.parameter(80.0, "K")

    with pytest.raises(fb.InputError, match="@dataclass"):
        Bare()
