"""Saves ratings that every later release must open: python -m tests.engine.stored.make NAME..."""

import sys
from datetime import date, timedelta
from pathlib import Path

import formbook as fb
from formbook.engine.storage import VERSION

SYSTEMS = {
    "glicko2": fb.Glicko2(period=7, advantage=30),
    "weng-lin": fb.WengLin(beta=3),
    "form": fb.Form(drift=30),
}
PLAYERS = ["Ann", "Bob", "Cy", "Zoë", "Old hand"]


def season(first_day):
    """Duels, draws and doubles, with home sides, scores and contexts."""
    return [
        {
            "date": first_day + timedelta(4 * number),
            "home": PLAYERS[number % 4] + " & Old hand" * (number % 5 == 0),
            "away": PLAYERS[(number + 1 + number % 3) % 4],
            "home_score": number * 7 % 4,
            "away_score": number % 3,
            "context": ["clay", "grass"][number % 2],
        }
        for number in range(12)
    ]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        path = Path(__file__).with_name(f"{VERSION}-{name}.ratings")
        if path.exists():
            sys.exit(f"{path.name} exists, and is never made again.")
        old = fb.rate(season(date(2025, 1, 6)), SYSTEMS[name], groups="teams")
        ratings = fb.rate(season(date(2025, 9, 1)), opening=old, groups="teams")
        ratings.save(path)
        ratings.table.write_csv(path.with_suffix(".csv"))
