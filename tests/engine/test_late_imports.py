from tests.engine.logs import output_of

LOADED = (
    "\nimport sys; print(*(name for name in ('numba', 'numpy', 'polars') if name in sys.modules))"
)


def test_single_updates_import_neither_polars_nor_numpy():
    code = """
import formbook as fb
from formbook.systems import all_systems
for kind in all_systems().values():
    system = kind()
    a, b = system.duel(system.rating(), system.rating())
    for verb in (system.update, system.explain, system.first_place):
        verb([[a, b], a, b])
    system.chances(a, b)
"""
    assert output_of(code + LOADED) == ""


def test_a_club_never_imports_numba_however_often_it_is_rated():
    code = """
import formbook as fb
from formbook.systems import all_systems
matches = fb.simulate(players=60, rounds=100).matches
for name in [*all_systems(), *["elo"] * 100]:
    fb.rate(matches, name).table
fb.rate(matches, "glicko2").history
"""
    assert output_of(code + LOADED) == "numpy polars"


def test_a_long_replay_is_compiled_unasked_and_needs_numba_only_once():
    code = "import formbook as fb; fb.simulate(players=4000, rounds=200)"
    assert output_of(code + "; import sys; print('llvmlite' in sys.modules)") == "True"
    assert output_of(code + LOADED) == "numpy polars"
