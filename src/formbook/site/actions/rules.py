"""A club's settings, and a game's rating system."""

from typing import Any

from django.contrib.auth.models import User

from formbook.site.clubs.models import Club, Game, Invitation, Opening
from formbook.site.clubs.roles import Actor
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import check_runs
from formbook.site.ledger import edits
from formbook.site.ledger.models import Change, Job
from formbook.site.ledger.writer import Writer, locked
from formbook.site.standings.memory import standings_of
from formbook.systems.system import System


def change_club(actor: Actor, club: Club, **settings: Any) -> Change | None:
    check_runs(actor, club)
    with locked() as counter:
        writer = Writer(counter, actor, club, job=Job.CLUB)
        edits.update(writer, Club.objects.get(pk=club.pk), **settings)
        return writer.written


def remove_officer(actor: Actor, club: Club, user: User) -> Change | None:
    """Open invitations go too, since they may have made one for themselves."""
    check_runs(actor, club)
    with locked() as counter:
        writer = Writer(counter, actor, club, user.username, job=Job.OFFICER)
        edits.delete(writer, Club.officers.through.objects.filter(club=club, user=user))
        if writer.written:
            Invitation.objects.filter(club=club).delete()
        return writer.written


def change_system(actor: Actor, game: Game, system: System, reason: str = "") -> Change | None:
    """Opening ratings are put on the new system's scale."""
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
