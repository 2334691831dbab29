"""A club's settings, and a game's rating system."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from django.contrib.auth.models import User

from formbook.site.clubs.keys import open_invitations_to
from formbook.site.clubs.models import Club, Crest, Game, Opening
from formbook.site.clubs.roles import Actor
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import ConflictError, check_runs
from formbook.site.ledger import edits
from formbook.site.ledger.models import Change, Job
from formbook.site.ledger.writer import Writer, locked
from formbook.site.standings.memory import standings_of
from formbook.systems.system import System


def change_club(
    actor: Actor,
    club: Club,
    games: Iterable[Game] | None = None,
    usual_game: Game | None = None,
    **settings: Any,
) -> Change | None:
    """Change a club's settings. `games` and `usual_game` are given together or not at all."""
    check_runs(actor, club)
    with locked() as counter:
        writer = Writer(counter, actor, club, job=Job.CLUB)
        if games and usual_game:
            settings["usual_game_id"] = usual_game.pk
            _set_games(writer, club, {game.pk for game in games})
        edits.update(writer, Club.objects.get(pk=club.pk), **settings)
        return writer.written


def change_appearance(
    actor: Actor, club: Club, *, accent: str, about: str, crest: bytes | None, remove_crest: bool
) -> Change | None:
    """Change how a club's pages look. The old crest stays unless it is replaced or removed."""
    check_runs(actor, club)
    settings: dict[str, str | None] = {"crest_id": None} if remove_crest else {}
    with locked() as counter:
        if crest:
            settings["crest_id"] = digest = sha256(crest).hexdigest()[:32]
            Crest.objects.get_or_create(digest=digest, defaults={"png": crest})
        writer = Writer(counter, actor, club, job=Job.CLUB)
        edits.update(writer, Club.objects.get(pk=club.pk), accent=accent, about=about, **settings)
        return writer.written


def _set_games(writer: Writer, club: Club, games: set[int]) -> None:
    link = Club.games.through
    edits.delete(writer, link.objects.filter(club=club).exclude(game__in=games))
    added = games.difference(club.games.values_list("pk", flat=True))
    edits.create(writer, [link(club_id=club.pk, game_id=game) for game in sorted(added)])


def remove_officer(actor: Actor, club: Club, user: User) -> tuple[Change | None, int]:
    """Return the change, and the number of open invitations that it cancelled.

    They are cancelled since the officer may have kept one for themselves.
    """
    check_runs(actor, club)
    with locked() as counter:
        if not (actor.is_admin or club.officers.exclude(pk=user.pk).exists()):
            raise ConflictError(
                f"You are the only officer of {club}. Invite your successor, and leave once they "
                "have accepted."
            )
        writer = Writer(counter, actor, club, job=Job.OFFICER)
        edits.delete(writer, Club.officers.through.objects.filter(club=club, user=user))
        cancelled = open_invitations_to(club).delete()[0] if writer.written else 0
        return writer.written, cancelled


def change_system(actor: Actor, game: Game, system: System, reason: str = "") -> Change | None:
    """Change a game's rating system, and put its opening ratings on the new scale."""
    check_runs(actor, None)
    with locked_with_players() as (counter, _):
        game = Game.objects.get(pk=game.pk)
        openings = standings_of(game).openings_under(system)
        writer = Writer(counter, actor, None, reason, job=Job.SYSTEM)
        wanted = Game().use(system)
        edits.update(writer, game, system_name=wanted.system_name, parameters=wanted.parameters)
        for row in Opening.objects.filter(game=game):
            edits.update(writer, row, **openings.ratings[row.player_id]._asdict())
        return writer.written
