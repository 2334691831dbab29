"""The club and game that an address names, and the addresses that keep to them."""

from functools import cached_property, lru_cache
from typing import Self, TypeVar
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from formbook.site.clubs.models import Club, Game
from formbook.site.clubs.plain_sql import all_of
from formbook.site.intake.refusals import NotFoundError
from formbook.wording import did_you_mean

NOT_SET_UP = gettext_lazy(
    "This site is not set up yet. Its admin should open the link that formbook serve printed."
)
ClubOrGame = TypeVar("ClubOrGame", Club, Game)


class Location:
    """The club and game of one request, among all the site's."""

    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self.club: Club | None = None
        self._game: Game | None = None

    def choose(self, club: str | None = None, game: str | None = None) -> Self:
        """Choose the club and game by slug. Whatever is not given comes from the query string."""
        if club := club or self._request.GET.get("club"):
            self.club = _by_slug(self.clubs, club, "club")
        if game := game or self._request.GET.get("game"):
            self._game = _by_slug(self.games, game, "game")
        return self

    def at(self, club: int, game: int) -> Self:
        self.club = self.clubs_by_id[club]
        self._game = next(each for each in self.games if each.pk == game)
        return self

    @cached_property
    def clubs(self) -> list[Club]:
        return sorted(all_of(Club), key=lambda club: club.name.casefold())

    @cached_property
    def clubs_by_id(self) -> dict[int, Club]:
        return {club.pk: club for club in self.clubs}

    @cached_property
    def games(self) -> list[Game]:
        return all_of(Game)

    @property
    def game(self) -> Game:
        return self._game or self.default_game(self.club)

    @property
    def first_game(self) -> Game:
        if not self.games:
            raise NotFoundError(str(NOT_SET_UP))
        return self.games[0]

    def default_game(self, club: Club | None) -> Game:
        """Return the game that a club's page is about when its address names none."""
        club = club or self._only_club
        if club and self.has_games:
            return next(
                (game for game in self.games if game.pk == club.usual_game_id), self.games[0]
            )
        return self.first_game

    @property
    def club_id(self) -> int | None:
        return self.club.pk if self.club else None

    @property
    def table_club(self) -> Club | None:
        """The club whose table is shown. A site's only club has no table but the front page."""
        return self.club or self._only_club

    @property
    def _only_club(self) -> Club | None:
        return self.clubs[0] if len(self.clubs) == 1 else None

    @property
    def has_clubs(self) -> bool:
        return len(self.clubs) > 1

    @property
    def has_games(self) -> bool:
        return len(self.games) > 1

    @cached_property
    def query(self) -> str:
        """The query string that keeps a link within this club and game."""
        return self._query(self.club)

    def link(self, name: str, *args: object, **query: object) -> str:
        """Return a page's address in this game. It is this club's version, if the page has one."""
        club = self.club
        if (
            club
            and name in ("table", "results", "report", "events")
            and (self.has_clubs or name == "report")
        ):
            name, args = f"club-{name}", (club.slug,)
        if name.startswith("club-"):
            club = _by_slug(self.clubs, str(args[0]), "club")
            return _path(name, *args) + self._query(club, **{"club": None} | query)
        return _path(name, *args) + self._query(None if name == "match" else club, **query)

    def link_to_club(self, name: str, club: Club | None) -> str:
        """Return the address of another club's page, or with None of the page for all clubs.

        It opens on that club's usual game, unless one that the club plays has been chosen.
        """
        if club is None:
            return _path(name) + self._query(None)
        if self._game and self._game in club.games_among(self.games):
            return self.link(name, club.slug)
        return _path(name, club.slug)

    def absolute(self, path: str) -> str:
        return self._origin + path

    @cached_property
    def _origin(self) -> str:
        return settings.PUBLIC_URL or self._request.build_absolute_uri("/").removesuffix("/")

    def _query(self, club: Club | None, /, **more: object) -> str:
        names_game = self.has_games and self.game != self.default_game(club)
        chosen = {
            "club": club.slug if club and self.has_clubs else None,
            "game": self.game.slug if names_game else None,
        }
        given = {name: value for name, value in (chosen | more).items() if value is not None}
        return f"?{urlencode(given)}" if given else ""


@lru_cache(maxsize=4096)
def _path(name: str, *args: object) -> str:
    return reverse(name, args=args)


def _by_slug(among: list[ClubOrGame], slug: str, what: str) -> ClubOrGame:
    for each in among:
        if each.slug == slug:
            return each
    name = slug[:80]
    missing = (
        gettext('There is no club "%(name)s".') % {"name": name}
        if what == "club"
        else gettext('There is no game "%(name)s".') % {"name": name}
    )
    raise NotFoundError(missing + did_you_mean(name, (each.slug for each in among)))
