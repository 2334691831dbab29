"""Who may open a page of the desk. Each view also has Django's `login_required`."""

from django.http import HttpRequest

from formbook.site.actions.rights import active_player
from formbook.site.clubs.models import Club, Player
from formbook.site.intake.refusals import NotAllowedError, check_runs
from formbook.site.web.scope import Scope, scope_of


def as_admin(request: HttpRequest) -> Scope:
    scope = scope_of(request)
    check_runs(scope.actor, None)
    return scope


def as_officer_of_player(request: HttpRequest, player: int) -> tuple[Scope, Player]:
    scope = scope_of(request)
    if not (scope.actor.is_admin or scope.player_index.clubs_of(player) & scope.actor.officer_of):
        raise NotAllowedError("Only an officer of one of this player's clubs can do this.")
    return scope, active_player(player)


def as_officer(request: HttpRequest, slug: str) -> Club:
    scope = scope_of(request).choose(slug)
    assert scope.club
    check_runs(scope.actor, scope.club)
    return scope.club
