"""Sliders and their values. A redraw is too frequent to build a Django form for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from formbook.charts.plot import round_step
from formbook.systems import system_named
from formbook.systems.parameters import Parameter, check_whole
from formbook.systems.system import System

Query = Mapping[str, Any]

# Its other parameters are fine points, or need scores, contexts or grounds.
_FORMS_SLIDERS = ("deviation", "drift", "match_drift", "form", "rust", "learning")


@dataclass(frozen=True)
class Slider:
    name: str
    label: str
    value: float
    low: float
    high: float
    step: float
    help: str = ""


def number(query: Query, name: str, default: float, low: float, high: float) -> float:
    text = str(query.get(name, "")).strip()
    return float(Parameter(name, 0.0, low=low, high=high).parse(text[:40])) if text else default


def whole(query: Query, name: str, default: int, low: int, high: int) -> int:
    return check_whole(number(query, name, default, low, high), name, low, high)


def system_from(query: Query, name: str, prefix: str = "") -> System:
    """A system, with those of its parameters that the query gives."""
    kind = system_named(name[:40])
    names = (name for name in adjustable(kind) if query.get(prefix + name))
    return kind.from_text({name: str(query[prefix + name])[:40] for name in names})


def adjustable(kind: type[System]) -> dict[str, Parameter]:
    """No simulated side is at home, and `spread` is the name of the pool's own."""
    return {
        name: each
        for name, each in kind.parameters().items()
        if each.usual
        and name not in ("advantage", "spread")
        and (kind.name != "form" or name in _FORMS_SLIDERS)
    }


def sliders_for(system: System, prefix: str = "") -> list[Slider]:
    """K first, if there is one."""
    sliders = []
    for name, parameter in adjustable(type(system)).items():
        assert parameter.usual
        value, (low, high) = getattr(system, name), parameter.usual
        label = name.replace("_", " ").capitalize()
        sliders.append(
            Slider(
                prefix + name,
                label,
                value,
                min(low, value),
                max(high, value),
                round_step((high - low) / 100),
                parameter.help,
            )
        )
    return sorted(sliders, key=lambda slider: slider.label != "K")
