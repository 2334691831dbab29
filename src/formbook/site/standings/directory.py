"""Every player's name, by id, and what else is on record about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from django.utils.translation import gettext

from formbook import name_matching
from formbook.matches import Array
from formbook.names import Names
from formbook.site.clubs import plain_sql
from formbook.site.clubs.models import Alias, Hidden, Player, name_keys
from formbook.site.events.models import Entrant


def numbers_below(count: int) -> Names:
    """Return ids to serve as the engine's names, since two players may share a real name."""
    return Names(pl.int_range(count, eager=True).cast(pl.String), exact=True)


@dataclass(frozen=True, eq=False)
class Directory:
    """The players' names and keys, by id.

    An unused id holds a blank, and so does the key of a merged or erased player.
    """

    names: pl.Series
    keys: pl.Series
    # Each alias's player, name and key.
    aliases: tuple[tuple[int, str, str], ...] = ()
    # Pairs of a club and a player.
    hidden: frozenset[tuple[int, int]] = frozenset()
    # Likewise, for those who are in one of a club's events. A walk-in has no match yet.
    entered: frozenset[tuple[int, int]] = frozenset()
    erased: frozenset[int] = frozenset()
    merged_into: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def empty(cls) -> Self:
        return cls(pl.Series([""]), pl.Series([""]))

    @classmethod
    def load(cls, named: Self | None = None) -> Self:
        """Read it all, but for the names in `named`, which must still be right."""
        players = Player.objects.all()
        merged = players.exclude(merged_into=None).values_list("pk", "merged_into")
        entrants = Entrant.objects.filter(player__merged_into=None)
        return replace(
            (named or cls.empty()).refreshed(),
            aliases=tuple(Alias.objects.values_list("player", "name", "key")),
            hidden=frozenset(Hidden.objects.values_list("club", "player")),
            entered=frozenset(entrants.values_list("event__club", "player").distinct()),
            erased=frozenset(players.filter(erased=True).values_list("pk", flat=True)),
            merged_into={old: new for old, new in merged if new},
        )

    def __len__(self) -> int:
        return len(self.names)

    def refreshed(self) -> Self:
        """Return the directory with the players who have been added since it was loaded."""
        new = plain_sql.rows(
            'SELECT id, name, "key" FROM clubs_player WHERE id >= %s ORDER BY id', len(self)
        )
        if not new:
            return self
        ids, names, keys = zip(*new, strict=True)
        blanks, rows = pl.repeat("", ids[-1] + 1 - len(self), eager=True), np.array(ids) - len(self)
        return replace(
            self,
            names=pl.concat([self.names, blanks.clone().scatter(rows, names)], rechunk=True),
            keys=pl.concat([self.keys, blanks.clone().scatter(rows, keys)], rechunk=True),
        )

    @cached_property
    def name_order(self) -> Array:
        """By id, each name's position among them all. It parts players who are otherwise level."""
        return self.names.rank("ordinal").to_numpy()

    @cached_property
    def shared_keys(self) -> frozenset[str]:
        """The keys that more than one name or alias has."""
        keys = pl.concat([self.keys, pl.Series([key for *_, key in self.aliases], dtype=pl.String)])
        return frozenset(keys.filter(keys.is_duplicated()))

    @cached_property
    def numbers(self) -> Names:
        return numbers_below(len(self))

    @cached_property
    def _entered(self) -> Array:
        pairs = np.array(list(self.entered), int).reshape(-1, 2)
        # Someone may have been added and entered between the queries that loaded this.
        return pairs[pairs[:, 1] < len(self)]

    def entered_at(self, club: int | None) -> Array:
        """Return the ids of those who are in one of a club's events, or in any."""
        clubs, players = self._entered.T
        return np.asarray(players if club is None else players[clubs == club])

    def name(self, player: int) -> str:
        if player in self.erased:
            return gettext("Former player %(number)s") % {"number": player}
        return self._names[player] if 0 <= player < len(self._names) else ""

    def names_of(self, players: list[int]) -> list[str]:
        names, erased = self._names, self.erased
        return [self.name(player) if player in erased else names[player] for player in players]

    @cached_property
    def _names(self) -> list[str]:
        return self.names.to_list()

    def called(self, name: str) -> list[int]:
        key = name_keys([name])[0]
        named = (self.keys == key).arg_true().to_list() if key else []
        aliased = [player for player, _, alias in self.aliases if alias == key]
        return list(dict.fromkeys(named + aliased))

    def successor(self, player: int) -> int:
        """Follow merges to the record that has this player's matches now."""
        while player in self.merged_into:
            player = self.merged_into[player]
        return player

    @cached_property
    def simplified(self) -> pl.Series:
        """Each name as it is searched."""
        return name_matching.simplified(self.keys)

    def containing(self, text: str) -> Array:
        """Return a mask by id of the names that hold the text.

        Text with no letter or digit is sought as it stands.
        """
        literally = self.keys.str.contains(name_keys([text])[0], literal=True)
        return (literally | name_matching.containing(text, self.simplified)).to_numpy()

    def spelled_like(self, name: str) -> Array:
        """A mask by id."""
        return name_matching.equal_to(name, self.simplified).to_numpy()

    def near(self, name: str, among: Array, most: int) -> list[int]:
        """Return the nearest names among a mask of players, nearest first."""
        ids = np.flatnonzero(among)
        return [int(ids[row]) for row in name_matching.nearest(name, self.simplified[ids], most)]
