"""formbook pair-up"""

from typing import Annotated

import polars as pl
from cyclopts import Parameter

from formbook import matchmaking
from formbook.cli.console import say
from formbook.cli.options import OUTPUT, Format, Reading
from formbook.cli.output import Column, about, as_json, figures, print_data, print_table
from formbook.cli.present import PLAYERS, Newcomers, PlayersFile, rate_and_list, rating_of
from formbook.cli.rules import Rules
from formbook.spreadsheet import guarded_csv


def pair_up(
    *file_and_players: str,
    players: PlayersFile = None,
    recent: Annotated[int, Parameter(group=PLAYERS, metavar="N")] = 3,
    sat_out: Annotated[list[str] | None, Parameter(group=PLAYERS, metavar="NAME")] = None,
    newcomers: Newcomers = False,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Pair a queue for close matches between fresh opponents.

    For example: formbook pair-up club.csv Ann Bob Cy Di

    Args:
        file_and_players: The results, then the players in the order in which they joined the queue.
        players: A file with a player on each line.
        recent: Avoid the opponents from this many of each player's last matches.
        sat_out: A player who has sat out already. Repeat it for each time.
        newcomers: Take a name without a rating for a newcomer.
        format: A table to read, or unrounded data for a program.
    """
    ratings, names = rate_and_list(file_and_players, players, rules, reading)
    pairs = matchmaking.pair_up(
        ratings, names, recent=recent, sat_out=sat_out or (), newcomers=newcomers
    )
    expected = [
        ratings.predict(rating_of(ratings, a), rating_of(ratings, b), neutral=True)
        for a, b in pairs
    ]
    frame = pl.DataFrame(pairs, ["a", "b"], orient="row").with_columns(expected=pl.Series(expected))
    left = matchmaking.left_out(ratings, names, pairs)
    footer = [f"{name} sits out." for name in left]
    if format == "json":
        sitting = {"sits_out": left[0] if left else None}
        print_data(as_json({**about(ratings.system), "pairs": frame, **sitting}))
    elif format == "csv":
        for line in footer:
            say(line)
        print_data(guarded_csv(frame))
    else:
        columns = [
            Column("Player", frame["a"].to_list(), left=True),
            Column("Against", frame["b"].to_list(), left=True),
            Column("Expected score", figures(frame["expected"], ".1%"), dispensable=1),
        ]
        print_table("Pairs", ratings.system.label(), columns, footer)
