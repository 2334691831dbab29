"""Choosing the next matches in open play, from those who are free."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from statistics import median

import numpy as np

from formbook.events.attendance import Attendance
from formbook.events.matches_left import MatchesLeft
from formbook.events.matching import cheapest_pairs, shortlist
from formbook.events.records import Entrant, Pairing, Player, Side, members

# Nobody is kept waiting for an opponent who has played this many matches fewer, as a latecomer has.
_FAR_BEHIND = 4
_PARTS = 10**6
_OPPONENTS_TRIED = 24
# Those further back in the queue than this, beyond the seats to fill, must wait their turn.
_SPARE_PLAYERS = 64
# In doubles, the first in the queue plays with three of the next so many.
_PARTNERS_TRIED = 11

# By player, some of their pairings.
Past = Mapping[Player, Sequence[Pairing]]


class Room:
    """The players who are still in, and whom those at the head of the queue have played."""

    def __init__(self, present: Attendance, at_boards: Past, seats: int) -> None:
        self._past, self._at_boards, self._owed = present.past, at_boards, present.owed
        self._still_in, queue = present.still_in, present.queue[: seats + _SPARE_PLAYERS]
        self.free = [each.player for each in queue]
        self.is_idle = not at_boards
        self.strength = _strengths(queue, present.ratings)
        self.turn = {each.player: each.turn for each in queue}
        self.opponents: dict[Player, Counter[Player]] = defaultdict(Counter)
        self.partners: dict[Player, Counter[Player]] = defaultdict(Counter)
        self.whites: Counter[Player] = Counter()
        for player in self.free:
            for pairing in self._past[player]:
                self._note(player, members(pairing.a), members(pairing.b))

    def _note(self, player: Player, a: Sequence[Player], b: Sequence[Player]) -> None:
        side, others, colour = (a, b, 1) if player in a else (b, a, -1)
        self.whites[player] += colour
        for other in others:
            self.opponents[player][other] += 1
        for partner in side:
            self.partners[player][partner] += 1

    def played(self, player: Player) -> int:
        """A match that is being played counts."""
        return len(self._past[player]) + (player in self._at_boards)

    @cached_property
    def left(self) -> MatchesLeft | None:
        if not self._owed:
            return None
        return MatchesLeft.of(
            self._owed,
            lambda player: (*self._past[player], *self._at_boards.get(player, ())),
        )

    def singles(self, boards: int) -> list[tuple[Side, Side]]:
        """The best matches that don't spoil the end of the night, so long as somebody plays."""
        barred: list[Sequence[Player]] = []
        best = matches = self._singles(boards, barred)
        while self.left and (harmful := self.left.first_harmful(matches)):
            barred.append(harmful)
            matches = self._singles(boards, barred)
        return best[:1] if self.is_idle and not matches else matches

    def _singles(self, boards: int, barred: Sequence[Sequence[Player]]) -> list[tuple[Side, Side]]:
        """Two who have met wait for others to finish, rather than meet again out of turn."""
        free = self.free
        if len(free) < 2:
            return []
        met, seats = np.zeros((len(free), len(free)), int), {p: at for at, p in enumerate(free)}
        for player, seat in seats.items():
            for other in self.opponents[player].keys() & seats.keys():
                met[seat, seats[other]] = self.opponents[player][other]
        fewest = np.array([self._fewest_meetings(player) for player in free])
        allowed = met <= np.minimum.outer(fewest, fewest)
        np.fill_diagonal(allowed, False)
        if self.is_idle and not allowed.any():
            allowed[:] = True
        for pair in barred:
            one, other = map(free.index, pair)
            allowed[one, other] = allowed[other, one] = False
        strengths = np.array([self.strength[player] for player in free])
        gaps = (strengths[:, None] - strengths) ** 2
        costs = (_PARTS * gaps / (gaps.max() or 1)).astype(np.int64) + _PARTS * len(free) * met
        allowed &= shortlist(np.where(allowed, costs, costs.max() + 1), _OPPONENTS_TRIED)
        # Leaving out someone who has waited longer outweighs any gap in rating.
        waits = [(self.turn[player], self.played(player)) for player in free]
        places = np.unique(waits, axis=0, return_inverse=True)[1].ravel()
        costs += (costs.max() + 1) * len(free) * (places[:, None] + places)

        first = min(2 * boards, len(free))
        while True:
            pairs = cheapest_pairs(costs[:first, :first], allowed[:first, :first])
            if len(pairs) >= boards or first == len(free):
                return [self._by_colour(free[one], free[other]) for one, other in pairs]
            first += 1

    def _fewest_meetings(self, player: Player) -> int:
        least, met, meetings = self.played(player) - _FAR_BEHIND, self.opponents[player], []
        for rival in self._still_in:
            if rival != player and self.played(rival) > least:
                if not met[rival]:
                    return 0
                meetings.append(met[rival])
        return min(meetings, default=0)

    def _by_colour(self, one: Player, other: Player) -> tuple[Side, Side]:
        return (one, other) if self.whites[one] <= self.whites[other] else (other, one)

    def doubles(self, boards: int) -> list[tuple[Side, Side]]:
        """If the queue would leave someone short of matches, those who have had fewest go first."""
        seats = 4 * min(boards, len(self.free) // 4)
        fewest_first = sorted(self.free, key=self.played)
        in_turn = self._mixed(seats), self.free[:seats]
        for playing in (*in_turn, fewest_first[:seats], fewest_first[:4]):
            matches = self._doubles(playing)
            if not (self.left and self.left.first_harmful([a + b for a, b in matches])):
                return matches
        return []

    def _mixed(self, seats: int) -> list[Player]:
        """The head of the queue. If it ends within a four, it parts those who have met most."""
        if not 0 < seats < len(self.free):
            return self.free[:seats]
        last = self.turn[self.free[seats - 1]]
        ahead = [each for each in self.free if self.turn[each] < last]
        level = [each for each in self.free if self.turn[each] == last]
        if len(level) > 4:
            return self.free[:seats]

        def cost(chosen: Sequence[Player]) -> tuple[float, ...]:
            four = [*ahead, *chosen][-4:]
            resting = [each for each in level if each not in chosen]
            pairs = [*combinations(four, 2), *combinations(resting, 2)]
            return (
                sum(map(self.played, chosen)),
                min(map(self._cost, _line_ups(four)))[0],
                sum((self.partners[a][b] + self.opponents[a][b]) ** 2 for a, b in pairs),
            )

        return [*ahead, *min(combinations(level, seats - len(ahead)), key=cost)]

    def _doubles(self, playing: list[Player]) -> list[tuple[Side, Side]]:
        """A four who have just played wait for others to finish, so that the room mixes."""
        if len(playing) == 4 and not self.is_idle:
            last = {max((one.number for one in self._past[each]), default=None) for each in playing}
            if len(last) == 1 and None not in last:
                return []
        matches = []
        while playing:
            a, b = min(_line_ups(playing[: _PARTNERS_TRIED + 1]), key=self._cost)
            matches.append((a, b))
            playing = [player for player in playing if player not in a + b]
        return matches

    def _cost(self, teams: tuple[tuple[Player, ...], tuple[Player, ...]]) -> tuple[float, ...]:
        a, b = teams
        together = self.partners[a[0]][a[1]] + self.partners[b[0]][b[1]]
        against = sum(self.opponents[one][other] for one in a for other in b)
        gap = sum(self.strength[each] for each in a) - sum(self.strength[each] for each in b)
        return together, abs(gap), against


def _line_ups(players: Sequence[Player]) -> Iterator[tuple[tuple[Player, ...], tuple[Player, ...]]]:
    """Every match of two against two in which the first player is."""
    first, *others = players
    for partner in others:
        for opponents in combinations((each for each in others if each != partner), 2):
            yield (first, partner), opponents


def _strengths(entrants: Sequence[Entrant], ratings: Sequence[float]) -> dict[Player, float]:
    """Ratings where there are any, with the middle one for a newcomer, or else the seeding."""
    if not ratings:
        return {each.player: -each.seed for each in entrants}
    middle = median(ratings) if any(each.rating is None for each in entrants) else 0
    return {each.player: middle if each.rating is None else each.rating for each in entrants}
