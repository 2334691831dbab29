"""Who is acting, and in what role at each club."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import models


class Role(models.IntegerChoices):
    VISITOR = 0
    MEMBER = 1
    OFFICER = 2
    ADMIN = 3


class _LazyText:
    """A field that may be given as a function, which is called only if the field is read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, value: str | Callable[[], str]) -> None:
        vars(instance)[self._name] = value

    def __get__(self, instance: object, owner: type) -> str:
        value: str | Callable[[], str] = "" if instance is None else vars(instance)[self._name]
        return value if isinstance(value, str) else value()


@dataclass(frozen=True)
class Actor:
    is_admin: bool = False
    # Clubs by id.
    officer_of: frozenset[int] = frozenset()
    member_of: frozenset[int] = frozenset()
    user_id: int | None = None
    token_id: int | None = None
    # The browser's own random id. It is blank for a token and for the command line.
    # Phones share the cached pages that never read it.
    device: _LazyText = _LazyText()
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
