"""Quick stand-ins for the pairing of rounds that are not yet drawn."""

from collections import Counter

import numpy as np

from formbook.events.open_play import OpenPlay
from formbook.events.outlook.dice import NOBODY
from formbook.events.outlook.league import League
from formbook.events.swiss import Swiss
from formbook.matches import Array

# To avoid a rematch, a player looks at so many of those next below them.
_OPPONENTS_TRIED = 5
_LOTS = 1 << 32


def play_swiss_rounds(event: Swiss, league: League) -> None:
    """Each round is paired down the table, passing over those already met."""
    present, numbers = league.start.present, league.start.numbers
    if len(present) < 2:
        return
    runs, rounds = league.runs, event.options["rounds"]
    # By run, player and round.
    opponents = np.full((*league.points.shape, rounds), NOBODY, np.int16)
    byes = np.zeros(league.points.shape, int)
    for each in event.drawn:
        if each.kind == "bye":
            byes[:, numbers[each.a]] += 1
        elif each.kind == "match":
            one, other = numbers[each.a], numbers[each.b]
            opponents[:, [one, other], each.round - 1] = other, one

    for round in range(event.round + 1, rounds + 1):
        order = _down_the_table(league)
        if len(present) % 2:
            # The lowest of those who have had fewest byes gets this one.
            lowest_first = order[:, ::-1]
            bye = lowest_first[runs, byes[runs, lowest_first].argmin(axis=1, keepdims=True)]
            order = order[order != bye].reshape(len(runs), -1)
            byes[runs, bye] += 1
            league.give_bye(bye)
        _part_those_who_have_met(order, opponents[..., : round - 1])
        a, b = order[:, ::2], order[:, 1::2]
        opponents[runs, a, round - 1], opponents[runs, b, round - 1] = b, a
        league.play(a[..., None], b[..., None], event.length_in(round))


def _down_the_table(league: League) -> Array:
    """By run, the players who are present. Those who are level are shuffled."""
    present, count = league.start.present, league.points.shape[1]
    halves = (2 * league.points[:, present]).astype(np.int64)
    lots = league.dice.random.integers(_LOTS, size=halves.shape)
    # Sorting numbers that end in the player is several times as fast as `argsort`.
    order: Array = np.sort((lots - halves * _LOTS) * count + present) % count
    return order


def _part_those_who_have_met(order: Array, opponents: Array) -> None:
    """Neighbours in `order` are to play. Bring up the nearest fresh opponent for each, in place."""
    met = opponents[np.arange(len(order))[:, None], order[:, :-2:2]] == order[:, 1:-1:2, None]
    # By run and pair. Few are in doubt, so every run goes straight to its next. The last must play.
    doubtful = np.zeros((len(order), order.shape[1] // 2), bool)
    doubtful[np.nonzero(met)[:2]] = True
    while len(runs := np.flatnonzero(doubtful[:, :-1].any(axis=1))):
        seat = 2 * doubtful.argmax(axis=1)[runs] + 1
        near = np.minimum(seat[:, None] + np.arange(_OPPONENTS_TRIED), order.shape[1] - 1)
        earlier = opponents[runs, order[runs, seat - 1]]
        met = (order[runs[:, None], near][:, :, None] == earlier[:, None, :]).any(axis=2)
        fresh = seat + met.argmin(axis=1)
        order[runs, seat], order[runs, fresh] = order[runs, fresh], order[runs, seat]
        doubtful[runs, fresh // 2] = True
        doubtful[runs, seat // 2] = False


def play_open_rounds(event: OpenPlay, league: League) -> None:
    """Who will be free is unknown, so those with matches left meet at random."""
    rounds, team = event.options["rounds"] or 0, 2 if event.options["doubles"] else 1
    given = Counter(player for each in event.drawn for player in each.players)
    played, runs = np.array([given[player] for player in league.start.numbers]), league.dice.runs
    present = league.start.present
    while len(left := present[played[present] < rounds]) >= 2 * team:
        left = left[np.argsort(played[left], kind="stable")]
        left = left[: len(left) - len(left) % (2 * team)]
        played[left] += 1
        order = league.dice.random.permuted(np.tile(left, (runs, 1)), axis=1)
        seats = order.reshape(runs, -1, 2, team)
        league.play(seats[:, :, 0], seats[:, :, 1], event.length_in(played[left].max()))
