"""Who may open a page of the desk. Each view also has Django's `login_required`."""

from django.http import HttpRequest

from formbook.site.clubs.models import Club
from formbook.site.reporting.refusals import NotAllowedError
from formbook.site.web.scope import Scope, scope_of


def as_admin(request: HttpRequest) -> Scope:
    scope = scope_of(request)
    if not scope.actor.is_admin:
        raise NotAllowedError("Only the site's admin can do this.")
    return scope


def as_officer(request: HttpRequest, slug: str) -> Club:
    scope = scope_of(request).choose(slug)
    if not scope.club or not scope.actor.runs(scope.club.pk):
        raise NotAllowedError(f"Only an officer of {scope.club} can do this.")
    return scope.club
