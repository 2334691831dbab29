"""Writes club.csv beside this file: a simulated backgammon club, its players named for birds."""

from datetime import date
from pathlib import Path

import polars as pl

import formbook as fb

BIRDS = [
    "Avocet",
    "Bittern",
    "Curlew",
    "Dunlin",
    "Egret",
    "Fulmar",
    "Gannet",
    "Heron",
    "Ibis",
    "Jackdaw",
    "Kestrel",
    "Linnet",
]
ROUNDS_A_NIGHT = 2
FIRST_NIGHT = date(2025, 1, 7)

season = fb.simulate(fb.Fibs(), players=len(BIRDS), spread=150, rounds=100, length=5, seed=1)
birds = dict(zip(season.players["player"], BIRDS, strict=True))
first_won = pl.col("result") == 1
results = season.matches.to_frame().select(
    date=FIRST_NIGHT + pl.duration(weeks=(pl.col("date").rank("dense") - 1) // ROUNDS_A_NIGHT),
    winner=pl.when(first_won).then("a").otherwise("b").replace(birds),
    loser=pl.when(first_won).then("b").otherwise("a").replace(birds),
    length="length",
)
# The last two birds join in the autumn, so their ratings are still provisional.
latecomer = pl.any_horizontal(pl.col("winner", "loser").is_in(BIRDS[-2:]))
results = results.filter(~latecomer | (pl.col("date") >= date(2025, 10, 1)))
results.write_csv(Path(__file__).with_name("club.csv"))
