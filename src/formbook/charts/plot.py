"""Lines, bands and marks on a pair of axes.

In a page, a plot takes its size and colours from the style sheet, by the classes given to it. Text
is placed by percentage and only the shapes stretch, so it reads as well on a phone as on a desk.
The scale is written to the left of the picture, where the page must leave a margin.
"""

import re
from collections.abc import Iterable
from html import escape
from math import ceil, floor, log10

import numpy as np

from formbook.matches import Array
from formbook.wording import local_number

# The axes' part of the height, in per cent. Labels go below it.
_TOP, _BOTTOM = 3, 89
_UNITS = 1000
_NUMERALS = np.array([str(number) for number in range(-_UNITS, 2 * _UNITS + 1)], object)


class Plot:
    """Plots with the same ranges can be laid one over another."""

    def __init__(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        self._x, self._y = x, y
        self._shapes: list[str] = []
        self._overlay: list[str] = []

    def line(self, xs: Array, ys: Array, kind: str = "line") -> None:
        self.lines(xs, ys[None], [kind])

    def lines(self, xs: Array, rows: Array, kinds: Iterable[str]) -> None:
        for points, kind in zip(self._points(xs, rows), kinds, strict=True):
            self._shapes.append(f'<polyline class="{kind}" points="{points}"/>')

    def band(self, xs: Array, lower: Array, upper: Array, kind: str = "band") -> None:
        (points,) = self._points(np.append(xs, xs[::-1]), np.append(upper, lower[::-1])[None])
        self._shapes.append(f'<polygon class="{kind}" points="{points}"/>')

    def upright(self, x: float, kind: str = "cursor") -> None:
        at = self._across(x)
        self._overlay.append(
            f'<line class="{kind}" x1="{at}" x2="{at}" y1="{_TOP}%" y2="{_BOTTOM}%"/>'
        )

    def dot(self, x: float, y: float, kind: str = "dot") -> None:
        self._overlay.append(
            f'<circle class="{kind}" cx="{self._across(x)}" cy="{self._down(y)}" r="4"/>'
        )

    def note(self, x: float, y: float, text: str, kind: str = "note") -> None:
        """Text just above a point."""
        place = f'x="{self._across(x)}" y="{self._down(y)}" dy="-9"'
        place += f' text-anchor="{self._anchor(x, 0.12)}"'
        self._overlay.append(f'<text class="{kind}" {place}>{xml_text(text)}</text>')

    def grid(self, lines: int = 4) -> None:
        for tick in round_numbers(*self._y, lines):
            y, label = self._down(tick), local_number(f"{tick:g}")
            self._overlay.append(
                f'<line class="grid" x1="0" x2="100%" y1="{y}" y2="{y}"/>'
                f'<text x="-6" y="{y}" dy="4" text-anchor="end">{label}</text>'
            )

    def labels(self, labels: Iterable[tuple[float, str]]) -> None:
        """Along the bottom."""
        self._overlay += [
            f'<text x="{self._across(x)}" y="98%" '
            f'text-anchor="{self._anchor(x, 0.03)}">{xml_text(text)}</text>'
            for x, text in labels
        ]

    def svg(self, description: str | None) -> str:
        """With no description it is hidden from screen readers, as suits a layer."""
        role = (
            'aria-hidden="true"'
            if description is None
            else f'role="img" aria-label="{escape(description)}"'
        )
        return f'<svg class="chart" {role}>{self._content()}</svg>'

    def document(self, description: str, style: str) -> str:
        """A file that needs no page."""
        frame = '<svg x="50" y="10" width="770" height="440" overflow="visible">'
        return svg_file(840, 460, description, style, f"{frame}{self._content()}</svg>")

    def _content(self) -> str:
        shapes, overlay = "".join(self._shapes), "".join(self._overlay)
        frame = f'y="{_TOP}%" height="{_BOTTOM - _TOP}%" viewBox="0 0 {_UNITS} {_UNITS}"'
        return f"<svg {frame} preserveAspectRatio='none'>{shapes}</svg>{overlay}"

    def _points(self, xs: Array, rows: Array) -> list[str]:
        """Numbers are looked up, since formatting each one would be most of a redraw's time."""
        shares = np.empty((*rows.shape, 2))
        shares[..., 0], shares[..., 1] = _share(xs, self._x), 1 - _share(rows, self._y)
        cells = (shares.clip(-1, 2) * _UNITS).round().astype(int) + _UNITS
        return [" ".join(row) for row in _NUMERALS[cells.reshape(len(rows), -1)].tolist()]

    def _across(self, x: float) -> str:
        return f"{100 * (x - self._x[0]) / (self._x[1] - self._x[0]):.2f}%"

    def _down(self, y: float) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * (y - self._y[0]) / (self._y[1] - self._y[0]):.2f}%"

    def _anchor(self, x: float, edge: float) -> str:
        share = (x - self._x[0]) / (self._x[1] - self._x[0])
        return "start" if share < edge else "end" if share > 1 - edge else "middle"


def svg_file(width: int, height: int, description: str, style: str, content: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" class="chart" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
        f"<title>{xml_text(description)}</title><style>{style}</style>"
        f'<rect width="100%" height="100%" fill="#fff"/>{content}</svg>\n'
    )


def xml_text(text: str) -> str:
    """XML has no way to write a control character, and one would spoil the whole file."""
    return escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text))


def _share(values: Array, ends: tuple[float, float]) -> Array:
    return (values - ends[0]) / (ends[1] - ends[0])


def round_step(rough: float) -> float:
    """The nearest of 1, 2 and 5 times a power of ten."""
    power = 10.0 ** floor(log10(rough))
    return min(
        (power * factor for factor in (1, 2, 5, 10)), key=lambda step: abs(log10(step / rough))
    )


def round_numbers(low: float, high: float, about: int) -> list[float]:
    step = round_step((high - low) / about)
    return [round(step * count, 10) for count in range(ceil(low / step), floor(high / step) + 1)]
