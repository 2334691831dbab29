"""Matches, as the API gives them."""

from typing import Any

from formbook.site.ledger.models import Revision
from formbook.site.standings.lists import MatchList
from formbook.site.standings.named_match import NamedMatch, PlayerMatch, explanations, find_match
from formbook.site.web.scope import Scope

Reply = dict[str, Any]


def match_out(scope: Scope, match: NamedMatch) -> Reply:
    sides = [
        {"place": side.place, "players": list(map(vars, side.players))} for side in match.sides
    ]
    return vars(match) | {
        "club": scope.clubs_by_id[match.club].slug,
        "sides": sides,
        "score": match.score[0] if len(match.score) == 1 else match.score or None,
        "context": match.context or None,
        "note": match.note or None,
    }


def player_match_out(scope: Scope, player_match: PlayerMatch) -> Reply:
    seat = player_match.seat
    own = {
        "outcome": player_match.outcome,
        "before": seat.before,
        "change": seat.change,
        "after": seat.after,
    }
    return match_out(scope, player_match.match) | own


def matches_out(scope: Scope, matches: MatchList, wanted: slice) -> Reply:
    return {
        "total": len(matches),
        "matches": [match_out(scope, match) for match in matches[wanted]],
    }


def match_detail(scope: Scope, revision: Revision) -> Reply:
    standings = scope.at(revision.club_id, revision.game_id).standings
    match = find_match(standings, revision.match, revision.club_id, revision.result)
    arithmetic = [
        {"player": seat.id, "steps": [step._asdict() for step in explanation.steps]}
        for seat, explanation in explanations(standings, match)
    ]
    status = {"game": scope.game.slug, "state": revision.state, "disputed": revision.disputed}
    return match_out(scope, match) | status | {"arithmetic": arithmetic}
