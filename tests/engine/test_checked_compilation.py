"""A user's system gives what plain Python gives, or raises what it raises, at any size."""

import math
import random
import warnings
from functools import cached_property
from unittest.mock import patch

import numpy as np
import pytest

import formbook as fb
from formbook.engine import runner
from formbook.engine.foreign import is_foreign
from tests.engine.logs import SYSTEMS, assert_same_replay, duels, replayed

MATCHES = fb.read(duels("2025-01-01 Ann Bob", "2025-01-02 Ann Cy", "2025-03-01 Ann Bob"))
FIELD = fb.read([{"match": 1, "player": name, "place": n} for n, name in enumerate("ABC", 1)])
K, STEPS, TABLE = 32.0, (40.0, 20.0), [40.0, 20.0]


def system_with(step, **attributes):
    """Its K is `step(self, n)`, where n is a player's experience as an integer: 0, 1 or 2."""

    def settle(self, state, surprise, information, length, part):
        return state[0] + self.step(int(state[2])) * surprise, state[1], state[2] + length

    return type("Own", (fb.Pairwise,), {"settle": settle, "step": step, **attributes})()


def assert_runs_compiled(system, matches=MATCHES):
    plain = replayed(system, matches, compile=False)
    with patch.object(runner, "_run_plain", side_effect=AssertionError("It ran uncompiled.")):
        assert_same_replay(replayed(system, matches, compile=True), plain)


def halved(value, times=1):
    return value / 2**times


def all_that_is_allowed(self, n):
    total = self.ks[-1] + self.ks[n - 2] + STEPS[-n] + len(self.ks) + sum(self.ks[:2])
    for turn in range(1, 4):
        total += halved(turn) if turn in (1, 3) and not n else -7 // turn % 5
    total += round(2.5 + n) + 2 ** -(n + 1) + max(n, 0.5) + math.log(n + math.e) + (n > 0)
    return total + self.slope + self.fixed


def test_numbers_tuples_loops_and_math_are_compiled():
    slope, fixed = property(lambda self: 600 / self.start), cached_property(lambda self: 3)
    assert_runs_compiled(system_with(all_that_is_allowed, ks=(9, 5, 2), slope=slope, fixed=fixed))


def unset(self, n):
    if n < 2:
        k = 32.0
    return k


def endless(n):
    return endless(n + 1) if n >= 2 else 32.0


def forgiving(self, n):
    try:
        return 32 / (2 - n)
    except Exception:
        return 5.0


UNLIKE_PYTHON = {
    "an array's last item": lambda self, n: self.ks[-1],
    "an array's length": lambda self, n: len(self.ks),
    "a list": lambda self, n: TABLE[-1],
    "a product past 64 bits": lambda self, n: (n + 3) * 2_000_000_000 * 2_000_000_000 % 97,
    "a power past 64 bits": lambda self, n: (n + 10) ** 64 % 97,
    "a shift": lambda self, n: (1 << 70 + n) % 97,
    "a huge float as an integer": lambda self, n: int(1e10 * (n + 1e10)) % 97,
    "rounding to places": lambda self, n: round(n + 0.285, 2),
    "a caught error": forgiving,
}


@pytest.mark.parametrize("step", UNLIKE_PYTHON.values(), ids=UNLIKE_PYTHON)
def test_what_compiled_code_would_get_wrong_runs_plain(step):
    system = system_with(step, ks=np.array([40.0, 32.0]))
    with pytest.warns(UserWarning, match="runs uncompiled") as warned:
        asked_to_compile = replayed(system, MATCHES, compile=True)
    assert_same_replay(asked_to_compile, replayed(system, MATCHES, compile=False))
    assert len(str(warned[0].message)) < 200


ERRORS = {
    "past a tuple's end": (IndexError, lambda self, n: STEPS[n]),
    "past an array's end": (IndexError, lambda self, n: self.ks[n]),
    "a division by zero": (ZeroDivisionError, lambda self, n: min(32.0, 1 / (2.0 - n))),
    "a whole division by zero": (ZeroDivisionError, lambda self, n: 32 // (2 - n)),
    "the log of zero": (ValueError, lambda self, n: max(1.0, math.log(2 - n))),
    "a huge exp": (OverflowError, lambda self, n: 1 / (1 + math.exp(800 * (n == 2)))),
    "a range of a float": (TypeError, lambda self, n: len(range(2.5)) if n == 2 else 1),
    "an unset variable": (UnboundLocalError, unset),
    "endless recursion": (RecursionError, lambda self, n: endless(n)),
    "a method's endless recursion": (RecursionError, lambda self, n: self.step(n) if n > 1 else 1),
}


@pytest.mark.parametrize(("error", "step"), ERRORS.values(), ids=ERRORS)
def test_an_error_is_the_one_that_python_raises(error, step):
    with warnings.catch_warnings(action="ignore"), pytest.raises(error):
        replayed(system_with(step, ks=np.array([40.0, 32.0])), MATCHES, compile=True)


def test_random_numbers_come_from_pythons_own_generator():
    system = system_with(lambda self, n: random.random())
    random.seed(1)
    plain = replayed(system, MATCHES, compile=False)
    random.seed(1)
    with pytest.warns(UserWarning, match="uses random"):
        assert_same_replay(replayed(system, MATCHES, compile=True), plain)


def test_a_global_a_closure_or_an_attribute_may_change_between_replays(monkeypatch):
    bonus = 1.0
    system = system_with(lambda self, n: K + bonus + self.extra, extra=1)
    assert_runs_compiled(system)
    monkeypatch.setitem(globals(), "K", 10.0)
    assert_runs_compiled(system)
    bonus = 5.0
    assert_runs_compiled(system)
    type(system).extra = 0.5
    assert_runs_compiled(system)


def test_an_attribute_past_64_bits_is_not_cut_short():
    system = system_with(lambda self, n: self.extra % 97, extra=5)
    assert_runs_compiled(system)
    type(system).extra = 2**64 + 5
    with pytest.warns(UserWarning, match="too large"):
        asked_to_compile = replayed(system, MATCHES, compile=True)
    assert_same_replay(asked_to_compile, replayed(system, MATCHES, compile=False))


def test_a_replaced_method_of_ours_is_not_taken_from_the_cache(monkeypatch):
    assert_runs_compiled(fb.Elo())
    monkeypatch.setattr(fb.Elo, "step", lambda self, experience, length: 10.0)
    assert_runs_compiled(fb.Elo())


def test_a_subclass_of_ours_is_compiled_inside_its_periods():
    class Halved(fb.Glicko):
        def discount(self, variance):
            return 0.5

    assert_runs_compiled(Halved(period=7))


def test_a_field_is_compiled_too():
    assert_runs_compiled(system_with(lambda self, n: 32.0), FIELD)


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)
def test_our_own_systems_need_no_checks(system):
    assert not is_foreign(system.for_replay())


def test_our_own_formulas_raise_on_a_subclasss_bad_numbers():
    class Negative(fb.Elo):
        def settle(self, state, surprise, information, length, part):
            return state[0], -1e9, state[2] + length

    with pytest.raises(ValueError, match=r"math domain|nonnegative"):
        replayed(Negative(), MATCHES, compile=True)


def test_a_users_code_is_never_given_the_lineups_arrays():
    class Reaching(fb.Elo):
        def gather(self, lineup, sides, edge):
            lineup.ratings[0] = lineup.ratings[-1]

    with pytest.warns(UserWarning, match="runs uncompiled"):
        replayed(Reaching(), FIELD, compile=True)
