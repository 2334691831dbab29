"""Each entrant's chance of each place in an event, from their ratings.

As in a league's outlook, each run draws one error for each rating, and each match adds its luck.
"""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from scipy.special import ndtr

from formbook.engine.forecasts import Forecast
from formbook.engine.outlook import MOST_SEASONS, luck_cuts
from formbook.engine.roster import Roster
from formbook.errors import InputError
from formbook.events.event import Event
from formbook.events.outlook import final_places, seats_in_a_run
from formbook.events.outlook.dice import of_players
from formbook.matches import Array, Matches
from formbook.names import Names
from formbook.systems.parameters import check_whole

# Runs are played in batches, to bound the memory.
_SEATS_AT_ONCE = 1 << 21
_MOST_PAIRS_IN_ALL = 2 * 10**10


class _Odds:
    """Every pair of entrants' forecast, worked out once for each length."""

    def __init__(self, event: Event, roster: Roster, day: date | None, draws: float) -> None:
        shown = pl.Series([str(each.player) for each in event.entrants])
        self.names = Names(shown, exact=True)
        self._ratings = roster, day, draws
        self._known: dict[int, tuple[Array, Array]] = {}

    def at(self, length: int) -> tuple[Array, Array]:
        """How far each player's error sways a match, and by pair where a win and a loss begin."""
        if length not in self._known:
            (roster, day, draws), count = self._ratings, len(self.names)
            pairs = np.column_stack(np.triu_indices(count, 1))
            facts = pl.select(line=pl.int_range(len(pairs)) + 1, length=length)
            matches = Matches.of_sides(
                self.names,
                pairs.astype(np.int32),
                np.zeros(pairs.shape, np.int8),
                np.ones(2, bool),
                facts,
            )
            forecast = Forecast.of(roster, matches, day, draws, level=True)
            by_seat, win_above, loss_below = luck_cuts(forecast, day)
            sway, cuts = np.zeros(count), np.zeros((count, count, 2))
            sway[pairs.ravel()] = by_seat
            # A pair's two lie together, since a large table is slow to look things up in.
            cuts[*pairs.T] = np.column_stack([win_above, loss_below])
            cuts[*pairs.T[::-1]] = -cuts[*pairs.T, ::-1]
            self._known[length] = sway, cuts.reshape(-1, 2)
        return self._known[length]


@dataclass
class _Dice:
    runs: int
    random: np.random.Generator
    odds: _Odds

    def __post_init__(self) -> None:
        self._errors = self.random.standard_normal((self.runs, len(self.odds.names)))

    def play(self, a: Array, b: Array, length: int | None, *, draws: bool = True) -> Array:
        sway, cuts = self.odds.at(length or 1)
        pulls = [sway[side] * of_players(self._errors, side) for side in (a, b)]
        lead, (ours, theirs) = (pulls[0] - pulls[1]).mean(axis=2), (a[..., None], b[..., None, :])
        between = cuts.take(ours * len(sway) + theirs, axis=0)
        win_above, loss_below = (between[..., end].mean(axis=(2, 3)) for end in (0, 1))
        if draws:
            lead += self.random.standard_normal(lead.shape)
            return np.where(lead > win_above, 1, np.where(lead < loss_below, 0, 0.5))
        win, loss = ndtr(lead - win_above), ndtr(loss_below - lead)
        return np.where(self.random.random(lead.shape) * (win + loss) < win, 1.0, 0.0)


def event_chances(
    event: Event, roster: Roster, day: date | None, draws: float, runs: int, seed: int
) -> pl.DataFrame:
    """A row for each player and place, with the best mean place first.

    Ratings stand on `day`, and equals draw the share `draws`.
    """
    runs = check_whole(runs, "seasons", 1, MOST_SEASONS)
    random = np.random.default_rng(check_whole(seed, "seed", 0, 2**63))
    entrants, odds = event.entrants, _Odds(event, roster, day, draws)
    count = len(entrants)
    if runs > (most := _MOST_PAIRS_IN_ALL // count**2):
        raise InputError(f"An event of this size can be played out at most {most:,} times.")
    tally, at_once = np.zeros(count * count), max(_SEATS_AT_ONCE // seats_in_a_run(event), 8)
    play_out = final_places(event)
    for start in range(0, runs, at_once):
        places = play_out(_Dice(min(at_once, runs - start), random, odds))
        tally += np.bincount((np.arange(count) * count + places - 1).ravel(), minlength=len(tally))
    chances, boxes = tally.reshape(count, count) / runs, np.array([each.box for each in entrants])
    best_first = np.lexsort((chances @ np.arange(count), boxes))
    players = pl.Series([each.player for each in entrants], strict=False)
    frame = pl.DataFrame(
        {
            "player": players.gather(best_first.repeat(count)),
            "place": np.tile(np.arange(1, count + 1), count),
            "chance": chances[best_first].ravel(),
            "box": boxes[best_first].repeat(count),
        }
    ).filter(pl.col("place") <= pl.len().over("box") // count)
    return frame if boxes.max() > 1 else frame.drop("box")
