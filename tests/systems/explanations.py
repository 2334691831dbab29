"""Checking that an explanation's formulas give its figures."""

import re
from math import log, sqrt

import pytest

from tests.systems.cases import near

SYMBOL = r"\b[^\W\d_²a-fh-pr-vx-z][A-Z]?[₀₁₂]?′?(?![a-z])"
NOTATION = {"·": "*", "−": "-", "^": "**", "²": "**2", "ln 10": "log(10)"}


def evaluate(formula, values):
    """A symbol that no earlier step gave raises KeyError."""
    formula = re.sub(r"√(\w)", r"sqrt(\1)", formula)
    for written, python in NOTATION.items():
        formula = formula.replace(written, python)
    formula = re.sub(SYMBOL, lambda symbol: f"({values[symbol[0]]!r})", formula)
    return eval(formula, {"sqrt": sqrt, "log": log})


def assert_adds_up(explanation):
    values = {}
    for step in explanation.steps:
        if step.formula:
            # Glicko-2's published scale is ln 10 / 400 to only seven figures.
            assert evaluate(step.formula, values) == pytest.approx(step.value, rel=1e-6), step
        values[step.symbol] = step.value
    assert next(step for step in explanation.steps if step.symbol == "Δ").formula
    assert (values["R"], values["Δ"], values["R′"]) == near(
        (explanation.before.rating, explanation.change, explanation.after.rating)
    )
