"""What a point of rating is worth, in any system."""

from math import log

from formbook.systems.system import System


def slope(system: System, length: int) -> float:
    """Return the log-odds that a point adds, between near-equal players with sure ratings."""
    start, deviation = system.rating()[:2]
    step = max(deviation, 1) / 100
    ahead, level = (system.rating(rating, step / 100) for rating in (start + step, start))
    chance = system.predict(ahead, level, length=length, neutral=True)
    return log(chance / (1 - chance)) / step
