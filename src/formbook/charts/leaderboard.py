"""The top of a table: each player's rating as a dot, on the line of its 95% band."""

import polars as pl

from formbook.charts.plot import round_numbers, svg_file, xml_text
from formbook.errors import InputError

ON_A_LEADERBOARD, _MOST_PLAYERS = 20, 500
_WIDTH, _LEFT, _RIGHT = 840, 210, 700
_ROW, _ABOVE, _BELOW = 24, 16, 52
_LONGEST_NAME = 24
_STYLE = (
    "text{font:13px sans-serif;fill:#66625a}.name{fill:#1f1d1a}.grid{stroke:#000;opacity:.1}"
    ".range{stroke:#14614a;stroke-width:3;stroke-linecap:round;opacity:.4}.rating{fill:#14614a}"
)


def leaderboard_chart(table: pl.DataFrame, decimals: int) -> str:
    """An SVG file, from rows of a league table."""
    if not 1 <= len(table) <= _MOST_PLAYERS:
        raise InputError(f"A leaderboard shows 1 to {_MOST_PLAYERS} players, not {len(table):,}.")
    reach = table["margin"].fill_null(0)
    low, high = (
        (table["rating"] - reach).to_numpy().min(),
        (table["rating"] + reach).to_numpy().max(),
    )
    spare = (high - low) / 40 or 1.0
    low, high, bottom = low - spare, high + spare, _ABOVE + _ROW * len(table)

    def across(rating: float) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * (rating - low) / (high - low):.1f}"

    shapes = []
    for tick in round_numbers(low, high, 6):
        x = across(tick)
        shapes.append(
            f'<line class="grid" x1="{x}" x2="{x}" y1="{_ABOVE}" y2="{bottom}"/>'
            f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{tick:g}</text>'
        )
    for row, (rank, name, rating, margin) in enumerate(
        table.select("rank", "player", "rating", "margin").rows()
    ):
        y, figures = _ABOVE + _ROW * row + _ROW // 2, f"{rating:.{decimals}f}"
        if margin is not None:
            figures += f" ± {margin:.{decimals}f}"
            ends = f'x1="{across(rating - margin)}" x2="{across(rating + margin)}"'
            shapes.append(f'<line class="range" {ends} y1="{y}" y2="{y}"/>')
        name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
        shapes.append(
            f'<text x="34" y="{y + 4}" text-anchor="end">{rank}</text>'
            f'<text class="name" x="44" y="{y + 4}">{xml_text(name)}</text>'
            f'<circle class="rating" cx="{across(rating)}" cy="{y}" r="4"/>'
            f'<text x="{_RIGHT + 16}" y="{y + 4}">{figures}</text>'
        )
    description = "Ratings, each with its 95% band" if table["margin"].count() else "Ratings"
    shapes.append(
        f'<text x="{(_LEFT + _RIGHT) // 2}" y="{bottom + 40}" text-anchor="middle">'
        f"{description}</text>"
    )
    return svg_file(_WIDTH, bottom + _BELOW, description, _STYLE, "".join(shapes))
