"""Events on their own pages and on others."""

from typing import Any

from django import template

from formbook.site.clubs.models import Season
from formbook.site.events.finishes import finishes
from formbook.site.events.models import Event
from formbook.site.events.points import season_points
from formbook.site.pages.events import charts
from formbook.site.pages.events.shown import ShownEvent
from formbook.site.web.scope import Scope
from formbook.site.web.templatetags.formbook import percent

register = template.Library()
register.simple_tag(charts.cross_table, name="cross_table")

_LATEST_EVENTS = 5


@register.simple_tag
def bracket(shown: ShownEvent) -> list[Any]:
    return list(charts.bracket(shown))


@register.filter
def chance(value: float | None) -> str:
    """Rounding must not make anything look certain."""
    if not value:
        return "–"
    if value < 0.01:
        return f"<{percent(0.01)}"
    return f">{percent(0.99)}" if value > 0.99 else percent(value)


@register.inclusion_tag("pages/events/of_player.html")
def events_of(scope: Scope, player: int) -> dict[str, Any]:
    """A player's titles in this game, and their latest other places."""
    if player not in scope.player_index.directory.entered_at(None):
        return {"placed": []}
    entered = Event.objects.filter(entrants__player=player, game=scope.game)
    finished = entered.filter(state=Event.State.FINISHED).order_by("-date", "-pk")
    placed = [
        (event, places[player], entrants)
        for event, (places, entrants) in finishes(finished).items()
        if player in places
    ]
    return {
        "titles": sum(place == 1 for _, place, _ in placed),
        "placed": [each for at, each in enumerate(placed) if at < _LATEST_EVENTS or each[1] == 1],
    }


@register.inclusion_tag("pages/events/season_points.html")
def points_table(scope: Scope, season: Season) -> dict[str, Any]:
    directory = scope.player_index.directory
    rows = [
        {**row, "id": (player := directory.successor(row["id"])), "name": directory.name(player)}
        for row in season_points(season)
    ]
    return {"rows": rows, "season": season, "scope": scope}
