"""Who may use the API. A cookie can read a private site, but only a token can write."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from formbook.site.clubs.keys import find_token
from formbook.site.clubs.roles import Actor
from formbook.site.web.scope import scope_of


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Actor | None:
        found = find_token(token)
        if found is None:
            return None
        scope = scope_of(request)
        scope.actor = Actor(is_admin=True, token_id=found.pk)
        return scope.actor


def reader(request: HttpRequest) -> bool:
    return scope_of(request).may_read
