"""Systems and ratings are checked, immutable values."""

import copy
import json
import pickle
from dataclasses import FrozenInstanceError, replace
from decimal import Decimal
from math import inf, nan

import numpy as np
import pytest

import formbook as fb
from formbook.systems import all_systems, system_named
from tests.systems.cases import every_kind, every_system


def test_systems_are_found_by_name_however_it_is_typed():
    assert {"fibs", "elo", "glicko", "glicko2", "trueskill", "weng-lin"} <= set(all_systems())
    assert system_named("Glicko-2") is fb.Glicko2
    assert system_named("weng_lin") is fb.WengLin
    with pytest.raises(fb.InputError, match='Did you mean "trueskill"'):
        system_named("truskill")


@every_kind
@pytest.mark.parametrize("value", [nan, inf, 10**400, "high", None], ids=lambda v: str(v)[:4])
def test_no_parameter_takes_what_is_not_a_finite_number(kind, value):
    for name in kind.parameters():
        with pytest.raises(fb.InputError, match=name):
            kind(**{name: value})


@every_kind
def test_an_unknown_or_unnamed_parameter_is_refused(kind):
    with pytest.raises(fb.InputError, match=r'no parameter "strat"\. Did you mean "start"'):
        kind(strat=1000)
    with pytest.raises(fb.InputError, match="by name"):
        kind(24)


@every_kind
def test_parameters_describe_themselves_and_keep_their_bounds(kind):
    for name, parameter in kind.parameters().items():
        assert parameter.help
        assert kind.from_text({name: str(parameter.default)}) == kind()
        for outside in (parameter.low - 1, parameter.high + 1):
            with pytest.raises(fb.InputError, match=name):
                kind.from_text({name: str(outside)})


@every_system
def test_systems_and_ratings_are_immutable(system):
    with pytest.raises(FrozenInstanceError):
        system.start = 0
    with pytest.raises(AttributeError):
        system.rating().rating = 0


@every_system
def test_a_used_system_and_its_ratings_survive_storage(system):
    system = replace(system, start=100)
    winner, _ = system.duel(system.rating(experience=5), system.rating())
    for twin in (pickle.loads(pickle.dumps(system)), copy.deepcopy(system)):
        assert (twin, hash(twin)) == (system, hash(system))
    for twin in (
        pickle.loads(pickle.dumps(winner)),
        fb.Rating(*json.loads(json.dumps(winner))),
        fb.Rating(**json.loads(json.dumps(winner._asdict()))),
    ):
        assert system.duel(twin, twin) == system.duel(winner, winner)


@every_system
@pytest.mark.parametrize(
    "figures",
    [
        {"rating": nan},
        {"rating": "1500"},
        {"deviation": nan},
        {"deviation": -1},
        {"experience": 1.5},
    ],
    ids=str,
)
def test_a_bad_rating_is_refused(system, figures):
    with pytest.raises(fb.InputError):
        system.rating(**figures)
    with pytest.raises(fb.InputError):
        system.rating()._replace(**figures)


def test_numbers_from_a_database_or_an_array_become_plain():
    rating = fb.Rating(Decimal("1512.5"), np.float32(80), np.int64(12))
    assert json.dumps(rating) == "[1512.5, 80.0, 12, null]"


MISUSES = {
    "Expected a rating": lambda system, new: system.duel(1500, new),
    "result must be": lambda system, new: system.duel(new, new, nan),
    "length must be a whole": lambda system, new: system.duel(new, new, length=2.5),
    "length must be a number": lambda system, new: system.chances(new, new, length=0),
    "draws must be": lambda system, new: system.chances(new, new, draws=1),
    "days must be": lambda system, new: system.idle(new, -1),
    "at least two sides": lambda system, new: system.update([new]),
    "Side 2 has no players": lambda system, new: system.update([new, []]),
    "3 sides but 2 ranks": lambda system, new: system.update([new] * 3, [1, 2]),
    "rank must be a finite number": lambda system, new: system.update([new] * 2, [1, nan]),
    "not both": lambda system, new: system.update([new] * 2, [1, 2], scores=[1, 2]),
}


@every_system
@pytest.mark.parametrize("cause", MISUSES)
def test_a_bad_call_names_its_cause(system, cause):
    with pytest.raises(fb.InputError, match=cause):
        MISUSES[cause](system, system.rating())


@every_system
def test_a_rating_shows_the_margin_that_its_table_does(system):
    ratings = fb.rate([{"winner": "Ann", "loser": "Bob"}] * 5, system)
    ann, bob = system.rating(), system.rating()
    for _ in range(5):
        ann, bob = system.duel(ann, bob)
    for rating in (
        ratings["Ann"],
        ann,
        pickle.loads(pickle.dumps(ann)),
        ann._replace(experience=9),
    ):
        assert rating.margin == pytest.approx(ratings.table["margin"][0])
    assert system.rating().margin == pytest.approx(1.96 * system.rating().deviation, rel=1e-4)


@pytest.mark.parametrize("kind", [fb.Elo, fb.Fibs, fb.TrueSkill, fb.WengLin])
def test_idle_says_so_where_time_is_ignored(kind):
    with pytest.warns(UserWarning, match="ignores time"):
        assert kind().idle(kind().rating(), 90) == kind().rating()
