"""The parameters that a search may move, as coordinates in which 0 is the default."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import exp, inf, log
from typing import Any, Self

import numpy as np

from formbook.matches import Array
from formbook.systems.parameters import Parameter
from formbook.systems.system import System

_UNITS_IN_THE_USUAL_RANGE = 3
_FIGURES = 3
# From this many on, a search finds what a system would learn in play, and with less noise.
_AMPLE_DUELS = 1000


def names_to_keep(keep: Iterable[str], systems: Sequence[System]) -> set[str]:
    """Each must be a parameter of one of the systems."""
    names = {keep} if isinstance(keep, str) else set(keep)
    for name in names.difference(*(system.parameters() for system in systems)):
        systems[0].parameter_named(name)
    return names


@dataclass(frozen=True)
class Axis:
    """A positive parameter moves by factors, unless 0 is among its usual values."""

    parameter: Parameter
    by_factors: bool
    unit: float

    @classmethod
    def of(cls, parameter: Parameter) -> Self:
        by_factors = parameter.low >= 0 and parameter.default > 0
        if parameter.usual is None:
            return cls(parameter, by_factors, 1 if by_factors else abs(parameter.default) or 1)
        low, high = parameter.usual
        by_factors &= low > 0
        width = log(high / low) if by_factors else high - low
        return cls(parameter, by_factors, width / _UNITS_IN_THE_USUAL_RANGE)

    def value_at(self, coordinate: float) -> float:
        parameter, move = self.parameter, coordinate * self.unit
        value = parameter.default * exp(move) if self.by_factors else parameter.default + move
        return min(max(value, parameter.low), parameter.high)

    def coordinate_of(self, value: float) -> float:
        if self.by_factors:
            return log(value / self.parameter.default) / self.unit if value else -inf
        return (value - self.parameter.default) / self.unit


@dataclass(frozen=True)
class Space:
    system: System
    axes: tuple[Axis, ...]

    @classmethod
    def of(cls, system: System, keep: set[str], duels: float) -> Self:
        """For a search of results that say as much as this many duels."""
        kept = {*system.changed(), *keep}
        if duels >= _AMPLE_DUELS:
            off: dict[str, Any] = {name: 0.0 for name in system.self_tuning if name not in kept}
            system, kept = replace(system, **off), {*kept, *off}
        free = (
            parameter
            for name, parameter in system.parameters().items()
            if parameter.tuned and type(parameter.default) in (int, float) and name not in kept
        )
        return cls(system, tuple(map(Axis.of, free)))

    @property
    def bounds(self) -> Array:
        """Each axis's lowest coordinate, then each one's highest."""
        ends = [
            (axis.coordinate_of(axis.parameter.low), axis.coordinate_of(axis.parameter.high))
            for axis in self.axes
        ]
        return np.array(ends).T

    def system_at(self, point: Array, *, rounded: bool = False) -> System:
        """Rounded, it is just the system that its printed parameters would give."""
        values = {}
        for axis, coordinate in zip(self.axes, point.tolist(), strict=True):
            if abs(coordinate) > (10**-_FIGURES if rounded else 0):
                value, parameter = axis.value_at(coordinate), axis.parameter
                short = float(f"{value:.{_FIGURES}g}")
                fits = rounded and parameter.low <= short <= parameter.high
                values[parameter.name] = short if fits else value
        return replace(self.system, **values)
