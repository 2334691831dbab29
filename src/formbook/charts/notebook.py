"""Tables and charts in the forms that a notebook shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path

import polars as pl

from formbook.errors import InputError
from formbook.files import whole_file

MOST_ROWS = 25
_OTHER_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".eps")

# By a frame's column: its title, and the format of its figures. Text has no format.
Columns = Mapping[str, tuple[str, str | None]]


@dataclass(frozen=True, repr=False)
class Chart:
    """A picture. A notebook shows it, and `save` writes it as SVG."""

    svg: str

    def save(self, path: str | PathLike[str]) -> None:
        if Path(path).suffix.lower() in _OTHER_PICTURES:
            raise InputError(f"{path}: a chart is saved as SVG, so end its name in .svg.")
        with whole_file(Path(path)) as file:
            file.write(self.svg.encode())

    def __repr__(self) -> str:
        return '<Chart: .save("chart.svg") writes it to a file>'

    def _repr_svg_(self) -> str:
        return self.svg


def html_table(frame: pl.DataFrame, columns: Columns, caption: str, notes: Sequence[str]) -> str:
    """The first rows. A column that is missing or empty is left out."""
    shown = {
        name: column
        for name, column in columns.items()
        if name in frame and (frame[name].count() or frame.is_empty())
    }
    head = "".join(_cell("th", title, form) for title, form in shown.values())
    rows = (
        "".join(
            _cell("td", "" if row[name] is None else format(row[name], form or ""), form)
            for name, (_, form) in shown.items()
        )
        for row in frame.head(MOST_ROWS).iter_rows(named=True)
    )
    if len(frame) > MOST_ROWS:
        notes = [f"The first {MOST_ROWS} of {len(frame):,}. The rest are in .table.", *notes]
    # The two classes keep MathJax from reading what stands between dollar signs in names.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{escape(caption)}</strong></p>"
        f"<table><thead><tr>{head}</tr></thead>"
        f"<tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody></table>"
        f"{''.join(f'<p><small>{escape(note)}</small></p>' for note in notes if note)}</div>"
    )


def _cell(tag: str, text: str, form: str | None) -> str:
    return f'<{tag} style="text-align:{"left" if form is None else "right"}">{escape(text)}</{tag}>'
