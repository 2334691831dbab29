"""The players whom a typed name may mean."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cached_property
from itertools import islice

from formbook.sentences.spelling import key_of, without_accents

MOST_CHOICES = 8
_NOBODY: frozenset[int] = frozenset()
_NEIGHBOURS = 20
_NEAR_ENOUGH = 65


class Roster:
    """Players as (id, name, aliases). Two may share a name. No query scans them all."""

    def __init__(
        self, players: Iterable[tuple[int, str, Iterable[str]]] = (), *, in_part: bool = True
    ) -> None:
        """Without `in_part`, only a whole name or alias finds a player."""
        self.names: dict[int, str] = {}
        self._whole: dict[str, set[int]] = defaultdict(set)
        self._partial: dict[str, set[int]] = defaultdict(set)
        # For a first word, the most words in any name that begins with it.
        self._reach: dict[str, int] = {}
        for player, name, aliases in players:
            self.names[player] = name
            for key in filter(None, map(key_of, (name, *aliases))):
                self._whole[key].add(player)
                for part in _parts(key) if in_part else ():
                    self._partial[part].add(player)
        for key in (*self._whole, *self._partial):
            first, words = key.partition(" ")[0], key.count(" ") + 1
            if words > self._reach.get(first, 0):
                self._reach[first] = words

    def reach(self, word: str) -> int:
        """The most words that a name beginning with this one can have."""
        return self._reach.get(word.partition(" ")[0], 0)

    def is_whole(self, key: str) -> bool:
        return key in self._whole

    def find(self, key: str, members: Set[int] | None) -> Set[int]:
        """Everyone whom this may mean. A whole name finds anyone, and part of one a member."""
        whole, partial = self._whole.get(key, _NOBODY), self._partial.get(key, _NOBODY)
        if members is None:
            return whole or partial
        if at_home := whole & members:
            return at_home
        partial = partial & members
        # "Jon D" is as likely the visitor of that name as the club's Jon Doe.
        return whole | partial if " " in key else partial or whole

    def some_names(self, players: Set[int]) -> list[str]:
        return sorted(self.names[player] for player in islice(players, MOST_CHOICES))

    def near(self, key: str, members: Set[int] | None) -> list[str]:
        """Names to offer for one that finds nobody."""
        from rapidfuzz import fuzz

        middle = bisect(self._keys, key)
        beside = self._keys[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]
        keys = [other for other in beside if fuzz.ratio(key, other) >= _NEAR_ENOUGH]
        keys.sort(key=lambda other: -fuzz.ratio(key, other))
        found = [self.find(other, members) for other in (*keys, *key.split()[:4])]
        visitors = self._partial.get(key, _NOBODY)
        names = (name for players in (visitors, *found) for name in self.some_names(players))
        return list(dict.fromkeys(names))[:3]

    @cached_property
    def _keys(self) -> list[str]:
        return sorted(self._whole.keys() | self._partial.keys())


def _parts(key: str) -> Iterator[str]:
    """For "josé luis díaz": josé, díaz, josé díaz, josé d, j díaz, and each without accents.

    An apostrophe may be left out too.
    """
    bare = (key if key.isascii() else without_accents(key)).replace("'", "")
    if bare and bare != key:
        yield bare
        yield from _parts(bare)
    surname, comma, given = key.partition(" , ")
    words = (f"{given} {surname}" if comma else key).split()
    if len(words) < 2 or not (words[0][0].isalpha() and words[-1][0].isalpha()):
        return
    first, last = words[0], words[-1]
    yield from (word for word in (first, last) if len(word) > 1)
    yield from (f"{first} {last[0]}", f"{first[0]} {last}")
    if comma or len(words) > 2:
        yield from (f"{first} {last}", " ".join(words[:-1]), " ".join(words[1:]), " ".join(words))
