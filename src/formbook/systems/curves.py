"""The logistic and normal curves, written to stay finite and accurate far into their tails."""

from math import erfc, exp, log, pi, sqrt

# Log-odds for each point of a scale on which 400 points are ten to one.
ELO_SLOPE = log(10) / 400

_ROOT_HALF = sqrt(0.5)
_NORMAL_PEAK = 1 / sqrt(2 * pi)
# Density and tail both underflow near 38 deviations, and their ratio loses digits before that.
_FAR_TAIL = 20.0
# Plain Python raises OverflowError from exp(710).
_LARGEST_EXPONENT = 700.0


def logistic(log_odds: float) -> float:
    return 1.0 / (1.0 + exp(-log_odds if log_odds > -_LARGEST_EXPONENT else _LARGEST_EXPONENT))


def softmax(log_odds: list[float]) -> list[float]:
    top = max(log_odds)
    odds = [exp(value - top) for value in log_odds]
    total = sum(odds)
    return [value / total for value in odds]


def normal_density(x: float) -> float:
    return _NORMAL_PEAK * exp(-0.5 * x * x)


def normal_below(x: float) -> float:
    return 0.5 * erfc(-x * _ROOT_HALF)


def normal_above_moments(x: float) -> tuple[float, float]:
    """For a standard normal known to exceed `x`: its mean, and that mean's excess over `x`."""
    if x < _FAR_TAIL:
        mean = normal_density(x) / normal_below(-x)
        return mean, mean - x
    # Laplace's continued fraction.
    excess = 0.0
    for term in range(10, 0, -1):
        excess = term / (x + excess)
    return x + excess, excess
