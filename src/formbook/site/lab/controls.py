"""Sliders and their values. They are not Django forms, which would double the time of a redraw."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from threading import BoundedSemaphore
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from formbook.charts.plot import round_step
from formbook.errors import InputError
from formbook.site.reporting.refusals import TooManyError
from formbook.site.web.errors import message_page
from formbook.systems import system_named
from formbook.systems.parameters import Parameter, check_whole
from formbook.systems.system import System

Query = Mapping[str, Any]

# The server has more threads than this, so the club's own pages are always answered.
_at_work = BoundedSemaphore(3)
_SECONDS_TO_WAIT = 0.25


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
    """No simulated side is at home, and `spread` is the name of the field's own."""
    return {
        name: each
        for name, each in kind.parameters().items()
        if each.usual and name not in ("advantage", "spread")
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


@contextmanager
def a_turn() -> Iterator[None]:
    if not _at_work.acquire(timeout=_SECONDS_TO_WAIT):
        raise TooManyError("The lab is busy. Try again in a moment.")
    try:
        yield
    finally:
        _at_work.release()


def lab_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """It takes its turn, and a bad value gets a 4xx that names it: as text, if a script asked."""

    @require_safe
    @wraps(view)
    def checked(request: HttpRequest, **parts: str) -> HttpResponse:
        try:
            with a_turn():
                return view(request, **parts)
        except InputError as error:
            status = getattr(error, "status", 400)
            if "X-Parts" in request.headers:
                return HttpResponse(str(error), "text/plain; charset=utf-8", status)
            return message_page(request, str(error), status)

    return checked
