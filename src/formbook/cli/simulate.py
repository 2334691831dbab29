"""formbook simulate"""

from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from formbook.analysis import simulation
from formbook.charts import season
from formbook.charts.notebook import Chart
from formbook.cli.console import progress_bar, say
from formbook.cli.options import OUTPUT, Format
from formbook.cli.output import Column, about, as_json, figures, print_data, print_table
from formbook.cli.rules import system_with
from formbook.cli.saving import check_results_name, save_results
from formbook.spreadsheet import guarded_csv
from formbook.systems import system_named
from formbook.wording import plural

_SEASON, _RULES = (
    Parameter(group=Group("The season", sort_key=0)),
    Parameter(group=Group("Rating it", sort_key=1)),
)
_FILE = Parameter(group=OUTPUT, metavar="FILE")
_PLAYERS_SHOWN = 40


def simulate(
    *,
    players: Annotated[int, _SEASON] = 16,
    spread: Annotated[float | None, _SEASON] = None,
    rounds: Annotated[int, _SEASON] = 30,
    seasons: Annotated[int, _SEASON] = 1,
    seed: Annotated[int, _SEASON] = 0,
    length: Annotated[int, _SEASON] = 1,
    draws: Annotated[float, _SEASON] = 0,
    drift: Annotated[float, _SEASON] = 0,
    sides: Annotated[int, _SEASON] = 2,
    team_size: Annotated[int, _SEASON] = 1,
    story: Annotated[str | None, _SEASON] = None,
    system: Annotated[str, _RULES] = "elo",
    set: Annotated[list[str] | None, _RULES, Parameter(metavar="NAME=VALUE")] = None,
    untold: Annotated[bool, _RULES, Parameter(show_default=False)] = False,
    matches_of: Annotated[str | None, _RULES, Parameter(metavar="SYSTEM")] = None,
    scheduler: Annotated[str | None, _RULES, Parameter(metavar="ADDRESS")] = None,
    chart: Annotated[Path | None, _FILE] = None,
    output: Annotated[Path | None, _FILE, Parameter(alias="-o")] = None,
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Rate simulated seasons, and compare the ratings with the truth.

    For example: formbook simulate --spread 50 --seasons 200 --set k=16

    Args:
        players: How many there are.
        spread: How widely true strengths differ. The default is a newcomer's deviation.
        rounds: Everyone plays once in each.
        seasons: The figures are means over this many.
        seed: The same seed gives the same matches.
        length: Of every match.
        draws: How often equals draw, from 0 to 1.
        drift: How far a strength wanders in a round.
        sides: In each match.
        team_size: Players on each side.
        story: improver, newcomer or two-clubs.
        system: The rating system.
        set: Set a parameter, as in k=24.
        untold: Don't tell the system the spread, the drift and the draws.
        matches_of: Use the matches that this system would get, with the spread in its points.
        scheduler: Share the seasons out on the Dask cluster at this address.
        chart: Save the first season's chart, as SVG.
        output: Save the first season's results, to a .csv or .parquet file.
        format: A table to read, or unrounded data for a program.
    """
    chosen = system_with(system_named(system), set or [])
    if output:
        check_results_name(output)
    with progress_bar("Simulating"):
        run = simulation.simulate(
            chosen,
            players=players,
            spread=spread,
            rounds=rounds,
            seasons=seasons,
            seed=seed,
            length=length,
            draws=draws,
            drift=drift,
            sides=sides,
            team_size=team_size,
            story=story,
            tell=not untold,
            matches_of=matches_of,
            scheduler=scheduler,
        )
    if overruled := [
        name for name, value in chosen.changed().items() if value != getattr(run.system, name)
    ]:
        say(f"The season sets {', '.join(overruled)}. Pass --untold to use your own.", "yellow")
    if output:
        save_results(run.matches.to_frame(), output)
    if chart:
        Chart(_chart(run, story)).save(chart)

    if format == "json":
        summary = {"rho": run.rho, "margin": run.margin, "coverage": run.coverage}
        print_data(
            as_json(
                {
                    **about(run.system),
                    "seasons": seasons,
                    **summary,
                    "players": run.players.head(players),
                }
            )
        )
    elif format == "csv":
        print_data(guarded_csv(run.players))
    else:
        _print(run, players, f"{plural(players, 'player')}, {plural(rounds, 'round')}", seasons)


def _chart(run: simulation.Simulation, story: str | None) -> str:
    course = run.course
    strengths, ratings, margins = course.strengths[:, 0], course.ratings[:, 0], course.margins[:, 0]
    picked = season.notable_players(strengths, story)
    return season.season_plot(
        strengths, ratings, margins, picked, len(ratings) - 1, story
    ).document(season.DESCRIPTION, season.STYLE)


def _print(run: simulation.Simulation, players: int, subtitle: str, seasons: int) -> None:
    first, points = run.players.head(players), f".{run.system.decimals}f"
    ranks = {
        f"{name} rank": first[name].rank("min", descending=True) for name in ("rating", "strength")
    }
    table = first.with_columns(**ranks).sort("rating rank", "player").head(_PLAYERS_SHOWN)
    columns = [
        Column("#", figures(table["rating rank"], "d"), style="dim"),
        Column("Player", table["player"].to_list(), left=True),
        Column("Rating", figures(table["rating"], points), style="bold"),
        Column("±", figures(table["margin"], points), style="dim"),
        Column("Strength", figures(table["strength"], points)),
        Column("True #", figures(table["strength rank"], "d"), style="dim"),
    ]
    over = f"Over {plural(seasons, 'season')}"
    footer = [
        f"{over}: ρ {run.rho:.2f}, ± {run.margin:{points}}, "
        f"and {run.coverage:.0%} of bands held the truth."
    ]
    print_table(f"{run.system.label()}, first season", subtitle, columns, footer)
