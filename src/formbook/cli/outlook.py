"""formbook outlook"""

from typing import Annotated

import numpy as np
import polars as pl
from cyclopts import Parameter

from formbook.cli.fixtures import FIXTURES, FixtureColumns, rate_and_read
from formbook.cli.options import OUTPUT, Format, Reading
from formbook.cli.output import Column, about, as_json, print_data, print_table
from formbook.cli.rules import Rules
from formbook.cli.work import read_files
from formbook.errors import InputError
from formbook.spreadsheet import guarded_csv
from formbook.wording import plural

_MOST_PLACES_SHOWN = 24


def outlook(
    *files: str,
    played: Annotated[list[str] | None, Parameter(group=FIXTURES, metavar="FILE")] = None,
    points: Annotated[str, Parameter(group=FIXTURES, metavar="WIN,DRAW,LOSS")] = "1,0.5,0",
    seasons: Annotated[int, Parameter(group=FIXTURES, metavar="N")] = 10_000,
    seed: Annotated[int, Parameter(group=FIXTURES, metavar="N")] = 0,
    fixture_column: FixtureColumns = None,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Give each player's chance of each final place in a league.

    For example: formbook outlook results.csv fixtures.csv --points 3,1,0

    Args:
        files: The results to rate, then the fixtures. A lone file holds both.
        played: The league's results so far, which count for points. The default is those of the
            fixtures that have a result.
        points: The points for a win, a draw and a loss.
        seasons: How many times to play the fixtures.
        seed: Another number draws other seasons.
        fixture_column: The fixtures' column for a role: a, b, home, away, date, length, context
            or neutral.
        format: A table to read, or unrounded data for a program.
    """
    try:
        win, draw, loss = map(float, points.split(","))
    except ValueError:
        raise InputError(f'--points takes three numbers, as in 3,1,0, not "{points}".') from None
    ratings, fixtures = rate_and_read(files, fixture_column, rules, reading, played_apart=True)
    so_far = read_files(played, reading) if played else fixtures.played
    frame = ratings.outlook(
        fixtures, played=so_far, points=(win, draw, loss), seasons=seasons, seed=seed
    )
    counts = {"played": len(so_far), "fixtures": len(fixtures.coming), "seasons": seasons}
    if format == "json":
        print_data(as_json({**about(ratings.system), **counts, "places": frame}))
    elif format == "csv":
        print_data(guarded_csv(frame))
    else:
        subtitle = f"{ratings.system.label()}, {len(so_far):,} played and "
        subtitle += f"{len(fixtures.coming):,} to play, {plural(seasons, 'season')}"
        footer = ["The chance of each place, in per cent. Players who end level draw lots."]
        if not len(so_far):
            footer.append("Everyone starts on no points. Pass --played for the results so far.")
        print_table("Outlook", subtitle, _columns(frame), footer)


def _columns(frame: pl.DataFrame) -> list[Column]:
    """A narrow terminal loses the middle places first."""
    count = frame["player"].n_unique()
    chances, places = frame["chance"].to_numpy().reshape(count, count), np.arange(1, count + 1)
    from_an_end = np.minimum(places - 1, count - places)
    return [
        Column("Player", frame["player"].gather_every(count).to_list(), left=True),
        Column("Mean", [f"{mean:.1f}" for mean in chances @ places], style="bold"),
        *(
            Column(str(at + 1), list(map(_per_cent, chances[:, at])), dispensable=int(distance))
            for at, distance in enumerate(from_an_end)
            if distance < _MOST_PLACES_SHOWN // 2
        ),
    ]


def _per_cent(chance: float) -> str:
    """Rounding must not make anything look certain."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "<1" if chance < 0.5 else ">99"
    return f"{100 * chance:.0f}" if chance else "-"
