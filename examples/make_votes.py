"""Writes votes.csv: made-up votes between six made-up language models.

Voters like a long answer, by 30 points for each hundred words, and "magpie" is wordy.
"""

import csv
import random
from pathlib import Path

# Each model's true rating, and the usual length of its answers in hundreds of words.
MODELS = {
    "tern": (1120, 3),
    "plover": (1050, 2),
    "swift": (1040, 3),
    "wren": (1000, 2),
    "magpie": (1000, 7),
    "dunlin": (900, 3),
}

chance = random.Random(1)
with Path(__file__).with_name("votes.csv").open("w", newline="") as file:
    rows = csv.writer(file, lineterminator="\n")
    rows.writerow(["a", "b", "result", "length_gap", "topic"])
    for _ in range(1200):
        a, b = chance.sample(list(MODELS), 2)
        longer = round(MODELS[a][1] - MODELS[b][1] + chance.gauss(0, 2), 1)
        expected = 1 / (1 + 10 ** ((MODELS[b][0] - MODELS[a][0] - 30 * longer) / 400))
        # Half of the votes are the mean of two opinions, which makes some of them ties.
        opinions = [chance.random() < expected for _ in range(chance.choice([1, 2]))]
        result = f"{sum(opinions) / len(opinions):g}"
        rows.writerow([a, b, result, longer, chance.choice(["code", "prose"])])
