"""Even teams: the split whose strongest and weakest teams are closest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from formbook.errors import InputError
from formbook.matches import Array
from formbook.wording import listing, plural

_MOST_NAMES_QUOTED = 8


def team_sizes(players: int, teams: int) -> list[int]:
    """They differ by one at most, and the larger come first."""
    return [players // teams + (team < players % teams) for team in range(teams)]


@dataclass(frozen=True, eq=False)
class Problem:
    """Players who must be together make a group, and anyone else is a group of one."""

    # By group: its players, how many they are, and the sum of their ratings.
    members: list[list[str]]
    heads: Array
    totals: Array
    # By pair of groups, whether they must be on different teams.
    apart: Array
    # The same, as the groups that each rule keeps apart.
    rules: list[list[int]]
    # By team. Its strength is its scale times the sum of its ratings, plus its offset.
    sizes: Array
    scales: Array
    offsets: Array

    @classmethod
    def of(
        cls,
        ratings: Mapping[str, float],
        teams: int,
        lines: Mapping[int, tuple[float, float]],
        together: Sequence[Sequence[str]],
        apart: Sequence[Sequence[str]],
    ) -> Self:
        """`lines` has the scale and the offset for each size of team."""
        sizes = team_sizes(len(ratings), teams)
        members = _groups(list(ratings), together)
        if len(largest := max(members, key=len)) > sizes[0]:
            raise InputError(
                f"{quoted(largest)} can't all be together: "
                f"a team has at most {plural(sizes[0], 'player')}."
            )
        group = {name: number for number, names in enumerate(members) for name in names}
        enemies = np.zeros((len(members), len(members)), bool)
        for names in apart:
            if len(names) > teams:
                raise InputError(f"{quoted(names)} can't all be apart in {teams} teams.")
            for one, other in combinations(names, 2):
                if group[one] == group[other]:
                    raise InputError(f"{quoted([one, other])} can't be both together and apart.")
                enemies[group[one], group[other]] = enemies[group[other], group[one]] = True
        totals = np.array([sum(ratings[name] for name in names) for names in members])
        scales, offsets = np.array([lines[size] for size in sizes]).T
        heads = np.array(list(map(len, members)))
        rules = [[group[name] for name in names] for names in apart]
        return cls(members, heads, totals, enemies, rules, np.array(sizes), scales, offsets)

    @property
    def bound(self) -> Array:
        """The groups that a rule names."""
        return np.flatnonzero((self.heads > 1) | self.apart.any(axis=1))

    def impossible(self) -> InputError:
        names = [name for group in self.bound for name in self.members[group]]
        sizes = " or ".join(map(str, np.unique(self.sizes)))
        return InputError(
            f"No {len(self.sizes)} teams of {sizes} can keep {quoted(names)} "
            "together and apart as asked. Drop one of those rules."
        )


def quoted(names: Sequence[str]) -> str:
    return listing([f'"{name}"' for name in names], _MOST_NAMES_QUOTED)


def _groups(players: list[str], together: Sequence[Sequence[str]]) -> list[list[str]]:
    """Rules that share a player make one group."""
    label, labelled = {name: name for name in players}, {name: [name] for name in players}
    for names in together:
        kept, *others = {label[name] for name in names}
        for other in others:
            labelled[kept] += (moved := labelled.pop(other))
            label.update(dict.fromkeys(moved, kept))
    groups: dict[str, list[str]] = {}
    for name in players:
        groups.setdefault(label[name], []).append(name)
    return list(groups.values())
