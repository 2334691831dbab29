"""What some matches, such as a night's or a season's, came to for each of their players."""

import polars as pl

from formbook.engine.loop import DRAWS, LOSSES, WINS
from formbook.matches import Array
from formbook.site.standings.log import Log
from formbook.site.standings.tables import outcomes


def seats_frame(log: Log, indices: Array) -> pl.DataFrame:
    """Return a row for each player in each match, in playing order.

    `index` is the match's position in the log.
    """
    seats, owner = log.seats_in(indices)
    before, after = log.seats["before"][seats], log.seats["after"][seats]
    return pl.DataFrame(
        {
            "index": indices[owner],
            "id": log.seats["player"][seats],
            "outcome": outcomes(log, seats),
            "before": before[:, 0],
            "after": after[:, 0],
            "variance": after[:, 1],
            "expected": after[:, 2],
            "experience": before[:, 2].astype(int) + log.matches["length"][indices][owner],
        }
    )


def totals(seats: pl.DataFrame) -> pl.DataFrame:
    """Sum the seats by player.

    `change` is from these matches alone, and the figures after it are those after the last of them.
    """
    outcome = pl.col("outcome")
    return seats.group_by("id", maintain_order=True).agg(
        wins=(outcome == WINS).sum(),
        draws=(outcome == DRAWS).sum(),
        losses=(outcome == LOSSES).sum(),
        change=(pl.col("after") - pl.col("before")).sum(),
        rating=pl.col("after").last(),
        variance=pl.col("variance").last(),
        experience=pl.col("experience").last(),
    )
