"""The rest of a knockout, played as it is drawn."""

from itertools import groupby

import numpy as np

from formbook.events.brackets import CHAMPION, Feed, stages_on_losing
from formbook.events.knockout import Knockout, Tie
from formbook.events.outlook.dice import NOBODY, Dice
from formbook.matches import Array


def knockout_places(event: Knockout, bracket: list[Tie], dice: Dice) -> Array:
    numbers = {each.player: number for number, each in enumerate(event.entrants)}
    if event.finished:
        places = {row.player: row.place for row in event.table}
        return np.tile([places[player] for player in numbers], (dice.runs, 1))

    # NOBODY indexes the last item, so these two have a spare one.
    is_out = np.array([each.withdrawn for each in event.entrants] + [True])
    stages = np.full((dice.runs, len(is_out)), CHAMPION)
    on_losing = stages_on_losing([tie.slot for tie in bracket])
    through: dict[Feed, Array] = {}
    upper_winner = None

    def seated(tie: Tie, side: int) -> Array:
        if tie.awaited[side]:
            return through[tie.slot.feeds[side]]
        return np.full(dice.runs, numbers.get(tie.seats[side], NOBODY))

    # The matches of one round don't depend on one another, so they are played together.
    for (section, round, length), group in groupby(bracket, _round_of):
        ties = list(group)
        firsts, seconds = (np.array([seated(tie, side) for tie in ties]) for side in (0, 1))
        results = dice.play(firsts.T[..., None], seconds.T[..., None], length, draws=False).T
        won = (firsts != NOBODY) & (is_out[seconds] | (~is_out[firsts] & (results == 1)))
        known = np.array([[numbers.get(tie.winner, NOBODY)] for tie in ties])
        won = np.where(known == NOBODY, won, firsts == known)
        if (section, round) == ("final", 1):
            upper_winner = firsts
        elif section == "final":
            # The second final is not played where the upper half's winner won the first.
            won |= firsts == upper_winner
        winners, losers = np.where(won, firsts, seconds), np.where(won, seconds, firsts)
        through.update(zip((tie.slot.winner for tie in ties), winners, strict=True))
        through.update(zip((tie.slot.loser for tie in ties), losers, strict=True))
        # A round's losers all reach the same stage.
        if (stage := on_losing.get(ties[0].slot.loser)) is not None:
            np.put_along_axis(stages, losers.T, stage, axis=1)
    return _shared_places(stages[:, :-1])


def _round_of(tie: Tie) -> tuple[str, int, int | None]:
    return tie.slot.section, tie.slot.round, tie.length


def _shared_places(stages: Array) -> Array:
    """One more than the number of players who got further."""
    cells = np.arange(len(stages))[:, None] * (CHAMPION + 1) + stages
    counts = np.bincount(cells.ravel(), minlength=len(stages) * (CHAMPION + 1))
    no_further = counts.reshape(len(stages), -1).cumsum(axis=1)
    places: Array = 1 + stages.shape[1] - no_further.take(cells)
    return places
