"""formbook tune --match"""

from formbook.cli.console import progress_bar, say
from formbook.cli.forecasting import as_options, name_set
from formbook.cli.output import about, as_json, print_data, print_text
from formbook.cli.rules import system_with
from formbook.errors import InputError
from formbook.matches import Matches
from formbook.moving_in import reproduce
from formbook.systems.system import System

_MOST_MISSES_LISTED = 8


def match_table(
    matches: Matches,
    table: str,
    kind: type[System] | None,
    settings: list[str],
    encoding: str | None,
    format: str,
) -> None:
    if settings and not kind:
        raise InputError("With --match, --set needs --system, to say whose parameter it holds.")
    given = system_with(kind, settings) if kind else None
    with progress_bar("Trying each system"):
        found = reproduce(matches, table, given, keep=map(name_set, settings), encoding=encoding)
    if format == "json":
        names = ("fit", "matched", "compared", "verdict", "notes", "absent", "later")
        facts = {name: getattr(found, name) for name in names}
        options, players = as_options(found.system), found.table.to_dicts()
        print_data(as_json(about(found.system) | {"options": options, **facts, "players": players}))
        return
    if found.fit == "none":
        advice = (
            "To carry on from the table as it is, give it as --opening, with only newer results."
        )
        raise InputError("\n".join([found.verdict, *found.notes, advice]))
    lines = [found.verdict]
    for row in found.table.head(_MOST_MISSES_LISTED).iter_rows(named=True):
        if not row["matches"]:
            new = f"{row['new']:.{found.system.decimals + 1}f}"
            lines.append(f"  {row['player']}: {row['old']:g} in the table, and {new} here")
    say("\n".join([*lines, *found.notes]), "" if found.fit == "exact" else "yellow")
    print_text(as_options(found.system))
