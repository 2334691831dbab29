"""The site's settings, games, clubs, players, seasons and keys."""

import json
import secrets
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import Any, Self
from zoneinfo import ZoneInfo

import polars as pl
from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext, override, pgettext

from formbook.names import fold
from formbook.site.clubs.plain_sql import all_of
from formbook.systems import system_named
from formbook.systems.system import System

LONGEST_NAME = 120
LONGEST_ABOUT = 600
UPLOAD_LIFE = timedelta(days=1)


def new_secret() -> str:
    return secrets.token_urlsafe(18)


def name_keys(names: Sequence[str]) -> list[str]:
    """Return the names in the form in which they are compared."""
    return fold(pl.Series(names, dtype=pl.String)).to_list()


class Site(models.Model):
    """The site's own settings. There is at most one row."""

    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    private = models.BooleanField(default=False)

    @classmethod
    def load(cls) -> Self:
        return next((site for site in all_of(cls) if site.pk == 1), None) or cls(pk=1)

    def title(self, clubs: Sequence["Club"]) -> str:
        return self.name or (clubs[0].name if len(clubs) == 1 else gettext("Club ratings"))


class Named(models.Model):
    """A club or a game. Its slug is kept through a rename, so that links go on working."""

    name = models.CharField(max_length=LONGEST_NAME)
    slug = models.SlugField(max_length=LONGEST_NAME, unique=True, allow_unicode=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.slug = self.slug or self.slug_for(self.name)
        super().save(*args, **kwargs)

    @classmethod
    def named(cls, name: str) -> Self | None:
        """Find one by its name, however that is cased and spaced, or else by its slug."""
        slug, everything = cls.slug_for(name), list(cls._default_manager.all())
        by_name = [each for each in everything if cls.slug_for(each.name) == slug]
        return next(iter(by_name or [each for each in everything if each.slug == slug]), None)

    @staticmethod
    def slug_for(name: str) -> str:
        plain, native = slugify(name), slugify(name, allow_unicode=True)
        # Accents may go, but not whole letters: "Клуб 1" is not "1".
        return (plain if len(plain) >= len(native) - 2 and plain else native)[:LONGEST_NAME]


# A member who wins must never lose points for it.
FIXED_PARAMETERS = {"protect_winners": True}


@lru_cache
def _system(name: str, parameters: str) -> System:
    """Every request needs a system, and checking its parameters is slow."""
    return system_named(name)(**json.loads(parameters))


class Game(Named):
    class HomeSide(models.TextChoices):
        """What sets one side apart, in a game where something does."""

        HOME = "home", "One side is at home"
        WHITE = "white", "One side has White"
        FIRST = "first", "One side moves first"

    system_name = models.CharField(max_length=40)
    # Every parameter, so that a change of default can't move a stored site's ratings.
    parameters = models.JSONField()
    has_lengths = models.BooleanField(default=False)
    has_draws = models.BooleanField(default=False)
    has_teams = models.BooleanField(default=False)
    has_fields = models.BooleanField(default=False)
    # These two decide what the form asks. A file's or a program's details are kept regardless.
    has_scores = models.BooleanField(default=True)
    home_side = models.CharField(max_length=5, choices=HomeSide, blank=True)

    def __str__(self) -> str:
        """Only the usual games' names are in the catalogues, so any other stays as it was typed."""
        return pgettext("a game", self.name)

    @property
    def translated_names(self) -> set[str]:
        """What the pages call it, in all the site's languages."""
        return {override(code)(str)(self) for code, _ in settings.LANGUAGES}

    @cached_property
    def system(self) -> System:
        return _system(self.system_name, json.dumps(self.parameters))

    @property
    def has_ties(self) -> bool:
        """Players can share a place in a field, even in a game that has no draws."""
        return self.has_draws or self.has_fields

    def use(self, system: System) -> Self:
        self.system_name = system.name
        self.parameters = {
            name: FIXED_PARAMETERS.get(name, getattr(system, name)) for name in system.parameters()
        }
        return self


class Crest(models.Model):
    """A club's picture, as the site encoded it. A replaced one is kept, so that undo finds it."""

    digest = models.CharField(max_length=64, unique=True)
    png = models.BinaryField()


class Club(Named):
    time_zone = models.CharField(max_length=64, default="UTC")
    # For a phone whose own language the site lacks, and for what is sent, printed or published.
    language = models.CharField(max_length=20, default="en")
    usual_length = models.PositiveIntegerField(default=5)
    # After this long without a match, a player leaves the club's default table.
    idle_days = models.PositiveIntegerField(null=True, blank=True)
    # With less experience than this, a player is listed below the ranked ones.
    experience_for_rank = models.PositiveIntegerField(default=0)
    crest = models.ForeignKey(Crest, models.PROTECT, to_field="digest", null=True, related_name="+")
    # Such as "#14614a". Blank is the site's own.
    accent = models.CharField(max_length=7, blank=True)
    about = models.TextField(max_length=LONGEST_ABOUT, blank=True)
    members_wait = models.BooleanField(default=False)
    # The secret in the member link. Officers must be able to show it again, so it isn't hashed.
    member_key = models.CharField(max_length=40, unique=True, default=new_secret)
    officers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="clubs")
    # Its pages open on the usual game. A club that has none plays all the site's games.
    games = models.ManyToManyField(Game, related_name="clubs")
    usual_game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="+")

    def today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.time_zone))

    @property
    def mail_tag(self) -> str:
        """What follows the + in the club's own address."""
        return self.slug if self.slug.isascii() and len(self.slug) <= 30 else f"club{self.pk}"

    def length_for(self, game: Game) -> int:
        return self.usual_length if game.has_lengths else 1

    def games_among(self, games: Sequence[Game]) -> list[Game]:
        """Return the club's own, given all the site's games."""
        if self.usual_game_id is None or len(games) == 1:
            return list(games)
        own = {self.usual_game_id, *self.games.values_list("pk", flat=True)}
        return [game for game in games if game.pk in own]

    def start_with(self, game: Game) -> None:
        """Save a new club with one game, so that it doesn't get every game that is added later."""
        self.usual_game = game
        self.save()
        self.games.add(game)


class Player(models.Model):
    """A person. One is added only while the ledger is locked, so ids rise in commit order."""

    name = models.CharField(max_length=LONGEST_NAME)
    key = models.TextField(db_index=True)
    # In lower case. Only the club that recorded it may see it.
    email = models.EmailField(blank=True, db_index=True)
    email_club = models.ForeignKey(Club, models.PROTECT, null=True, related_name="+")
    # The record stays, so that old links lead on and an imported row is known again.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    split_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    erased = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Alias(models.Model):
    """Another name by which a player is typed or imported."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=LONGEST_NAME)
    key = models.TextField(db_index=True)

    def __str__(self) -> str:
        return self.name


class Hidden(models.Model):
    """A player whom a club has dropped from its table."""

    club = models.ForeignKey(Club, models.CASCADE)
    player = models.ForeignKey(Player, models.CASCADE)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["club", "player"], name="hidden_once"),)


class Opening(models.Model):
    """A rating from before the ledger. It stands ahead of the game's first match."""

    game = models.ForeignKey(Game, models.PROTECT)
    player = models.ForeignKey(Player, models.PROTECT)
    # The club that brought it, on whose table it puts the player.
    club = models.ForeignKey(Club, models.PROTECT)
    rating = models.FloatField()
    deviation = models.FloatField()
    experience = models.BigIntegerField()
    volatility = models.FloatField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["game", "player"], name="one_opening"),)


class Season(models.Model):
    """A window on a club's matches, both days included. It changes no rating."""

    club = models.ForeignKey(Club, models.PROTECT)
    game = models.ForeignKey(Game, models.PROTECT)
    name = models.CharField(max_length=LONGEST_NAME)
    first_day = models.DateField()
    last_day = models.DateField()
    fewest_matches = models.PositiveIntegerField(default=10)
    # Once frozen: the final list, a row for each player by id, which no correction moves.
    final = models.JSONField(null=True)
    # The points for first place, second place and so on in each of its events.
    event_points = models.JSONField(default=list)
    # Once frozen: the table of those points.
    final_points = models.JSONField(null=True)

    def __str__(self) -> str:
        return self.name


class Upload(models.Model):
    """A file on its way in. It is deleted once imported, and is in no backup."""

    club = models.ForeignKey(Club, models.CASCADE)
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    at = models.DateTimeField(default=timezone.now)

    @classmethod
    def forget_old(cls) -> None:
        cls.objects.filter(at__lt=timezone.now() - UPLOAD_LIFE).delete()


class RememberedAnswers(models.Model):
    """How an officer said that one of a club's files is to be read."""

    club = models.ForeignKey(Club, models.CASCADE)
    # A digest of its headers.
    file = models.CharField(max_length=64)
    # Keywords of `formbook.read`. They may hold players' names.
    options = models.JSONField()


class Invitation(models.Model):
    """A one-time link to an account: an officer's, or with no club the admin's."""

    digest = models.CharField(max_length=64, unique=True)
    club = models.ForeignKey(Club, models.CASCADE, null=True)
    expires = models.DateTimeField()


class Token(models.Model):
    """An admin's key to the API."""

    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    # The row stays, since the ledger says what was done with it.
    revoked = models.BooleanField(default=False)
