"""The parts of an address."""

from datetime import date

from django.urls import register_converter
from django.urls.converters import IntConverter, StringConverter


class Id(IntConverter):
    # Within a database's integer.
    regex = "[0-9]{1,9}"


class Secret(StringConverter):
    regex = "[-A-Za-z0-9_]{1,64}"


class Day:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date) -> str:
        return str(value)


def register() -> None:
    register_converter(Id, "id")
    register_converter(Secret, "secret")
    register_converter(Day, "day")
