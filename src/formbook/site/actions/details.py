"""A player's name, aliases and address, and whether a club lists them."""

from collections.abc import Sequence

from formbook.site.actions.rights import active_player, own_club
from formbook.site.clubs.models import Alias, Club, Hidden, Player, name_keys
from formbook.site.clubs.roles import Actor
from formbook.site.intake.aliases import add_aliases
from formbook.site.intake.newcomers import tidy_name
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.intake.refusals import RefusalError, check_runs
from formbook.site.ledger import edits
from formbook.site.ledger.models import Change, Job
from formbook.site.ledger.writer import Writer, locked


class NameInUseError(RefusalError):
    """Another player has the name, and nobody has said that they are two people."""


def may_see_address(actor: Actor, player: Player) -> bool:
    return actor.is_admin or not player.email or player.email_club_id in actor.officer_of


def change_details(
    actor: Actor,
    player: int,
    name: str,
    aliases: Sequence[str],
    email: str | None = None,
    last_alias: int | None = None,
    *,
    is_namesake: bool = False,
) -> Change | None:
    """With `email` None, the address is left as it is. Aliases newer than `last_alias` stay.

    An old name becomes an alias, since the club's files go on using it. A name that another
    player has is taken only with `is_namesake`.
    """
    name, aliases = tidy_name(name, "name"), [tidy_name(alias, "aliases") for alias in aliases]
    with locked_with_players() as (counter, player_index):
        club = own_club(actor, [player], player_index)
        record = active_player(player)
        if not is_namesake:
            _check_name_is_free(record, name, player_index)
        writer = Writer(counter, actor, club, job=Job.DETAILS, player_id=player)
        old = list(Alias.objects.filter(player=player))
        new = [alias for alias in aliases if alias not in {each.name for each in old}]
        for alias in new:
            if others := set(player_index.called(alias)) - {player}:
                raise RefusalError(
                    f'"{alias}" already means {player_index.directory.name(min(others))}. '
                    "If they are one person, merge them.",
                    "aliases",
                )
        old_name = record.name
        edits.update(writer, record, name=name, key=name_keys([name])[0])
        seen = [each for each in old if last_alias is None or each.pk <= last_alias]
        edits.delete(writer, [each for each in seen if each.name not in aliases])
        add_aliases(writer, [(player, alias) for alias in (*new, old_name)])
        if email is not None and email.lower() != record.email and may_see_address(actor, record):
            recorder = club.pk if club and email else None
            edits.update(writer, record, email=email.lower(), email_club_id=recorder)
        return writer.written


def _check_name_is_free(record: Player, name: str, player_index: PlayerIndex) -> None:
    if name_keys([name])[0] == record.key:
        return
    if others := set(player_index.spelled_like(name)) - {record.pk}:
        raise NameInUseError(
            f"There is already a player called "
            f"{player_index.directory.name(min(others))}. If they are "
            "one person, merge them instead. If not, tick the box below.",
            "name",
        )


def set_hidden(actor: Actor, club: Club, player: int, hidden: bool) -> Change | None:
    """Hide or show a player on one club's table, wherever else they play."""
    check_runs(actor, club)
    with locked() as counter:
        writer = Writer(
            counter, actor, club, job=Job.HIDE if hidden else Job.SHOW, player_id=player
        )
        rows = Hidden.objects.filter(club=club, player=player)
        if not hidden:
            edits.delete(writer, rows)
        elif not rows.exists():
            edits.create(writer, [Hidden(club=club, player_id=player)])
        return writer.written
