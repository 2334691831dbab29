"""Calibration: what favourites were expected to score, against what they scored."""

import numpy as np
import polars as pl

from formbook.charts.plot import Plot, round_numbers

DESCRIPTION = (
    "What favourites scored, in per cent, against what they were expected to score. "
    "Honest forecasts lie along the dashed line, inside its band of luck."
)
# For a file. A page has its own, in light and dark.
STYLE = (
    "polyline{fill:none;vector-effect:non-scaling-stroke;stroke-width:2;stroke-linejoin:round}"
    ".truth{stroke:#66625a;stroke-width:1.25;stroke-dasharray:5 4}"
    ".band{fill:#66625a;opacity:.12}.grid{stroke:#000;opacity:.1}"
    "text{font:13px sans-serif;fill:#66625a}"
) + "".join(
    f"polyline.p{number}{{stroke:{colour}}}circle.p{number},text.p{number}{{fill:{colour}}}"
    for number, colour in enumerate(("#14614a", "#a3560b", "#3558a8"))
)
_MOST_SYSTEMS = 3


def calibration_chart(calibration: pl.DataFrame) -> str:
    """An SVG file."""
    return calibration_plot(calibration).document(DESCRIPTION, STYLE)


def calibration_plot(calibration: pl.DataFrame) -> Plot:
    """From `Evaluation.calibration`: the best three systems, and the best one's band of luck."""
    systems = calibration.partition_by("system")[:_MOST_SYSTEMS]
    shown = pl.concat(systems)
    expected, actual, luck = 100 * shown.select("expected", "actual", "margin").to_numpy().T
    right = min(max(expected.max() + 3, 60), 100)
    low = min(actual.min() - 2, (expected - luck).min(), 48)
    high = min(max(actual.max() + 2, (expected + luck).max(), right), 100)
    plot = Plot((50, right), (low, high))
    best = slice(len(systems[0]))
    plot.band(expected[best], (expected - luck)[best], (expected + luck)[best])
    plot.line(np.array([50, right]), np.array([50, right]), "truth")
    plot.grid(5)
    plot.labels((tick, f"{tick:g}%") for tick in round_numbers(50, right, 5))
    for number, system in reversed(list(enumerate(systems))):
        xs, ys = 100 * system.select("expected", "actual").to_numpy().T
        plot.line(xs, ys, f"p{number}")
        for x, y in zip(xs, ys, strict=True):
            plot.dot(x, y, f"p{number}")
        key = high - (high - low) * (0.13 + 0.06 * number)
        plot.note(50, key, system["system"][0], f"note p{number}")
    plot.note(50, high - (high - low) * 0.07, "Favourites scored, %")
    plot.note(right, low, "They were expected to score. Honest forecasts stay in the grey.")
    return plot
