"""Every player's name, by id."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process

from formbook.matches import Array
from formbook.names import Names
from formbook.site.clubs.models import Player, name_keys

# Out of 100. "Jon" scores 90 against "Jon D", and "Anne Lea" 80 against "Ann Lee".
_NEAR = 74


@dataclass(frozen=True, eq=False)
class Directory:
    """An id that no player has holds a blank."""

    names: pl.Series
    keys: pl.Series

    @classmethod
    def empty(cls) -> Self:
        return cls(pl.Series([""]), pl.Series([""]))

    def __len__(self) -> int:
        return len(self.names)

    def refreshed(self) -> Self:
        new = list(
            Player.objects.filter(pk__gte=len(self)).order_by("pk").values_list("pk", "name", "key")
        )
        if not new:
            return self
        ids, names, keys = zip(*new, strict=True)
        blanks, rows = pl.repeat("", ids[-1] + 1 - len(self), eager=True), np.array(ids) - len(self)
        return type(self)(
            pl.concat([self.names, blanks.clone().scatter(rows, names)], rechunk=True),
            pl.concat([self.keys, blanks.clone().scatter(rows, keys)], rechunk=True),
        )

    @cached_property
    def numbers(self) -> Names:
        """The ids, as the engine's names. Two players may share a real name."""
        return Names(pl.int_range(len(self), eager=True).cast(pl.String), exact=True)

    def name(self, player: int) -> str:
        return self.names[player] if 0 <= player < len(self) else ""

    def called(self, name: str) -> list[int]:
        key = name_keys([name])[0]
        return (self.keys == key).arg_true().to_list() if key else []

    def containing(self, text: str) -> Array:
        """A mask by id."""
        return self.keys.str.contains(name_keys([text])[0], literal=True).to_numpy()

    def near(self, name: str, among: Array, most: int) -> list[int]:
        """The nearest names among a mask of players, nearest first."""
        ids = np.flatnonzero(among)
        found = process.extract(
            name_keys([name])[0],
            self.keys.gather(ids).to_list(),
            scorer=fuzz.WRatio,
            score_cutoff=_NEAR,
            limit=most,
        )
        return [int(ids[index]) for _, _, index in found]
