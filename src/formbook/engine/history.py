"""What a replay did to each player in each match."""

from typing import NamedTuple

import numpy as np
import polars as pl

from formbook.engine.loop import LAST_DAY
from formbook.engine.replay import Replayed
from formbook.engine.roster import Roster
from formbook.engine.table import last_played
from formbook.matches import Array, Matches
from formbook.systems.arithmetic import Arithmetic
from formbook.systems.explanation import Explanation
from formbook.systems.lineup import Lineup


def history_frame(matches: Matches, replayed: Replayed, opening: Roster) -> pl.DataFrame:
    """A row for each player in each match, in playing order."""
    before, after = replayed.before, replayed.after
    lengths = np.repeat(matches.fact("length"), matches.sizes)
    seats = matches.seats().with_columns(
        player=replayed.roster.names.shown.gather(replayed.players)
    )
    return seats.select(
        "match",
        pl.col("date") if "date" in seats else pl.lit(None, pl.Date).alias("date"),
        "player",
        _opponents(seats, matches).alias("opponent"),
        "side",
        "place",
        "result",
        pl.Series("expected", after[:, 2]),
        pl.Series("before", before[:, 0]),
        pl.Series("change", after[:, 0] - before[:, 0]),
        pl.Series("after", after[:, 0]),
        pl.Series("deviation", np.sqrt(after[:, 1])),
        pl.Series("experience", (before[:, 2] + lengths).astype(np.int64)),
        pl.Series("length", lengths.astype(np.int64)),
        *(name for name in ("club", "context") if name in seats),
        "line",
        pl.Series("deviation_before", np.sqrt(before[:, 1])),
        *(
            pl.Series(f"{name}_before", before[:, cell])
            for cell, name in enumerate(opening.system.extra_columns, 3)
        ),
        _days_idle(seats, replayed.players, opening).alias("days_idle"),
    )


def _days_idle(seats: pl.DataFrame, players: Array, opening: Roster) -> pl.Series:
    """By seat, the days since the player's previous match. Null if either day is unknown."""
    if "date" not in seats:
        return pl.repeat(None, len(seats), dtype=pl.Int64, eager=True)
    known = pl.Series(last_played(opening, opening.tally[:, LAST_DAY]))
    known = known.extend_constant(None, int(players.max(initial=0)) + 1)
    frame = pl.DataFrame({"player": players, "date": seats["date"], "last": known.gather(players)})
    previous = pl.col("date").shift().over("player").fill_null(pl.col("last"))
    return frame.select((pl.col("date") - previous).dt.total_days()).to_series()


def _opponents(seats: pl.DataFrame, matches: Matches) -> pl.Series:
    """The other side's names. A field has no one opponent."""
    if matches.all_duels:
        return seats["player"].gather(np.arange(len(seats)) ^ 1)
    two_sided = seats.filter(pl.col("side").last().over("match") == 2)
    others = two_sided.group_by("match", side=3 - pl.col("side")).agg(
        opponent=pl.col("player").str.join(" & ")
    )
    keys = seats.select("match", "side")
    return keys.join(others, on=["match", "side"], how="left", maintain_order="left")["opponent"]


class MatchInputs(NamedTuple):
    """All that a system's arithmetic is given for one match."""

    arithmetic: Arithmetic
    lineup: Lineup
    length: float
    edge: float

    def explain(self) -> list[Explanation]:
        """The arithmetic of each seat's change."""
        return self.arithmetic.explain_match(self.lineup, self.length, self.edge)


def explain_match(matches: Matches, replayed: Replayed, match: int) -> list[Explanation]:
    return match_inputs(matches, replayed, match).explain()


def match_inputs(matches: Matches, replayed: Replayed, match: int) -> MatchInputs:
    """What the replay gave the system for a match, which counts from 0."""
    start, end = matches.starts[match : match + 2].tolist()
    bounds = [*np.flatnonzero(matches.leads[start:end]).tolist(), end - start]
    lineup = Lineup.of(
        [tuple(state) for state in replayed.before[start:end].tolist()],
        matches.weights[start:end].tolist(),
        bounds,
        [float(matches.places[start + lead]) for lead in bounds[:-1]],
    )
    system = replayed.roster.system
    edge = system.advantage * bool(matches.fact("advantage")[match])
    length = float(matches.fact("length")[match])
    return MatchInputs(system.for_replay(), lineup, length, edge)
