"""All that the public pages show."""

import datetime as dt
from typing import Annotated

from django.http import HttpRequest
from ninja import Query
from pydantic import BaseModel, Field

from formbook.site.api import schemas
from formbook.site.api.replies import Reply, match_detail, match_out, matches_out, player_match_out
from formbook.site.intake.refusals import NotFoundError, RefusalError
from formbook.site.ledger import queries
from formbook.site.ledger.models import State
from formbook.site.standings import lists, named_match, night, ranks, stakes, tables
from formbook.site.standings.ranking import Ranking
from formbook.site.standings.standings import Standings
from formbook.site.web.scope import Scope, scope_of

MOST_ROWS = 25_000


class ClubAndGame(BaseModel):
    club: str | None = Field(None, description="A club's slug. By default, all clubs.")
    game: str | None = Field(None, description="A game's slug. By default, the first game.")


class Paging(ClubAndGame):
    limit: int = Field(
        1000, ge=0, description=f"At most {MOST_ROWS:,} rows come at a time. See `total`."
    )
    offset: int = Field(0, ge=0, le=10**9)

    @property
    def wanted(self) -> slice:
        return slice(self.offset, self.offset + min(self.limit, MOST_ROWS))


def _chosen(request: HttpRequest, club: str | None = None) -> Scope:
    """Return the scope. The default is the site's first game, whatever a club's usual one is."""
    scope = scope_of(request)
    return scope.choose(club, request.GET.get("game") or scope.first_game.slug)


def _table(scope: Scope, standings: Standings) -> Ranking:
    return ranks.ranked(standings, standings.ranking(scope.club_id), scope.table_club)


def clubs(request: HttpRequest) -> list[Reply]:
    return [vars(club) for club in scope_of(request).clubs]


def games(request: HttpRequest) -> list[Reply]:
    return [vars(game) | {"system": game.system_name} for game in scope_of(request).games]


def ratings(
    request: HttpRequest,
    rows: Query[Paging],
    as_of: dt.date | None = None,
    q: Annotated[str, Field(max_length=200)] = "",
    sort: str = "rating",
) -> schemas.Table:
    """The table. `q` is part of a name. `sort` is rating, name, margin, experience or change."""
    if sort not in tables.SORTS:
        raise RefusalError(f"sort must be one of {', '.join(tables.SORTS)}.")
    scope = _chosen(request)
    standings = scope.standings.as_of(as_of) if as_of else scope.standings
    table = tables.searched_and_sorted(standings, _table(scope, standings), q, sort)
    players = tables.rows_of(standings, table[rows.wanted])
    # The rows' types come from their arrays, and checking each cell takes longer than writing it.
    return schemas.Table.model_construct(
        system=standings.system.name, as_of=standings.day, total=len(table), players=players
    )


def player(request: HttpRequest, id: int, where: Query[ClubAndGame]) -> Reply:
    scope = _chosen(request)
    career = scope.career(id)
    chart = zip(*(column.tolist() for column in career.curve()), strict=True)
    figures = (
        "id",
        "name",
        "peak",
        "streak",
        "longest_streaks",
        "score",
        "expected_score",
        "best_wins",
    )
    return {name: getattr(career, name) for name in figures} | {
        "clubs": [scope.clubs_by_id[club].slug for club in career.clubs],
        "row": career.row(_table(scope, scope.standings)),
        "opponents": career.records(),
        "chart": [
            {"date": day, "rating": rating, "margin": margin} for day, rating, margin in chart
        ],
    }


def player_matches(
    request: HttpRequest, id: int, rows: Query[Paging], elsewhere: bool = True
) -> Reply:
    """Newest first. With `club` and `elsewhere=false`, only the matches played at that club."""
    scope = _chosen(request)
    career = scope.career(id)
    history = career.history(None if elsewhere else scope.club_id)
    return {
        "total": len(history),
        "matches": [
            player_match_out(scope, named_match.PlayerMatch(match, career.id))
            for match in history[rows.wanted]
        ],
    }


def head_to_head(
    request: HttpRequest, a: int, b: int, rows: Query[Paging], length: schemas.Length | None = None
) -> Reply:
    """Two players by id: their chances, the points at stake, and their matches so far."""
    scope = _chosen(request)
    careers = scope.career(a), scope.career(b)
    a, b = (career.id for career in careers)
    if a == b:
        raise RefusalError("a and b must be different players.")
    length = length or scope.usual_length
    sides = {
        side: {
            "id": career.id,
            "name": career.name,
            "rating": scope.standings.rating(career.id).rating,
            **vars(stake),
        }
        for side, career, stake in zip(
            "ab", careers, stakes.head_to_head(scope.standings, a, b, length), strict=True
        )
    }
    meetings = matches_out(scope, careers[0].meetings(b), rows.wanted)
    return {"length": length, "record": careers[0].record_against(b), **sides, **meetings}


def matches(request: HttpRequest, rows: Query[Paging], date: dt.date | None = None) -> Reply:
    """Results that count, newest first."""
    scope = _chosen(request)
    return matches_out(scope, lists.results(scope.standings, scope.club_id, date), rows.wanted)


def match(request: HttpRequest, id: int) -> Reply:
    """One match, with the arithmetic of each change. A waiting or void one needs a token."""
    scope, current = scope_of(request), queries.current(id)
    if current is None or not (current.state == State.COUNTED or scope.actor.runs(current.club_id)):
        raise NotFoundError(f"There is no match {id} that counts.")
    return match_detail(scope, current)


def recap(request: HttpRequest, slug: str, date: dt.date, game: str | None = None) -> Reply:
    """One day's play at a club, with who rose and fell."""
    scope = _chosen(request, slug)
    assert scope.club
    found = night.night(scope.standings, scope.club.pk, date)
    upset = found.upset and match_out(scope, found.upset)
    return vars(found) | matches_out(scope, found.matches, slice(MOST_ROWS)) | {"upset": upset}
