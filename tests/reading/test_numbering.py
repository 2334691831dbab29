"""Every way of numbering values gives each cell its own text back."""

import polars as pl
import pytest

from formbook.reading.cells import numbering

NAMES = [f"Игрок {number % 700}" for number in range(2000)] + [None, "", "a", "A"]
RUNS = [name for name in NAMES[-60:] * 2 for _ in range(20)]


@pytest.mark.parametrize("way", ["categories", "hashes"])
@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        (NAMES, pl.String),
        (NAMES, pl.Categorical),
        (NAMES, pl.Enum(sorted({"unused", *NAMES} - {None}))),
        ([*range(-5, 900), None, 0], pl.Int64),
        (RUNS, pl.String),
    ],
    ids=["names", "categorical", "enum", "ids", "runs"],
)
def test_equal_cells_and_only_those_share_a_number(monkeypatch, way, values, dtype):
    monkeypatch.setattr(numbering, "_FEWEST_CELLS_TO_HASH", 10**9 * (way == "categories"))
    monkeypatch.setattr(numbering, "_SECONDS_A_CELL", 1.0)
    monkeypatch.setattr(numbering, "_ROWS_AT_ONCE", 300)
    # The table of hashes has to grow.
    monkeypatch.setattr(numbering, "_FIRST_TABLE_SIZE", 64)
    columns = [values, values[::-1]]
    codes, texts = numbering.number_values([pl.Series(column, dtype=dtype) for column in columns])
    for code, column in zip(codes, columns, strict=True):
        assert texts.gather(code).to_list() == ["" if v is None else str(v) for v in column]
    assert texts.filter(texts != "").is_unique().all()
