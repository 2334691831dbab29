"""The rest of a knockout, played as it is drawn."""

import numpy as np

from formbook.events.brackets import CHAMPION, Feed, stages_on_losing
from formbook.events.knockout import Knockout
from formbook.events.outlook.dice import NOBODY, Dice
from formbook.matches import Array


def knockout_places(event: Knockout, dice: Dice) -> Array:
    numbers = {each.player: number for number, each in enumerate(event.entrants)}
    if event.finished:
        places = {row.player: row.place for row in event.table}
        return np.tile([places[player] for player in numbers], (dice.runs, 1))

    # NOBODY indexes the last item, so these two have a spare one.
    is_out = np.array([each.withdrawn for each in event.entrants] + [True])
    stages = np.full((dice.runs, len(is_out)), CHAMPION)
    bracket = event.bracket
    on_losing = stages_on_losing([tie.slot for tie in bracket])
    through: dict[Feed, Array] = {}
    upper_winner = None
    for tie in bracket:
        slot = tie.slot
        a, b = (
            through[feed] if awaited else np.full(dice.runs, numbers.get(seat, NOBODY))
            for feed, seat, awaited in zip(slot.feeds, tie.seats, tie.awaited, strict=True)
        )
        if tie.winner is not None:
            a_wins = a == numbers[tie.winner]
        else:
            result = dice.play(a[:, None, None], b[:, None, None], tie.length, draws=False)[:, 0]
            a_wins = (a != NOBODY) & (is_out[b] | (~is_out[a] & (result == 1)))
        if (slot.section, slot.round) == ("final", 1):
            upper_winner = a
        elif slot.section == "final":
            # The second final is not played where the upper half's winner won the first.
            a_wins |= a == upper_winner
        through[slot.winner], through[slot.loser] = np.where(a_wins, a, b), np.where(a_wins, b, a)
        if slot.loser in on_losing:
            stages[np.arange(dice.runs), through[slot.loser]] = on_losing[slot.loser]
    return _shared_places(stages[:, :-1])


def _shared_places(stages: Array) -> Array:
    """One more than the number of players who got further."""
    places = np.ones(stages.shape, int)
    for stage in np.unique(stages):
        places += (stages == stage).sum(axis=1, keepdims=True) * (stages < stage)
    return places
