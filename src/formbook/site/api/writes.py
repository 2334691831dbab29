"""Reporting, correcting and voiding. A token's writes count at once."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest
from ninja import Header

from formbook.site.api import schemas
from formbook.site.api.replies import Reply, match_detail
from formbook.site.clubs.models import name_keys
from formbook.site.digests import digest
from formbook.site.intake import amend, report
from formbook.site.intake.newcomers import Namesake, Who, tidy_name
from formbook.site.intake.players import PlayerIndex
from formbook.site.intake.refusals import NotFoundError, RefusalError
from formbook.site.ledger.models import Revision
from formbook.site.ledger.results import Result
from formbook.site.web.scope import scope_of
from formbook.wording import either

_IDEMPOTENCY_KEY: Any = Header(None, alias="Idempotency-Key")  # type: ignore[type-arg]


def report_match(
    request: HttpRequest,
    body: schemas.ReportIn,
    key: str | None = _IDEMPOTENCY_KEY,
) -> Reply:
    """Send the same `Idempotency-Key` with a retry, and the match is recorded once."""
    scope = scope_of(request)
    try:
        club, game = scope.choose(body.club, body.game).club, scope.game
    except NotFoundError as error:
        raise RefusalError(str(error)) from None
    assert club
    if scope.has_games and not body.game:
        raise RefusalError("This site has several games. Give the game's slug.")
    # Details that are not given are no part of the body by which a retry is known.
    sent = body.model_dump_json(
        exclude={name for name in schemas.DETAILS if getattr(body, name) is None}
    )
    identity = (digest(scope.actor.token_id, key), digest(key, sent)) if key else None
    # A retry is answered before its names are looked up, since they may since have got namesakes.
    outcome = report.repeated(identity)
    if outcome is None:
        blank = Result[Who](club.today(), (), (), club.length_for(game), length_assumed=True)
        result = _result(body, blank, scope.player_index)
        outcome = report.report(scope.actor, game, club, result, request=identity)
    return match_detail(scope, outcome.match)


def correct_match(request: HttpRequest, id: int, body: schemas.CorrectionIn) -> Reply:
    scope = scope_of(request)
    player_index = scope.player_index

    def corrected(current: Revision) -> Result[Who]:
        if body.club not in (None, current.club.slug) or body.game not in (None, current.game.slug):
            raise RefusalError(
                "A match can't move to another club or game. Void it, and report it there."
            )
        return _result(body, current.result, player_index)

    return match_detail(scope, amend.correct(scope.actor, id, corrected, body.reason))


def void_match(request: HttpRequest, id: int, reason: str | None = None) -> Reply:
    """The ledger keeps the match, and an officer can restore it."""
    scope = scope_of(request)
    return match_detail(scope, amend.void(scope.actor, id, reason))


def _result(body: schemas.ResultIn, base: Result[Who], player_index: PlayerIndex) -> Result[Who]:
    """Return `base`, with whatever the body gives."""
    result = base.with_outcome(*_outcome(body, base, player_index))
    facts = body.model_dump(include={"date", "length", "rated"}, exclude_none=True)
    if body.length:
        facts["length_assumed"] = False
    sets: Any = body.score or []
    details: dict[str, Any] = {
        "score": tuple(map(tuple, [sets] if sets and not isinstance(sets[0], list) else sets)),
        "home": _side_of(body.home, result, player_index)
        if isinstance(body.home, str)
        else body.home,
        "context": " ".join((body.context or "").split()),
        "note": " ".join((body.note or "").split()),
    }
    return replace(
        result, **facts, **{name: details[name] for name in schemas.DETAILS & body.model_fields_set}
    )


def _side_of(name: str, result: Result[Who], player_index: PlayerIndex) -> int:
    (key,), known = name_keys([tidy_name(name)]), player_index.called(name)
    sides = [
        number
        for number, side in enumerate(result.sides)
        if any(name_keys([who]) == [key] if isinstance(who, str) else who in known for who in side)
    ]
    if len(sides) != 1:
        raise RefusalError(f'"{name}" is not on one side of this match. Give a position.')
    return sides[0]


def _outcome(
    body: schemas.ResultIn, base: Result[Who], player_index: PlayerIndex
) -> tuple[tuple[tuple[Who, ...], ...], tuple[int, ...]]:
    """Return the sides and their places."""
    sides, places = base.sides, base.places
    names_a_winner = body.winner is not None or body.loser is not None
    if body.sides is not None:
        if names_a_winner:
            raise RefusalError("Give winner and loser, or sides, but not both.")
        sides, places = (
            tuple(_team(side, player_index) for side in body.sides),
            tuple(range(1, len(body.sides) + 1)),
        )
    elif names_a_winner:
        if len(sides) != 2 and None in (body.winner, body.loser):
            raise RefusalError("Give both winner and loser.")
        best_first = sides if list(places) == sorted(places) else sides[::-1]
        winner, loser = (
            best_first[index] if team is None else _team(team, player_index)
            for index, team in enumerate((body.winner, body.loser))
        )
        sides, places = (winner, loser), (1, 2)
    elif not sides:
        raise RefusalError("Give winner and loser, or sides.")
    if body.draw is not None:
        places = (1,) * len(sides) if body.draw else places if len(set(places)) > 1 else ()
    places = places if body.places is None else tuple(body.places)
    if len(places) != len(sides):
        raise RefusalError("Say who won: give winner and loser, or a place for each side.")
    return sides, places


def _team(team: Any, player_index: PlayerIndex) -> tuple[Who, ...]:
    return tuple(
        _who(player, player_index) for player in (team if isinstance(team, list) else [team])
    )


def _who(player: int | str | schemas.NewPlayer, player_index: PlayerIndex) -> Who:
    if isinstance(player, int):
        return player_index.directory.successor(player)
    if isinstance(player, schemas.NewPlayer):
        return Namesake(tidy_name(player.new))
    name = tidy_name(player)
    called = player_index.called(name)
    if len(called) > 1:
        raise RefusalError(
            f'Several players are called "{name}". Give an id: {", ".join(map(str, called))}.'
        )
    if not called:
        near = [f'"{player_index.directory.name(other)}"' for other in player_index.near(name, 3)]
        hint = f" Did you mean {either(near)}?" if near else ""
        raise RefusalError(f'There is no player "{name}".{hint} To add one, send {{"new": name}}.')
    return called[0]
