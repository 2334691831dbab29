"""The club and the game that a message is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.conf import settings

from formbook.site.clubs.models import Club, Game
from formbook.site.intake.players import PlayerIndex
from formbook.site.mail.message import Message
from formbook.site.mail.parsing import ResultParser
from formbook.site.mail.senders import Sender
from formbook.site.mail_settings import untagged
from formbook.site.mailbox.codes import ClubSource, Reason

_FILLER = "(at|club|for|from|games?|in|match(es)?|my|night|of|report|results?|scores?|the)"


@dataclass(frozen=True)
class Venue:
    club: Club | None
    # A ClubSource, if there was a choice.
    club_source: str
    game: Game | None
    # What keeps its results from being read, if anything does.
    doubt: Reason | None


def is_written_to_site(message: Message) -> bool:
    """Whether the site is in To or Cc. Mail that is passed on keeps its DKIM signature."""
    own = _own_addresses(message)
    return any(untagged(address) in own for address in message.written_to) or bool(
        _addressed(message.written_to, list(Club.objects.all()), own) if own else ()
    )


def _own_addresses(message: Message) -> set[str]:
    configured = settings.MAIL.address if settings.MAIL else ""
    return {configured, untagged(message.recipient.lower())} - {""}


def venue_of(message: Message, words: str, sender: Sender, player_index: PlayerIndex) -> Venue:
    clubs, games = list(Club.objects.order_by("pk")), list(Game.objects.order_by("pk"))
    if not (clubs and games):
        return Venue(None, "", None, Reason.NOT_SET_UP)
    why, found = "", clubs
    named_games = _named_games(words, games) if len(games) > 1 else []
    if len(clubs) > 1:
        hosts = [club for club in clubs if set(named_games) <= set(club.games_among(games))]
        usual = _usual_clubs(sender, hosts, player_index) or _usual_clubs(
            sender, clubs, player_index
        )
        parser = ResultParser(
            player_index, games[0], (usual or clubs)[0], date.today(), sender.player
        )
        names = {sentence.club for sentence in parser.read(words).sentences}
        named_clubs = [
            each for each in clubs if each.name in names or has_heading(words, each.name)
        ]
        addresses = _own_addresses(message)
        delivered_to = (message.recipient.lower(), *message.delivered_to)
        choices = (
            (ClubSource.ADDRESS, _addressed(message.written_to, clubs, addresses)),
            (ClubSource.ADDRESS, _addressed(delivered_to, clubs, addresses)),
            (ClubSource.TEXT, named_clubs),
            (ClubSource.USUAL, usual),
        )
        why, found = next(((why, found) for why, found in choices if found), ("", []))
        if len(found) != 1:
            holder = min(found, key=lambda club: club not in usual, default=None)
            return Venue(holder, "", None, Reason.UNCLEAR_CLUB)
    (club,) = found
    own = club.games_among(games)
    possible = [game for game in named_games if game in own] if named_games else own
    if len(games) > 1 and not named_games:
        played = [game for game in games if _has_played(game, sender, club)]
        if why == ClubSource.USUAL and len(played) > 1:
            # The club was only assumed, so it can't decide between the sender's games.
            possible = played
        elif len(own) > 1:
            possible = [game for game in played if game in own]
    if len(possible) != 1:
        return Venue(club, why, None, Reason.UNCLEAR_GAME)
    return Venue(club, why, possible[0], None)


def _named_games(words: str, games: Sequence[Game]) -> list[Game]:
    """A game's own name comes before another's translated one."""
    return [game for game in games if has_heading(words, game.name)] or [
        game for game in games if any(has_heading(words, name) for name in game.translated_names)
    ]


def has_heading(words: str, name: str) -> bool:
    """Whether a line of its own, such as "Results from North", names a club or a game."""
    line = rf"^ *({_FILLER}:? ){{0,4}}{re.escape(name)}( {_FILLER}){{0,4}}[ :.!]*$"
    return bool(re.search(line, words, re.IGNORECASE | re.MULTILINE))


def _addressed(addresses: Sequence[str], clubs: Sequence[Club], own: set[str]) -> list[Club]:
    """Return the clubs written to, as results+north@example.org or as north@example.org."""
    domains = {address.rpartition("@")[2] for address in own}
    tags = {
        address.rpartition("@")[0].rpartition("+")[2]
        for address in addresses
        if not own
        or untagged(address) in own
        or ("+" not in address and address.rpartition("@")[2] in domains)
    }
    return [club for club in clubs if club.mail_tag in tags]


def _usual_clubs(sender: Sender, clubs: Sequence[Club], player_index: PlayerIndex) -> list[Club]:
    """Return the sender's usual club, or several if they run several and play at none."""
    careers = [career for player in sender.players for career in player_index.careers(player.pk)]
    played = [club for career in sorted(careers, key=len, reverse=True) for club in career.clubs]
    run = [club for actor in sender.officers for club in sorted(actor.officer_of)]
    recorded_by = [player.email_club_id for player in sender.players if player.email_club_id]
    among = {club.pk for club in clubs}
    played, run = ([club for club in each if club in among] for each in (played, run))
    usual = [club for club in played if club in run][:1] or run or played[:1] or recorded_by[:1]
    return [club for club in clubs if club.pk in usual]


def _has_played(game: Game, sender: Sender, club: Club) -> bool:
    """Whether the sender has played the game, or for an officer whether anyone at the club has."""
    players = PlayerIndex([game])
    if sender.players and not sender.as_officer(club.pk):
        return any(players.has_played(player.pk) for player in sender.players)
    return bool(players.at(club.pk).any())
