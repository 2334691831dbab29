"""Who may change a player, whose rating may be other clubs' business too."""

from collections.abc import Iterable, Sequence

from formbook.site.clubs.models import Club, Player
from formbook.site.clubs.roles import Actor
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import ConflictError, NotAllowedError, NotFoundError


def may_change(actor: Actor, player: int, player_index: PlayerIndex) -> bool:
    return _has_say(actor, player_index.clubs_of(player))


def _has_say(actor: Actor, clubs: set[int]) -> bool:
    return actor.is_admin or (len(clubs) == 1 and clubs <= actor.officer_of)


def own_club(actor: Actor, players: Sequence[int], player_index: PlayerIndex) -> Club | None:
    """Return the one club at which these players play. Several, or none, need the admin."""
    each = [player_index.clubs_of(player) for player in players]
    clubs: set[int] = set().union(*each)
    if not (all(each) and _has_say(actor, clubs)) and not actor.is_admin:
        raise NotAllowedError(
            "This concerns a player who plays at another club, so only the site's admin can do "
            "this."
        )
    return Club.objects.get(pk=min(clubs)) if len(clubs) == 1 else None


def check_only_at(
    actor: Actor, club: Club, players: Iterable[int], player_index: PlayerIndex
) -> None:
    """Refuse an officer if any of these players, who may be new, plays at another club."""
    elsewhere = player_index.beyond(club.pk)
    for player in () if actor.is_admin else players:
        if player < len(elsewhere) and elsewhere[player]:
            name = player_index.directory.name(player)
            raise NotAllowedError(
                f"{name} plays at another club, so only the site's admin can do this."
            )


def active_player(player: int) -> Player:
    """Return a player who has been neither merged nor erased, or refuse."""
    found = Player.objects.filter(pk=player).first()
    if found is None:
        raise NotFoundError(f"There is no player {player}.")
    if found.erased:
        raise ConflictError("That player has been erased.")
    if found.merged_into:
        raise ConflictError(f"{found} has been merged into {found.merged_into}.")
    return found
