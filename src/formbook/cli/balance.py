"""formbook balance"""

from typing import Annotated

import polars as pl
from cyclopts import Parameter

from formbook import matchmaking
from formbook.cli.options import OUTPUT, Format, Reading
from formbook.cli.output import Column, about, as_json, print_data, print_table
from formbook.cli.present import PLAYERS, Newcomers, PlayersFile, rate_and_list, rating_of
from formbook.cli.rules import Rules
from formbook.spreadsheet import guarded_csv

Rule = Annotated[list[str] | None, Parameter(group=PLAYERS, metavar="NAME+NAME")]


def balance(
    *file_and_players: str,
    players: PlayersFile = None,
    teams: Annotated[int, Parameter(group=PLAYERS, metavar="N")] = 2,
    together: Rule = None,
    apart: Rule = None,
    newcomers: Newcomers = False,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Make even teams from the players who are there.

    For example: formbook balance club.csv Ann Bob Cy Di --apart Ann+Bob

    Args:
        file_and_players: The results, then the players.
        players: A file with a player on each line.
        teams: How many teams to make.
        together: Players who must share a team. May be repeated.
        apart: Players of whom no two may share a team. May be repeated.
        newcomers: Take a name without a rating for a newcomer.
        format: A table to read, or unrounded data for a program.
    """
    ratings, names = rate_and_list(file_and_players, players, rules, reading)
    joined, parted = (
        [[name.strip() for name in rule.split("+")] for rule in typed or []]
        for typed in (together, apart)
    )
    made = matchmaking.balance(
        ratings, names, teams, together=joined, apart=parted, newcomers=newcomers
    )
    system, sides = ratings.system, [[rating_of(ratings, name) for name in team] for team in made]
    strengths, firsts = system.strengths(sides), ratings.first_place(sides, neutral=True)
    frame = pl.DataFrame({"player": made, "strength": strengths, "first": firsts})
    frame = frame.with_row_index("team", 1)
    if format == "json":
        print_data(as_json({**about(system), "teams": frame.rename({"player": "players"})}))
    elif format == "csv":
        print_data(guarded_csv(frame.explode("player")))
    else:
        columns = [
            Column("Team", [str(number) for number in frame["team"]]),
            Column("Players", [", ".join(team) for team in made], left=True, wraps=True),
            Column("Strength", [f"{each:.{system.decimals}f}" for each in strengths]),
            Column("Wins", [f"{each:.1%}" for each in firsts], dispensable=1),
        ]
        print_table("Teams", system.label(), columns)
