"""Whose an address is, and what its mail may do."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from django.contrib.auth.models import User

from formbook.site.clubs.models import Player
from formbook.site.clubs.roles import Actor
from formbook.site.web.identity import officer


@dataclass(frozen=True)
class Sender:
    # A family may share an address.
    players: tuple[Player, ...] = ()
    officers: tuple[Actor, ...] = ()

    @classmethod
    def at(cls, address: str) -> Self:
        if not address:
            return cls()
        players = Player.objects.filter(email=address, merged_into=None, erased=False)
        accounts = map(officer, User.objects.filter(email=address, is_active=True).order_by("pk"))
        return cls(tuple(players.order_by("pk")), tuple(each for each in accounts if each.has_desk))

    @property
    def is_known(self) -> bool:
        return bool(self.players or self.officers)

    @property
    def player(self) -> int | None:
        """The player whom "I" means."""
        return self.players[0].pk if len(self.players) == 1 else None

    def as_officer(self, club: int) -> Actor | None:
        actor = next((each for each in self.officers if each.runs(club)), None)
        # No browser's id has a colon.
        return actor and replace(actor, device=f"mail:account:{actor.user_id}")

    def as_player(self, club: int, among: Iterable[object]) -> Actor | None:
        """Return the sender with a member's rights, if they played in the match."""
        played = set(among)
        player = next((each.pk for each in self.players if each.pk in played), None)
        if player is None:
            return None
        return Actor(member_of=frozenset({club}), device=f"mail:player:{player}", sender_id=player)

    def actor(self, club: int, among: Iterable[object]) -> Actor | None:
        return self.as_officer(club) or self.as_player(club, among)
