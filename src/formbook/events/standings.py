"""Standings from pairings, and the tie-breaks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from formbook.events.records import Entrant, Pairing, Player, Standing, members

# A criterion gives each of some level players a number, and more is better.
Criterion = Callable[[Sequence[Standing]], Sequence[float]]


class Tally:
    """Each player's totals, and what each has scored against each other."""

    def __init__(self, entrants: Iterable[Entrant], pairings: Iterable[Pairing]) -> None:
        self.rows = {
            each.player: Standing(0, each.player, each.box, withdrawn=each.withdrawn)
            for each in entrants
        }
        self.against: dict[Player, dict[Player, float]] = defaultdict(dict)
        self._opponents: dict[Player, Counter[Player]] = defaultdict(Counter)
        for pairing in pairings:
            if pairing.result is not None:
                lead = pairing.score[0] - pairing.score[1] if pairing.score else 0
                a, b = members(pairing.a), members(pairing.b)
                for player in a:
                    self._add(player, b, pairing.result, lead, pairing.kind == "match")
                for player in b:
                    self._add(player, a, 1 - pairing.result, -lead, pairing.kind == "match")
        for player, met in self._opponents.items():
            self.rows[player].buchholz = sum(self.rows[each].points * met[each] for each in met)

    def _add(
        self, player: Player, others: Sequence[Player], points: float, lead: float, played: bool
    ) -> None:
        row, against = self.rows[player], self.against[player]
        row.points += points
        for other in others:
            against[other] = against.get(other, 0) + points
        if played:
            row.played += 1
            row.won += points == 1
            row.drawn += points == 0.5
            row.lost += points == 0
            row.difference += lead
            self._opponents[player].update(others)
        elif points:
            # A free point counts as an opponent who did as well as the player.
            self._opponents[player][player] += 1

    def criterion(self, name: str) -> Criterion:
        if name == "head_to_head":
            return self._head_to_head
        return lambda rows: [getattr(row, name) for row in rows]

    def _head_to_head(self, rows: Sequence[Standing]) -> list[float]:
        """It decides only among players who have all met each other."""
        points = []
        for row in rows:
            against = self.against[row.player]
            others = [other.player for other in rows if other is not row]
            if not all(other in against for other in others):
                return [0] * len(rows)
            points.append(sum(against[other] for other in others))
        return points


def placed(rows: Iterable[Standing], criteria: Sequence[Criterion]) -> list[Standing]:
    """The rows in order, box by box. Players whom no criterion parts share a place."""
    table: list[Standing] = []
    for _, box in groupby(sorted(rows, key=lambda row: row.box), lambda row: row.box):
        above = len(table)
        for level in _level_groups(list(box), criteria):
            for row in level:
                row.place = len(table) - above + 1
            table += level
    return table


def _level_groups(rows: list[Standing], criteria: Sequence[Criterion]) -> Iterator[list[Standing]]:
    if len(rows) == 1 or not criteria:
        yield rows
        return
    best_first = sorted(zip(criteria[0](rows), rows, strict=True), key=lambda each: -each[0])
    for _, level in groupby(best_first, lambda each: each[0]):
        yield from _level_groups([row for _, row in level], criteria[1:])
