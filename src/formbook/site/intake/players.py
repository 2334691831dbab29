"""Who has played where, over all the site's games."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from formbook.matches import Array
from formbook.site.clubs.models import Game
from formbook.site.ledger.models import Counter
from formbook.site.ledger.queries import waiting_players
from formbook.site.ledger.writer import locked
from formbook.site.standings.career import Career
from formbook.site.standings.directory import Directory
from formbook.site.standings.memory import standings_of
from formbook.site.standings.standings import Standings

if TYPE_CHECKING:
    from formbook.sentences import Roster


class PlayerIndex:
    """The site's players. One is known once they have a counted match or an opening rating,
    or are in an event.

    Until then their name is shown nowhere.
    """

    def __init__(self, games: Sequence[Game]) -> None:
        self._by_game = {game.pk: standings_of(game) for game in games}
        self._standings = self._by_game.values()
        directories = [standings.directory for standings in self._standings]
        self.directory = max(directories, key=len) if directories else Directory.empty()
        self._masks: dict[int | None, Array] = {}

    def standings(self, game: Game) -> Standings:
        """Return a game's standings as they were when this index was made, before any write."""
        return self._by_game[game.pk]

    def at(self, club: int | None) -> Array:
        """Return a mask by id of those who have played at a club, or anywhere."""
        if club not in self._masks:
            mask = np.zeros(len(self.directory), bool)
            for standings in self._standings:
                mask[: len(standings.directory)] |= standings.played_at(club)
            mask[self.directory.entered_at(club)] = True
            self._masks[club] = mask
        return self._masks[club]

    def beyond(self, club: int) -> Array:
        """Return a mask by id of those who have played at any other club."""
        mask = np.zeros(len(self.directory), bool)
        for standings in self._standings:
            mask[: len(standings.directory)] |= standings.played_beyond(club)
        return mask

    def has_played(self, player: int, club: int | None = None) -> bool:
        return 0 <= player < len(self.directory) and bool(self.at(club)[player])

    def plays(self, player: int, game: Game) -> bool:
        """Whether a player is known from this game alone, or is in an event."""
        played = self.standings(game).played_at(None)
        is_entered = player in self.directory.entered_at(None)
        return is_entered or (0 <= player < len(played) and bool(played[player]))

    def called(self, name: str) -> list[int]:
        return [player for player in self.directory.called(name) if self.has_played(player)]

    def spelled_like(self, name: str) -> list[int]:
        """Return those who are called this, or would be but for accents and punctuation."""
        alike = np.flatnonzero(self.directory.spelled_like(name) & self.at(None)).tolist()
        return list(dict.fromkeys([*self.called(name), *alike]))

    def unknown_called(self, name: str) -> int | None:
        """Return a player of this name whose only results are waiting or void.

        If they are all void, the spelling must be the same: it may be why they were voided.
        """
        for player in self.directory.called(name):
            if not self.has_played(player) and (
                self.directory.name(player) == name or player in waiting_players()
            ):
                return player
        return None

    def near(self, name: str, most: int = 5) -> list[int]:
        """Return everyone of that very name, then the nearest others."""
        return list(
            dict.fromkeys([*self.called(name), *self.directory.near(name, self.at(None), most)])
        )

    @property
    def roster(self) -> "Roster":
        """Return the known players, for the reader of typed results."""
        return _roster(self.directory, self.at(None).tobytes())

    def clubs_of(self, player: int) -> set[int]:
        played = {club for career in self.careers(player) for club in career.clubs}
        return played | {club for club, entrant in self.directory.entered if entrant == player}

    def careers(self, player: int) -> list[Career]:
        """Return the player's career in each game that they have played."""
        return [
            career for standings in self._standings if (career := Career(standings, player)).clubs
        ]


@contextmanager
def locked_with_players() -> Iterator[tuple[Counter, PlayerIndex]]:
    games = list(Game.objects.all())
    # Any long replay happens now, so that other writers don't wait for it.
    PlayerIndex(games)
    with locked() as counter:
        yield counter, PlayerIndex(games)


@lru_cache(maxsize=1)
def _roster(directory: Directory, known: bytes) -> "Roster":
    # Every site command imports this module, and few of them read typed results.
    from formbook.sentences import Roster

    aliases = defaultdict(list)
    for player, alias, _ in directory.aliases:
        aliases[player].append(alias)
    return Roster(
        (player, name, aliases.get(player, ()))
        for player, name in enumerate(directory.names.to_list())
        if known[player] and player not in directory.erased
    )
