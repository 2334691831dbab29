"""A table of ratings, as `rate` and `smooth` print it."""

from typing import TYPE_CHECKING, Any

import polars as pl

from formbook.cli.output import Column, figures
from formbook.wording import plural

if TYPE_CHECKING:
    from formbook.engine.ratings import Ratings
    from formbook.engine.whole_history.smoothed import Smoothed


def summary(ratings: "Ratings | Smoothed", players: int) -> str:
    counts = f"{plural(len(ratings.matches), 'match')}, {plural(players, 'player')}"
    return f"{counts}, as of {ratings.day}" if ratings.day else counts


def counts(ratings: "Ratings | Smoothed") -> dict[str, Any]:
    skipped = [row._asdict() for row in ratings.skipped]
    return {"as_of": ratings.day, "matches": len(ratings.matches), "skipped": skipped}


def columns(table: pl.DataFrame, decimals: int, *, with_experience: bool = False) -> list[Column]:
    """Those that would say nothing are left out."""
    points = f".{decimals}f"
    marked = [
        rating + ("?" if provisional else " ")
        for rating, provisional in zip(
            figures(table["rating"], points), table["provisional"], strict=True
        )
    ]
    wanted = {
        "margin": table["margin"].count(),
        "experience": with_experience or (table["experience"] != table["matches"]).any(),
        "draws": table["draws"].sum(),
        "last_played": table["last_played"].count(),
    }
    return [
        Column("#", figures(table["rank"], "d"), style="dim"),
        Column("Player", table["player"].to_list(), left=True),
        Column("Rating ", marked, style="bold"),
        *(
            Column(title, figures(table[name], form), style=style, dispensable=dispensable)
            for name, title, form, style, dispensable in (
                ("margin", "±", points, "dim", 0),
                ("experience", "Exp", "d", "", 1),
                ("matches", "Played", "d", "", 2),
                ("wins", "Won", "d", "", 3),
                ("draws", "Drawn", "d", "", 3),
                ("losses", "Lost", "d", "", 3),
                ("last_played", "Last played", "", "dim", 4),
            )
            if wanted.get(name, True)
        ),
    ]


def footer(shown: pl.DataFrame, players: int) -> list[str]:
    key = "± is a 95% band." + " ? marks a provisional rating." * shown["provisional"].any()
    cut = f"The top {len(shown):,} of {players:,}. Pass --top 0 for all."
    return [key] * bool(shown["margin"].count()) + [cut] * (len(shown) < players)
