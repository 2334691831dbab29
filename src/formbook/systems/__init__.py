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
    modules = [
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    ]
    return {
        kind.name: kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, System) and vars(kind).get("title")
    }


def system_named(name: str) -> type[System]:
    """The system called `name`, whatever its case and hyphens."""
    systems = all_systems()
    for known, kind in systems.items():
        if name.lower().replace("-", "").replace("_", "") in (
            known.replace("-", ""),
            kind.alias or known,
        ):
            return kind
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
