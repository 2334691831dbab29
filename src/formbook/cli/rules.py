"""The options that say how to rate. Their help loads every system, which few site jobs need."""

from dataclasses import dataclass, field
from typing import Annotated

from cyclopts import Group, Parameter

from formbook.cli.options import named_values
from formbook.systems import all_systems, system_named
from formbook.systems.system import System


def _parameter_lists() -> str:
    return "\n".join(
        f"- {name}: {', '.join(kind.parameters())}" for name, kind in all_systems().items()
    )


@Parameter(name="*", group=Group("Rating them", sort_key=1))
@dataclass(frozen=True)
class Rules:
    system: Annotated[
        str | None,
        Parameter(
            metavar="NAME",
            help=f"One of {', '.join(all_systems())}. "
            "The default is fibs where matches have lengths, weng-lin for partial play, else elo.",
        ),
    ] = None
    set: Annotated[
        list[str],
        Parameter(
            metavar="NAME=VALUE",
            help=f"Set a parameter, as in k=24.\n\n{_parameter_lists()}",
            show_default=False,
        ),
    ] = field(default_factory=list)
    opening: Annotated[
        str | None,
        Parameter(
            metavar="FILE",
            help="Ratings to start from: "
            "the columns player, rating and perhaps experience and deviation.",
        ),
    ] = None
    as_of: Annotated[
        str | None, Parameter(metavar="DATE", help="Stop at the end of this day, as in 2026-01-31.")
    ] = None

    def named_system(self) -> System | None:
        return None if self.system is None else self.with_settings(system_named(self.system))

    def with_settings(self, kind: type[System]) -> System:
        return system_with(kind, self.set)


def system_with(kind: type[System], typed: list[str]) -> System:
    """A system, with parameters as they were typed after --set."""
    settings = named_values(typed, "--set", "NAME=VALUE")
    return kind.from_text({name.lower().replace("-", "_"): value for name, value in settings})
