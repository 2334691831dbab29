"""The parts of an address."""

import re
from datetime import date

from django.urls import register_converter
from django.urls.converters import IntConverter, StringConverter


class Id(IntConverter):
    # Within a database's integer.
    regex = "[0-9]{1,9}"


class Secret(StringConverter):
    regex = "[-A-Za-z0-9_]{1,64}"


class Colour:
    """It has no sign in an address."""

    regex = "[0-9a-f]{6}"

    def to_python(self, value: str) -> str:
        return f"#{value}"

    def to_url(self, value: str) -> str:
        return value.removeprefix("#")


class Day:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date) -> str:
        return str(value)


def parse_id(text: str) -> int | None:
    """Read an id from a form or a query string, by the same rule as in a path."""
    return int(text) if re.fullmatch(Id.regex, text) else None


def register() -> None:
    register_converter(Id, "id")
    register_converter(Secret, "secret")
    register_converter(Colour, "colour")
    register_converter(Day, "day")
