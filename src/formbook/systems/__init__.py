"""The rating systems. A module here that defines a named `System` is found by itself."""

import pkgutil
from functools import cache
from importlib import import_module

from formbook.errors import InputError
from formbook.systems.system import System
from formbook.wording import did_you_mean, gettext


@cache
def all_systems() -> dict[str, type[System]]:
    """Formbook's own systems, by their names on the command line."""
    return {kind.name: kind for module in _modules() for kind in _systems_in(module)}


@cache
def _modules() -> list[str]:
    return [found.name for found in pkgutil.iter_modules(__path__)]


@cache
def _systems_in(module: str) -> list[type[System]]:
    return [
        kind
        for kind in vars(import_module(f"{__name__}.{module}")).values()
        if isinstance(kind, type) and issubclass(kind, System) and vars(kind).get("title")
    ]


def system_named(name: str) -> type[System]:
    """The system called `name`, whatever its case and hyphens."""
    wanted = name.lower().replace("-", "").replace("_", "")
    # The file of that name is tried first, which spares importing the others.
    for module in sorted(_modules(), key=lambda module: module.replace("_", "") != wanted):
        for kind in _systems_in(module):
            if wanted in (kind.name.replace("-", ""), kind.alias or kind.name):
                return kind
    systems = all_systems()
    raise InputError(
        gettext('There is no system "%(name)s".%(suggestion)s The systems are %(systems)s.')
        % {
            "name": name,
            "suggestion": did_you_mean(name, systems),
            "systems": ", ".join(sorted(systems)),
        }
    )


def as_system(system: System | type[System] | str) -> System:
    """A system as given, or one with default parameters from its class or name."""
    if isinstance(system, str):
        system = system_named(system)
    if isinstance(system, type) and issubclass(system, System):
        system = system()
    if not isinstance(system, System):
        raise InputError(f"Expected a rating system, such as formbook.Elo(), not {system!r}.")
    return system
