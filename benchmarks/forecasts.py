"""Log-loss on the last 30% of four real logs, beside peers tuned on the first 70%.

FORMBOOK_TEST_DATA=FOLDER python -m benchmarks.forecasts
"""

import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import formbook as fb
from benchmarks import forecast_peers as peers

# For each log: its file, its columns, and the most that tuned Form may score.
LOGS = {
    "ATP tennis": ("sport/atp.csv", {"length": "best_of", "context": "surface"}, 0.597),
    "International football": ("sport/football.csv", {}, 0.548),
    "NFL": ("sport/nfl.csv", {}, 0.627),
    "A backgammon club": ("backgammon/club-matches.md", {}, 0.663),
}
PEERS = {"riix": peers.by_riix, "openskill": peers.by_openskill, "trueskill": peers.by_trueskill}


def _published(path: Path, matches: fb.Matches) -> np.ndarray | None:
    """The NFL's file holds the forecasts that FiveThirtyEight made."""
    if path.name != "nfl.csv":
        return None
    return pl.read_csv(path)["elo_prob1"].to_numpy()[matches.facts["line"].to_numpy() - 2]


def _like_for_like(matches: fb.Matches) -> float:
    """Tuned Form, told no more than the peers: who won, when, and who was at home."""
    known = [name for name in ("line", "date", "time", "advantage") if name in matches.facts]
    bare = replace(matches, facts=matches.facts.select(known))
    return fb.evaluate(bare, fb.tune(bare, fb.Form)).scores[0].log_loss


def main(folder: Path) -> int:
    titles = [
        "Data",
        "Scored",
        "Elo, K 32",
        *PEERS,
        "Published",
        "Form, like for like",
        "Form",
        "Form, tuned",
        "Goal",
    ]
    print(f"| {' | '.join(titles)} |\n|---|{'--:|' * (len(titles) - 1)}")
    missed = 0
    for title, (name, columns, goal) in LOGS.items():
        matches = fb.read(folder / name, columns=columns)
        found = fb.evaluate(matches, [fb.Elo(k=32), fb.Form(), fb.tune(matches, fb.Form)])
        elo, untuned, tuned = (score.log_loss for score in found.scores)
        seen, results = len(matches) - found.scored, peers.results_of(matches)
        others = [peer(matches, seen) for peer in PEERS.values()]
        losses = [
            None if forecasts is None else peers.log_loss(forecasts[seen:], results[seen:])
            for forecasts in (*others, _published(folder / name, matches))
        ]
        row = (elo, *losses, _like_for_like(matches), untuned, tuned)
        cells = ["" if loss is None else f"{loss:.4f}" for loss in row]
        met = tuned <= goal and untuned < elo and tuned < min(filter(None, losses))
        missed += not met
        verdict = f"{goal} {'met' if met else 'MISSED'}"
        print(f"| {' | '.join([title, f'{found.scored:,}', *cells, verdict])} |", flush=True)
    return missed


if __name__ == "__main__":
    if "FORMBOOK_TEST_DATA" not in os.environ:
        sys.exit("Set FORMBOOK_TEST_DATA to the folder of real results files.")
    sys.exit(main(Path(os.environ["FORMBOOK_TEST_DATA"])))
