"""A system's parameters: how they are declared, checked and read from text."""

import dataclasses
from collections.abc import Mapping, Sequence
from numbers import Number
from sys import float_info
from typing import Any, Self

from formbook.errors import InputError
from formbook.wording import did_you_mean

# Far above any rating scale, and low enough that squares and sums stay finite.
LARGEST = 1e9

_SWITCH_WORDS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def check_number(value: object, what: str, low: float = -LARGEST, high: float = LARGEST) -> float:
    """`value` as a float, if it is a number from `low` to `high`. NaN never is."""
    # The ABC is slow, so it is asked last. It admits Decimal, which databases return.
    if isinstance(value, (float, int, Number)):
        try:
            if low <= (number := float(value)) <= high:  # type: ignore[arg-type]
                return number
        except (OverflowError, TypeError, ValueError):
            pass
    wanted = f"a number from {low:,.16g} to {high:,.16g}"
    if high == float_info.max:
        wanted = "a finite number"
    raise InputError(f"{what} must be {wanted}, not {value!r}.")


def check_whole(value: object, what: str, low: int, high: float = LARGEST) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    number = check_number(value, what, low, high)
    if not number.is_integer():
        raise InputError(f"{what} must be a whole number, not {value!r}.")
    return int(number)


@dataclasses.dataclass(frozen=True)
class Parameter:
    """All that a form, a slider or a search needs to know of one parameter."""

    name: str
    default: float | bool
    help: str = ""
    low: float = -LARGEST
    high: float = LARGEST
    usual: tuple[float, float] | None = None
    tuned: bool = True

    def check(self, value: object) -> float | bool:
        if not isinstance(self.default, bool):
            return check_number(value, self.name, self.low, self.high)
        if value not in (True, False):
            raise InputError(f"{self.name} must be true or false, not {value!r}.")
        return bool(value)

    def parse(self, text: str) -> float | bool:
        if isinstance(self.default, bool):
            return self.check(_SWITCH_WORDS.get(text.strip().lower(), text))
        try:
            number = float(text)
        except ValueError:
            return self.check(text)
        return self.check(number)


def parameter(
    default: float | bool,
    help: str,
    *,
    low: float = -LARGEST,
    high: float = LARGEST,
    usual: tuple[float, float] | None = None,
    tuned: bool = True,
) -> Any:
    """Declare a field of a system. `low` and `high` are enforced; `usual` is the useful range.

    `tune` searches in and around that range, unless `tuned` is false.
    """
    facts = {"help": help, "low": low, "high": high, "usual": usual, "tuned": tuned}
    return dataclasses.field(default=default, metadata={Parameter: facts})


def parameters_of(kind: type) -> dict[str, Parameter]:
    """The parameters of a dataclass, by name."""
    return {
        field.name: Parameter(field.name, field.default, **field.metadata.get(Parameter, {}))  # type: ignore[arg-type]
        for field in dataclasses.fields(kind)
    }


class Parameterised:
    """A dataclass whose fields are checked parameters."""

    def __new__(cls, *unnamed: object, **settings: object) -> Self:
        if unnamed:
            known = ", ".join(cls.parameters())
            raise InputError(f"{cls.__name__} takes its parameters by name. It has {known}.")
        if any(isinstance(value, dataclasses.Field) for value in vars(cls).values()):
            raise InputError(f"Put @dataclass(frozen=True, kw_only=True) above {cls.__name__}.")
        for name in settings:
            cls.parameter_named(name)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            object.__setattr__(self, name, parameter.check(getattr(self, name)))

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """Each parameter's default, bounds and help."""
        return parameters_of(cls)

    def changed(self) -> dict[str, float | bool]:
        """The parameters that are not at their defaults."""
        return {
            name: getattr(self, name)
            for name, parameter in self.parameters().items()
            if getattr(self, name) != parameter.default
        }

    def settings(self, names: Sequence[str] = ()) -> list[str]:
        """The changed parameters, or those named, as they would be typed after --set."""
        values = {name: str(getattr(self, name)).lower() for name in names or self.changed()}
        return [f"{name}={value.removesuffix('.0')}" for name, value in values.items()]

    @classmethod
    def from_text(cls, settings: Mapping[str, str]) -> Self:
        """The system with these parameters, as typed on a command line or in a form."""
        return cls(
            **{name: cls.parameter_named(name).parse(text) for name, text in settings.items()}
        )

    @classmethod
    def parameter_named(cls, name: str) -> Parameter:
        known = cls.parameters()
        if name not in known:
            raise InputError(
                f'{cls.__name__} has no parameter "{name}".{did_you_mean(name, known)} '
                f"It has {', '.join(known)}."
            )
        return known[name]
