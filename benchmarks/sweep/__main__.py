"""Prints what is slowest, and what grows fastest. It takes over an hour.

Arguments choose among the parts and the shapes, as in: python -m benchmarks.sweep site "long names"
"""

import multiprocessing
import os
import sys
from itertools import product

import polars as pl

from benchmarks.sweep.parts import PARTS, REFUSED, measure
from benchmarks.sweep.shapes import SHAPES

SIZES = (3000, 100_000, 1_000_000)
MOST_GROWTH = 12
# Under this, growth is more the processor's cache and the clock than the work.
LEAST_SECONDS = 0.05


def main(chosen: list[str]) -> None:
    os.environ.pop("DATABASE_URL", None)
    parts, shapes = ([each for each in kind if each in chosen] or kind for kind in (PARTS, SHAPES))
    rows = []
    # Each in a fresh process, since Django opens one site and numba stays loaded.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for task in product(parts, shapes, SIZES):
            if task[:2] in REFUSED:
                continue
            timings = pool.apply(measure, task)
            rows += timings
            _, _, work, taken, _ = max(timings, key=lambda timing: timing[3])
            print(*task, f"{work}: {taken:.1f} s", sep=", ", file=sys.stderr)
    found = pl.DataFrame(rows, ["shape", "size", "work", "s", "MB"], orient="row")
    _report(found.pivot("size", index=["work", "shape"]))


def _report(found: pl.DataFrame) -> None:
    middle, large = SIZES[1:]
    found = found.with_columns(
        time=pl.col(f"s_{large}") / pl.col(f"s_{middle}"),
        memory=pl.col(f"MB_{large}") / pl.col(f"MB_{middle}"),
    ).drop(f"MB_{size}" for size in SIZES[:2])
    slow = found.sort(f"s_{large}", descending=True)
    steep = (pl.col("time") > MOST_GROWTH) | (pl.col("memory") > MOST_GROWTH)
    with pl.Config(
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=200,
        fmt_str_lengths=70,
        float_precision=3,
        tbl_formatting="ASCII_MARKDOWN",
        tbl_hide_column_data_types=True,
    ):
        print(
            "The slowest shape for each piece of work:",
            slow.unique("work", maintain_order=True, keep="first"),
        )
        print(
            f"Over {MOST_GROWTH} times the cost for ten times the matches:",
            slow.filter(steep, pl.col(f"s_{large}") > LEAST_SECONDS),
        )


if __name__ == "__main__":
    main(sys.argv[1:])
