"""The lab's inputs, and reading them from a query string.

A redraw is too frequent to build a Django form for.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Self

from django.utils.formats import number_format
from django.utils.translation import gettext, pgettext

from formbook.charts.plot import round_step
from formbook.errors import InputError
from formbook.systems import system_named
from formbook.systems.system import System

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Query = Mapping[str, Any]

# Form's other parameters are fine points, or need scores, contexts or grounds.
_FORMS_SLIDERS = ("deviation", "drift", "match_drift", "form", "rust", "learning")
_LONGEST_VALUE = 40
PARAMETER_CONTEXT = "a rating system's parameter"


@dataclass(frozen=True)
class NumberField:
    """A slider or a number box. `value` is the default until the field is bound to a query."""

    name: str
    label: "StrOrPromise"
    value: float
    low: float
    high: float
    step: float = 1
    help: "StrOrPromise" = ""
    whole: bool = False

    def read(self, query: Query) -> float:
        """Return the query's value, or the default if it is blank. An error uses the label."""
        text = text_in(query, self.name)
        if not text:
            return self.value
        try:
            number = float(text)
        except ValueError:
            number = float("nan")
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            message = (
                gettext(
                    '%(label)s must be a whole number from %(low)s to %(high)s, not "%(text)s".'
                )
                if self.whole
                else gettext('%(label)s must be a number from %(low)s to %(high)s, not "%(text)s".')
            )
            low, high = (
                number_format(Decimal(f"{end:.12g}"), force_grouping=True)
                for end in (self.low, self.high)
            )
            raise InputError(
                message % {"label": self.label, "low": low, "high": high, "text": text}
            )
        return number

    def bound(self, query: Query) -> Self:
        return replace(self, value=self.read(query))

    def as_slider(self, value: float, low: float, high: float) -> Self:
        """Return the field over a useful range, which is stretched to hold `value`."""
        return replace(self, value=value, low=min(low, value), high=max(high, value))


def text_in(query: Query, name: str) -> str:
    return str(query.get(name, "")).strip()[:_LONGEST_VALUE]


@dataclass(frozen=True)
class SystemControls:
    """A menu of systems, and the sliders for the chosen one's parameters."""

    menu: str
    # The start of each parameter's name in the query, and its label in an error.
    prefix: str = ""
    label: "StrOrPromise" = "%(parameter)s"
    # Query names that mean something else on the page. A parameter's gets the menu's in front.
    reserved: tuple[str, ...] = ()

    def with_parameters(self, system: System, query: Query) -> System:
        """Return the system with those of its parameters that the query gives."""
        given: dict[str, Any] = {
            name: field.read(query)
            for name, field in self._fields(system).items()
            if text_in(query, field.name)
        }
        return replace(system, **given) if given else system

    def sliders(self, system: System) -> dict[str, NumberField]:
        """Return a slider for each adjustable parameter, by that one's name. K comes first."""
        sliders, parameters = {}, system.parameters()
        for name, field in self._fields(system).items():
            low, high = parameters[name].usual or (field.low, field.high)
            slider = replace(field, label=label_of(name), step=round_step((high - low) / 100))
            sliders[name] = slider.as_slider(field.value, low, high)
        return dict(sorted(sliders.items(), key=lambda item: item[0] != "k"))

    def drop_replaced(self, query: dict[str, str]) -> System | None:
        """If the menu has just changed, remove the old system's parameters and return that system.

        A form sends its menu's earlier choice as `was`, along with that choice's sliders.
        """
        name = query.pop(f"{self.prefix}was", "")[:_LONGEST_VALUE]
        if not name or name == query.get(self.menu, name):
            return None
        old = system_named(name)()
        for field in self._fields(old).values():
            query.pop(field.name, None)
        return old

    def _fields(self, system: System) -> dict[str, NumberField]:
        return {
            name: NumberField(
                f"{self.menu}-{name}" if name in self.reserved else self.prefix + name,
                self.label % {"parameter": label_of(name)},
                getattr(system, name),
                each.low,
                each.high,
                help=gettext(each.help),
            )
            for name, each in system.parameters().items()
            # No simulated side is at home, and `spread` is set by the pool's own slider.
            if each.usual
            and name not in ("advantage", "spread")
            and (system.name != "form" or name in _FORMS_SLIDERS)
        }


def label_of(name: str) -> str:
    return pgettext(PARAMETER_CONTEXT, english_label(name))


def english_label(name: str) -> str:
    """`make messages` puts this in the catalogues, for each parameter of each system."""
    return name.replace("_", " ").capitalize()
