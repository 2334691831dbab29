"""Who is asking, and what a request reads of the site. Each part is loaded when first wanted."""

from datetime import timedelta
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext

from formbook.site.clubs.models import Club, Game, Season, Site
from formbook.site.clubs.plain_sql import rows
from formbook.site.clubs.roles import Actor
from formbook.site.events.models import Event
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import NotFoundError
from formbook.site.ledger.models import Revision
from formbook.site.ledger.queries import queue
from formbook.site.mailbox.queries import emails_waiting
from formbook.site.standings.career import Career
from formbook.site.standings.memory import standings_of
from formbook.site.standings.named_match import NamedMatch, without_ratings
from formbook.site.standings.stakes import Stake, head_to_head
from formbook.site.standings.standings import Standings
from formbook.site.web.accent import USUAL_ACCENT
from formbook.site.web.identity import actor_of, remembered_player
from formbook.site.web.location import Location


class Scope(Location):
    """A request's location and actor, and what pages show of them."""

    # The page is being saved as a file, for a site with no server.
    is_published = False

    @cached_property
    def site(self) -> Site:
        return Site.load()

    @cached_property
    def actor(self) -> Actor:
        return actor_of(self._request, self.clubs)

    @cached_property
    def me(self) -> int | None:
        """The player whose phone this says it is. It follows merges."""
        if (claimed := remembered_player(self._request)) is None:
            return None
        directory = self.player_index.directory
        player = directory.successor(claimed)
        is_known = self.player_index.has_played(player) and player not in directory.erased
        return player if is_known else None

    @cached_property
    def club_games(self) -> list[Game]:
        """The games for which the club's results are entered."""
        return self.table_club.games_among(self.games) if self.table_club else self.games

    @property
    def game_tabs(self) -> list[Game]:
        """The games that a form offers: the club's, and any other that the address names."""
        return [game for game in self.games if game in self.club_games or game == self.game]

    @property
    def game_tabs_with_past(self) -> list[Game]:
        """The games that a page of results offers. A club keeps the results of one it gave up."""
        offered = self.game_tabs
        return [
            game
            for game in self.games
            if game in offered or self.player_index.standings(game).played_at(self.club_id).any()
        ]

    @cached_property
    def standings(self) -> Standings:
        return standings_of(self.game)

    @cached_property
    def player_index(self) -> PlayerIndex:
        return PlayerIndex(self.games)

    @property
    def home_club(self) -> Club | None:
        """The chosen club, the only one, or the only one that this person belongs to."""
        own = [club for club in self.clubs if club.pk in self.actor.clubs] or self.clubs
        return self.club or (own[0] if len(own) == 1 else None)

    @property
    def usual_length(self) -> int:
        return (self.home_club or self.clubs[0]).length_for(self.game) if self.games else 1

    @property
    def may_read(self) -> bool:
        return not self.site.private or self.actor.is_known

    @property
    def is_open(self) -> bool:
        """Whether there are pages for this person to go to."""
        return bool(self.games) and self.may_read

    @property
    def has_mail(self) -> bool:
        return settings.MAIL is not None

    @property
    def title(self) -> str:
        return self.site.title(self.clubs)

    @property
    def icon(self) -> str:
        """What the home screen's icon is made from: a crest's digest, or a colour."""
        club = self.table_club
        return (club and (club.crest_id or club.accent[1:])) or USUAL_ACCENT[1:]

    @property
    def clubs_run(self) -> list[Club]:
        return [club for club in self.clubs if self.actor.runs(club.pk)]

    @cached_property
    def queue_length(self) -> int:
        if not self.actor.has_desk:
            return 0
        return queue([club.pk for club in self.clubs_run]).count() + emails_waiting(self.actor)

    @cached_property
    def stamp(self) -> int:
        """A number that rises with every write to the ledger."""
        return int(rows("SELECT value + edits FROM ledger_counter")[0][0])

    @property
    def frame(self) -> tuple[object, ...]:
        """All that the head, masthead and footer of a page take from the scope."""
        club = self.table_club
        look = club and (club.accent, club.crest_id)
        place = self.title, self.club and self.club.slug, self.query, look
        menu = self.is_open and (self.has_events, self.actor.has_desk, self.queue_length)
        return self.is_published, bool(self.games), place, menu

    def career(self, player: int) -> Career:
        """Return a known player's career in this game, following merges."""
        return Career(self.standings, self.known_player(player))

    def stake(self, player: int, opponent: int) -> Stake:
        """Return what a match of the usual length would be worth to a player."""
        return head_to_head(self.standings, player, opponent, self.usual_length)[0]

    def known_player(self, player: int) -> int:
        player = self.player_index.directory.successor(player)
        if not self.player_index.has_played(player):
            raise NotFoundError(gettext("There is no player %(number)s.") % {"number": player})
        return player

    def revisions(self, match: int) -> list[Revision]:
        """Return a match's history, oldest first."""
        return list(Revision.objects.of_match(match))

    def games_of(self, player: int) -> list[Game]:
        return [game for game in self.games if self.player_index.plays(player, game)]

    def club_of(self, career: Career) -> Club | None:
        """Return the reader's club if the player has played there, or else their usual one."""
        if self.home_club and self.home_club.pk in career.clubs:
            return self.home_club
        return self.clubs_by_id[career.clubs[0]] if career.clubs else None

    @cached_property
    def seasons(self) -> list[Season]:
        """The seasons of the table's club in this game, the latest first."""
        own = Season.objects.filter(club=self.table_club, game=self.game).defer("final")
        return list(own.order_by("-last_day", "-first_day")) if self.table_club else []

    @property
    def has_seasons(self) -> bool:
        query = "SELECT 1 FROM clubs_season WHERE club_id = %s AND game_id = %s LIMIT 1"
        return bool(self.table_club and rows(query, self.table_club.pk, self.game.pk))

    @cached_property
    def has_events(self) -> bool:
        return bool(
            rows(
                "SELECT 1 FROM events_event WHERE state <> %s LIMIT 1", Event.State.CANCELLED.value
            )
        )

    @cached_property
    def events_today(self) -> list[Event]:
        """The events that the club, or on the page of all clubs one's own, is holding today."""
        if not (club := self.home_club) or not self.has_events:
            return []
        today = club.today()
        live = club.event_set.filter(state__in=(Event.State.PLANNED, Event.State.RUNNING))
        # A night may run past midnight.
        is_late = Q(date=today - timedelta(1), state=Event.State.RUNNING)
        return list(live.filter(Q(date=today) | is_late).order_by("-pk"))

    def season(self, season: int) -> Season:
        """Return one of this club's seasons, and choose its game."""
        found = Season.objects.filter(pk=season, club=self.club).first()
        if found is None:
            raise NotFoundError(
                gettext("%(club)s has no season %(season)s.")
                % {"club": self.club, "season": season}
            )
        self.at(found.club_id, found.game_id)
        return found

    def named(self, revision: Revision) -> NamedMatch:
        """Return a match with its players' names, whether or not it counts."""
        directory = self.player_index.directory
        return without_ratings(directory, revision.match, revision.club_id, revision.result)


def scope_of(request: HttpRequest) -> Scope:
    if "scope" not in vars(request):
        vars(request)["scope"] = Scope(request)
    scope: Scope = vars(request)["scope"]
    return scope


def context(request: HttpRequest) -> dict[str, Any]:
    scope = scope_of(request)
    return {"scope": scope, "published": scope.is_published}
