"""A simulated season: each player's rating, round by round, against their true strength."""

from collections.abc import Sequence

import numpy as np

from formbook.charts.plot import Plot
from formbook.matches import Array
from formbook.wording import gettext, gettext_noop

DESCRIPTION = gettext_noop(
    "Ratings round by round as solid lines, and true strengths as dashed ones"
)
# For a file. A page has its own, in light and dark.
STYLE = (
    "polyline{fill:none;vector-effect:non-scaling-stroke;stroke:#bdb9ad;stroke-linejoin:round}"
    ".truth{stroke-dasharray:5 4}.band{fill:#14614a;opacity:.1}.grid{stroke:#000;opacity:.1}"
    ".p0,.p1,.p2{stroke-width:2}.p0{stroke:#14614a}.p1{stroke:#a3560b}.p2{stroke:#3558a8}"
    ".other{stroke-width:1;opacity:.5}"
    ".truth{stroke-width:1.25}text{font:13px sans-serif;fill:#66625a}"
)


def notable_players(strengths: Array, story: str | None, followed: int | None = None) -> list[int]:
    """Those to pick out: the strongest, weakest and middle player, after any hero or chosen one."""
    order = np.argsort(-strengths[-1]).tolist()
    usual = [order[0], order[-1], order[len(order) // 2]]
    if story == "two-clubs":
        half = len(order) // 2
        usual = [
            next(player for player in order if (player < half) == first) for first in (True, False)
        ]
    elif story:
        usual.insert(0, 0)
    return list(dict.fromkeys(usual if followed is None else [followed, *usual]))[:3]


def season_plot(
    strengths: Array,
    ratings: Array,
    margins: Array,
    picked: Sequence[int],
    until: int,
    story: str | None,
) -> Plot:
    """Arrays are by round and player. The first player picked has their band drawn."""
    rounds, players = len(ratings) - 1, ratings.shape[1]
    # The scale is set by the truth wherever it can be, so that it holds still while K moves.
    room = 0.2 * np.ptp(strengths) + 0.15 * margins[0].max()
    low, high = (
        min(strengths.min() - room, ratings.min()),
        max(strengths.max() + room, ratings.max()),
    )
    plot = Plot((0, rounds), (low, high))
    so_far, everything = np.arange(until + 1), np.arange(rounds + 1)
    followed, reach = ratings[so_far, picked[0]], margins[so_far, picked[0]]
    plot.band(so_far, followed - reach, followed + reach)
    others = [player for player in range(players) if player not in picked]

    def club(player: int) -> str:
        """In a story of two clubs, the colour of a picked player of the same one."""
        alike = [(each < players // 2) == (player < players // 2) for each in picked]
        return f"p{alike.index(True)}" if story == "two-clubs" else ""

    if others:
        plot.lines(
            so_far, ratings[so_far][:, others].T, [f"other {club(player)}" for player in others]
        )
    colours = [f"p{number}" for number in range(len(picked))]
    plot.lines(everything, strengths[:, picked].T, [f"truth {colour}" for colour in colours])
    plot.lines(so_far, ratings[so_far][:, picked].T, colours)
    plot.grid()
    label_rounds(plot, rounds)
    return plot


def label_rounds(plot: Plot, rounds: int) -> None:
    middle = [(rounds // 2, str(rounds // 2))] if rounds > 3 else []
    plot.labels([(0, "0"), *middle, (rounds, gettext("%(count)s rounds") % {"count": rounds})])
