"""A few players' ratings over the years, each with its band."""

import numpy as np
import polars as pl

from formbook.charts.plot import Plot
from formbook.errors import InputError

_COLOURS = ("#14614a", "#a3560b", "#3558a8", "#8a2f6b", "#4a4740")
_STYLE = (
    "polyline{fill:none;vector-effect:non-scaling-stroke;stroke:currentColor;stroke-width:2}"
    ".band{opacity:.12}.grid{stroke:#000;opacity:.1}text{font:13px sans-serif;color:#66625a}"
    "polygon,circle,text{fill:currentColor}"
    "text[class]{font-weight:bold;stroke:#fff;stroke-width:4;paint-order:stroke}"
    + "".join(f".p{number}{{color:{colour}}}" for number, colour in enumerate(_COLOURS))
)
_MOST_POINTS = 1000
_LINES_OF_TEXT = 26


def check_count(players: int) -> None:
    if not 1 <= players <= len(_COLOURS):
        raise InputError(f"A chart shows 1 to {len(_COLOURS)} players, not {players}. Name them.")


def careers_chart(history: pl.DataFrame) -> str:
    """An SVG file, from `player`, `rating` and `margin` by `date`, or else by `match`."""
    along = "date" if "date" in history else "match"
    days = history[along].to_physical().drop_nulls().to_numpy()
    if not len(days) or days.min() == days.max():
        raise InputError(
            "A chart needs ratings on two or more days: dated results, and a drift."
            if along == "date"
            else "A chart of careers needs two or more matches."
        )
    history = history.with_columns(pl.col("margin").fill_null(0))
    ratings = history["rating"].to_numpy()
    reach = np.median(history["margin"]) + np.ptp(ratings) / 10 or 1.0
    plot = Plot((days.min(), days.max()), (ratings.min() - reach, ratings.max() + reach))
    careers, ends = history.partition_by("player"), []
    for number, career in enumerate(careers):
        picked = np.linspace(0, len(career) - 1, min(len(career), _MOST_POINTS)).round()
        xs, ys, margins = (
            career[name].to_physical().to_numpy()[picked.astype(int)]
            for name in (along, "rating", "margin")
        )
        plot.band(xs, ys - margins, ys + margins, f"band p{number}")
        plot.line(xs, ys, f"p{number}")
        plot.dot(xs[-1], ys[-1], f"p{number}")
        ends.append((ys[-1], xs[-1], career["player"][0], f"p{number}"))
    # Names that would overlap are stacked.
    below, line = -np.inf, (np.ptp(ratings) + 2 * reach) / _LINES_OF_TEXT
    for y, x, name, kind in sorted(ends):
        plot.note(x, below := max(y, below + line), name, kind)
    plot.grid()
    ticks = np.unique(np.linspace(days.min(), days.max(), 5).astype(int)).tolist()
    plot.labels(
        (tick, str(np.datetime64(tick, "D")) if along == "date" else f"Match {tick:,}")
        for tick in ticks
    )
    names = ", ".join(career["player"][0] for career in careers)
    return plot.document(f"Ratings of {names}", _STYLE)
