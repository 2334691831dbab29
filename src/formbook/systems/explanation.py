"""The arithmetic of one rating change, as data."""

from dataclasses import dataclass
from typing import NamedTuple

from formbook.systems.rating import Rating


class Step(NamedTuple):
    """One line of the working. `formula` uses earlier steps' symbols, and is blank for a given.

    The site's catalogues take `meaning` from the source, so it is written as a plain string.
    """

    symbol: str
    meaning: str
    value: float
    formula: str = ""


@dataclass(frozen=True)
class Explanation:
    """Why one match moved one player. In a field, `result` and `expected` are means over rivals."""

    before: Rating
    after: Rating
    result: float
    expected: float
    steps: tuple[Step, ...]

    @property
    def change(self) -> float:
        return self.after.rating - self.before.rating

    def __str__(self) -> str:
        return "\n".join(
            f"{step.meaning}: {' = '.join(filter(None, (step.symbol, step.formula)))} = "
            f"{step.value:.6g}"
            for step in self.steps
        )
