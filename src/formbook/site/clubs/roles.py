"""Who is acting, and in what role at each club."""

from dataclasses import dataclass

from django.db import models


class Role(models.IntegerChoices):
    VISITOR = 0
    MEMBER = 1
    OFFICER = 2
    ADMIN = 3


@dataclass(frozen=True)
class Actor:
    is_admin: bool = False
    # Clubs by id.
    officer_of: frozenset[int] = frozenset()
    member_of: frozenset[int] = frozenset()
    user_id: int | None = None
    token_id: int | None = None
    # The browser's own random id. It is blank for a token and for the command line.
    device: str = ""
    # The player whose email this is.
    sender_id: int | None = None

    def role_at(self, club_id: int) -> Role:
        if self.is_admin:
            return Role.ADMIN
        if club_id in self.officer_of:
            return Role.OFFICER
        return Role.MEMBER if club_id in self.member_of else Role.VISITOR

    def runs(self, club_id: int) -> bool:
        return self.role_at(club_id) >= Role.OFFICER

    @property
    def clubs(self) -> frozenset[int]:
        return self.officer_of | self.member_of

    @property
    def has_desk(self) -> bool:
        return self.is_admin or bool(self.officer_of)

    @property
    def is_known(self) -> bool:
        return self.is_admin or bool(self.clubs)
