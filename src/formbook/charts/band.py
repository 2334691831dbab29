"""A line with a band around it.

The picture takes its size and colours from the page's style sheet. Labels are placed by percentage
and only the shapes stretch, so text is as readable on a phone as on a desk. The scale is
written to the left of the picture, where the page must leave a margin.
"""

from collections.abc import Sequence
from html import escape
from math import ceil, floor, log10

import numpy as np

from formbook.matches import Array

_MOST_POINTS = 400
_GRID_LINES = 4
# The plot's part of the height, in per cent. Dates go below it.
_TOP, _BOTTOM = 3, 89


def band_chart(values: Array, margins: Array, labels: Sequence[str], description: str) -> str:
    """Points are evenly spaced, and `labels` are spread evenly under them. It needs two of each."""
    picked = np.linspace(0, len(values) - 1, min(len(values), _MOST_POINTS)).round().astype(int)
    picked = np.union1d(picked, [values.argmin(), values.argmax()])
    # A newcomer's band would squash the line, so the scale allows only for the usual one.
    reach = float(np.median(margins)) or 1.0
    low, high = values.min() - reach, values.max() + reach
    x = 1000 * picked / (len(values) - 1)
    line, upper, lower = (
        1000 * (high - values[picked] - sign * margins[picked]) / (high - low)
        for sign in (0, 1, -1)
    )

    grid = []
    for tick in _round_numbers(low, high):
        y = _level(tick, low, high)
        grid.append(
            f'<line class="grid" x1="0" x2="100%" y1="{y}" y2="{y}"/><text x="-6" y="{y}" '
            f'dy="4" text-anchor="end">{tick:g}</text>'
        )
    for index, label in enumerate(labels):
        anchor = "start" if index == 0 else "end" if index == len(labels) - 1 else "middle"
        grid.append(
            f'<text x="{100 * index / (len(labels) - 1):.0f}%" y="98%" '
            f'text-anchor="{anchor}">{escape(label)}</text>'
        )
    return (
        f'<svg class="chart" role="img" aria-label="{escape(description)}">'
        f'<svg y="{_TOP}%" height="{_BOTTOM - _TOP}%" viewBox="0 0 1000 1000" '
        'preserveAspectRatio="none">'
        f'<polygon class="band" points="{_points(x, upper)} {_points(x[::-1], lower[::-1])}"/>'
        f'<polyline class="line" points="{_points(x, line)}"/>'
        f"</svg>{''.join(grid)}"
        f'<circle class="latest" cx="100%" cy="{_level(values[-1], low, high)}" r="3"/></svg>'
    )


def _level(value: float, low: float, high: float) -> str:
    return f"{_TOP + (_BOTTOM - _TOP) * (high - value) / (high - low):.1f}%"


def _points(xs: Array, ys: Array) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in zip(xs.tolist(), ys.tolist(), strict=True))


def _round_numbers(low: float, high: float) -> list[float]:
    rough = (high - low) / _GRID_LINES
    power = 10.0 ** floor(log10(rough))
    step = min(
        (power * factor for factor in (1, 2, 5, 10)), key=lambda step: abs(log10(step / rough))
    )
    return [step * count for count in range(ceil(low / step), floor(high / step) + 1)]
