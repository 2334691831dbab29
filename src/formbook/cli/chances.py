"""The chances in a coming match, as `predict` and `smooth` print them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from formbook.cli.output import Column, figures

if TYPE_CHECKING:
    from formbook.engine.ratings import Ratings
    from formbook.engine.whole_history.smoothed import Smoothed

_TITLES = {
    "win": "Win",
    "draw": "Draw",
    "loss": "Loss",
    "first": "First",
    "expected": "Expected score",
}


def sides_of(ratings: "Ratings | Smoothed", typed: Sequence[str]) -> list[list[str]]:
    """A team is written Ann+Bob, unless someone is called that."""
    teams = ([side] if side in ratings else side.split("+") for side in typed)
    return [[ratings.name_of(name.strip()) for name in team] for team in teams]


def frame(ratings: "Ratings | Smoothed", sides: list[list[str]], **occasion: Any) -> pl.DataFrame:
    named = {"side": [" & ".join(side) for side in sides]}
    if len(sides) > 2:
        return pl.DataFrame(named | {"first": ratings.first_place(sides, **occasion)})
    win, draw, loss = ratings.chances(*sides, **occasion)
    expected = ratings.predict(*sides, **occasion)
    return pl.DataFrame(
        named
        | {"win": [win, loss], "draw": [draw, draw], "loss": [loss, win]}
        | {"expected": [expected, 1 - expected]}
    )


def columns(
    ratings: "Ratings | Smoothed", sides: list[list[str]], chances: pl.DataFrame, decimals: int
) -> list[Column]:
    strengths = [
        " & ".join(f"{ratings[name].rating:.{decimals}f}" for name in side) for side in sides
    ]
    never_drawn = "draw" in chances and not chances["draw"].sum()
    return [
        Column("Side", chances["side"].to_list(), left=True, wraps=True),
        Column("Rating", strengths, dispensable=1),
        *(
            Column(
                _TITLES[column.name],
                figures(column, ".1%"),
                dispensable=2 * (column.name == "expected"),
            )
            for column in chances.drop("side", *["draw", "expected"] * never_drawn)
        ),
    ]
