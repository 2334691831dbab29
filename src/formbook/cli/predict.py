"""formbook predict"""

from typing import Annotated, Any

import polars as pl
from cyclopts import Group, Parameter

from formbook.cli.console import say
from formbook.cli.options import OUTPUT, Format, Reading, Rules
from formbook.cli.output import Column, about, as_json, figures, print_data, print_table
from formbook.cli.work import describe, rate_files, split_files
from formbook.engine.ratings import Ratings
from formbook.errors import InputError
from formbook.spreadsheet import guarded_csv
from formbook.systems.additive import Additive

_MATCH = Group("The match", sort_key=0)
_TITLES = {
    "win": "Win",
    "draw": "Draw",
    "loss": "Lose",
    "first": "First",
    "expected": "Expected score",
}


def predict(
    *file_and_sides: str,
    length: Annotated[int, Parameter(group=_MATCH, metavar="N")] = 1,
    neutral: Annotated[bool, Parameter(group=_MATCH, show_default=False)] = False,
    context: Annotated[str | None, Parameter(group=_MATCH, metavar="NAME")] = None,
    rules: Rules = Rules(),
    reading: Reading = Reading(),
    format: Annotated[Format, Parameter(group=OUTPUT)] = "table",
) -> None:
    """Give the chances in a coming match.

    For example: formbook predict club.csv Ann Bob --length 7

    Args:
        file_and_sides: The results, then two or more sides. Write a team as Ann+Bob.
        length: The match's length, for FIBS and Form.
        neutral: The first side has no home advantage.
        context: The match's context, such as a surface, for Form.
        format: A table to read, or unrounded data for a program.
    """
    files, typed = split_files(file_and_sides)
    if len(typed) < 2:
        raise InputError(
            "Name the results and two or more sides: formbook predict club.csv Ann Bob"
        )
    ratings = rate_files(files, rules, reading)
    is_form = ratings.system.name == "form"
    if context and not is_form:
        say(f"{ratings.system.title} takes no account of contexts. Try --system form.", "yellow")
    sides = [_team(ratings, side) for side in typed]
    occasion = {"length": length, "neutral": neutral, "context": context}
    frame = pl.DataFrame(
        {"side": [" & ".join(side) for side in sides], **_chances(ratings, sides, occasion)}
    )
    quality = (
        {"quality": ratings.quality(sides, neutral=neutral)}
        if isinstance(ratings.system, Additive)
        else {}
    )

    if format == "json":
        print_data(as_json({**about(ratings.system), "length": length, **quality, "sides": frame}))
    elif format == "csv":
        print_data(guarded_csv(frame))
    else:
        points = f".{ratings.system.decimals}f"
        strengths = [
            " & ".join(f"{ratings[name].rating:{points}}" for name in side) for side in sides
        ]
        columns = [
            Column("Side", frame["side"].to_list(), left=True, wraps=True),
            Column("Rating", strengths, dispensable=1),
        ]
        unwanted = ["side"] + ["draw", "expected"] * ("draw" in frame and not frame["draw"].sum())
        columns += [
            Column(
                _TITLES[column.name],
                figures(column, ".1%"),
                dispensable=2 * (column.name == "expected"),
            )
            for column in frame.drop(unwanted)
        ]
        subtitle = describe(ratings.system)
        if ratings.system.name == "fibs" or (is_form and length > 1):
            subtitle += f", length {length}"
        if is_form and context:
            subtitle += f", {context}"
        footer = [f"Match quality: {value:.2f}" for value in quality.values()]
        print_table("Chances", subtitle, columns, footer)


def _team(ratings: Ratings, typed: str) -> list[str]:
    names = [typed] if typed in ratings else typed.split("+")
    return [ratings.name_of(name.strip()) for name in names]


def _chances(
    ratings: Ratings, sides: list[list[str]], occasion: dict[str, Any]
) -> dict[str, list[float]]:
    if len(sides) > 2:
        return {"first": ratings.first_place(sides, **occasion)}
    win, draw, loss = ratings.chances(*sides, **occasion)
    expected = ratings.predict(*sides, **occasion)
    return {
        "win": [win, loss],
        "draw": [draw, draw],
        "loss": [loss, win],
        "expected": [expected, 1 - expected],
    }
