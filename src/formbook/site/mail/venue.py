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

_FILLER = "(at|club|for|from|games?|in|match(es)?|my|night|of|report|results?|scores?|the)"


@dataclass(frozen=True)
class Venue:
    club: Club | None
    why_club: str
    game: Game | None
    # What keeps its results from being read, if anything does.
    doubt: str


def tag_of(club: Club) -> str:
    """What follows the + in the club's own address."""
    return club.slug if club.slug.isascii() and len(club.slug) <= 30 else f"club{club.pk}"


def is_written_to_site(message: Message) -> bool:
    """A message to someone else keeps its DKIM signature when they pass it on."""
    return (
        not settings.MAIL
        or any(map(settings.MAIL.is_own, message.written_to))
        or bool(_addressed(message.written_to, list(Club.objects.all())))
    )


def venue_of(message: Message, words: str, sender: Sender, everyone: PlayerIndex) -> Venue:
    clubs, games = list(Club.objects.order_by("pk")), list(Game.objects.order_by("pk"))
    if not (clubs and games):
        return Venue(None, "", None, "The site was not set up.")
    why, found = "", clubs
    if len(clubs) > 1:
        usual = _usual_clubs(sender, clubs, everyone)
        parser = ResultParser(everyone, games[0], (usual or clubs)[0], date.today(), sender.player)
        names = {sentence.club for sentence in parser.read(words).sentences}
        named_clubs = [
            each for each in clubs if each.name in names or _has_heading(words, each.name)
        ]
        choices = (
            ("the address that you wrote to", _addressed(message.written_to, clubs)),
            ("the address that you wrote to", _addressed(message.delivered_to, clubs)),
            ("named in your message", named_clubs),
            ("your usual club", usual),
        )
        why, found = next(((why, found) for why, found in choices if found), ("", []))
        if len(found) != 1:
            holder = min(found, key=lambda club: club not in usual, default=None)
            advice = f'Name one, on a line such as "Club: {holder or clubs[0]}".'
            return Venue(holder, "", None, f"Its club is not clear. {advice}")
    (club,) = found
    if len(games) > 1:
        named = [game for game in games if _has_heading(words, game.name)]
        possible = named or [game for game in games if _has_played(game, sender, club)]
        if len(possible) != 1:
            advice = f'Name one, on a line such as "Game: {games[0]}".'
            return Venue(club, why, None, f"Its game is not clear. {advice}")
        games = possible
    return Venue(club, why, games[0], "")


def _has_heading(words: str, name: str) -> bool:
    """Such as "Results from North": a line of its own, and so no part of a player's name."""
    line = rf"^ *({_FILLER}:? ){{0,4}}{re.escape(name)}( {_FILLER}){{0,4}}[ :.!]*$"
    return bool(re.search(line, words, re.IGNORECASE | re.MULTILINE))


def _addressed(addresses: Sequence[str], clubs: Sequence[Club]) -> list[Club]:
    """As results+north@example.org, or as an alias north@example.org."""
    mail = settings.MAIL
    tags = {
        address.rpartition("@")[0].rpartition("+")[2]
        for address in addresses
        if not mail
        or mail.is_own(address)
        or ("+" not in address and address.endswith(f"@{mail.domain}"))
    }
    return [club for club in clubs if tag_of(club) in tags]


def _usual_clubs(sender: Sender, clubs: Sequence[Club], everyone: PlayerIndex) -> list[Club]:
    """One, unless they run several and play at none of them."""
    careers = [career for player in sender.players for career in everyone.careers(player.pk)]
    played = [club for career in sorted(careers, key=len, reverse=True) for club in career.clubs]
    run = [club for actor in sender.officers for club in sorted(actor.officer_of)]
    recorded_by = [player.email_club_id for player in sender.players if player.email_club_id]
    usual = [club for club in played if club in run][:1] or run or played[:1] or recorded_by[:1]
    return [club for club in clubs if club.pk in usual]


def _has_played(game: Game, sender: Sender, club: Club) -> bool:
    """The sender, or for an officer anyone at the club."""
    players = PlayerIndex([game])
    if sender.players and not sender.as_officer(club.pk):
        return any(players.has_played(player.pk) for player in sender.players)
    return bool(players.at(club.pk).any())
