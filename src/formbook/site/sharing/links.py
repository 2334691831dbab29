"""The addresses of cards, embeds and feeds."""

from formbook.site.web.scope import Scope


def own_link(scope: Scope, name: str, **query: object) -> str:
    """Return the address of the table's card, embed or feed: the club's, or the whole site's."""
    if scope.club and scope.has_clubs:
        return scope.link(f"club-{name}", scope.club.slug, **query)
    return scope.link(name, **query)
