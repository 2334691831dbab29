"""A line with a band around it, such as a rating and its ±."""

from collections.abc import Sequence

import numpy as np

from formbook.charts.plot import Plot
from formbook.matches import Array

_MOST_POINTS = 400


def band_chart(values: Array, margins: Array, labels: Sequence[str], description: str) -> str:
    """Points are evenly spaced, and `labels` are spread evenly under them. It needs two of each."""
    last = len(values) - 1
    picked = np.arange(len(values))
    if len(values) > _MOST_POINTS:
        spread = np.linspace(0, last, _MOST_POINTS).round().astype(int)
        picked = np.union1d(spread, [values.argmin(), values.argmax()])
    # A newcomer's band would squash the line, so the scale allows only for the usual one.
    reach = float(np.median(margins)) or 1.0
    plot = Plot((0, last), (values.min() - reach, values.max() + reach))
    plot.band(picked, (values - margins)[picked], (values + margins)[picked])
    plot.line(picked, values[picked])
    plot.grid()
    plot.labels(zip(np.linspace(0, last, len(labels)), labels, strict=True))
    plot.dot(last, values[-1])
    return plot.svg(description)
