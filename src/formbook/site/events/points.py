"""A season's points for places in its events."""

from typing import TypedDict

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from formbook.site.clubs.models import Hidden, Season
from formbook.site.events.finishes import finishes
from formbook.site.events.models import Event


class PointsRow(TypedDict):
    # Level players share a rank.
    rank: int
    id: int
    points: float
    # The events that they took part in, and those that they won.
    events: int
    titles: int


def events_of(season: Season) -> QuerySet[Event]:
    """Return the finished events that earn points in a season. Each belongs to its last day."""
    own = Event.objects.filter(
        club=season.club_id, game=season.game_id, state=Event.State.FINISHED, earns_points=True
    )
    dated = own.alias(day=Coalesce("last_day", "date"))
    return dated.filter(day__range=(season.first_day, season.last_day)).order_by("date", "pk")


def season_points(season: Season) -> list[PointsRow]:
    """Return the table of points, best first. Players who share a place each get its points."""
    if season.final is not None:
        frozen: list[PointsRow] = season.final_points or []
        return frozen
    scale = season.event_points
    if not scale:
        return []
    rows: dict[int, PointsRow] = {}
    for places, _ in finishes(events_of(season)).values():
        for player, place in places.items():
            row = rows.setdefault(
                player, PointsRow(rank=0, id=player, points=0, events=0, titles=0)
            )
            row["points"] += scale[place - 1] if place <= len(scale) else 0
            row["events"] += 1
            row["titles"] += place == 1
    hidden = set(Hidden.objects.filter(club=season.club_id).values_list("player", flat=True))
    table = [row for player, row in sorted(rows.items()) if player not in hidden]
    table.sort(key=lambda row: -row["points"])
    ranks: dict[float, int] = {}
    for rank, row in enumerate(table, 1):
        row["rank"] = ranks.setdefault(row["points"], rank)
    return table
