"""A result for one named pairing, as from the buttons on a phone or on the event's desk."""

from collections.abc import Collection
from dataclasses import replace

from django.utils.translation import gettext as _

from formbook.events.records import members
from formbook.site.clubs.roles import Actor
from formbook.site.events.draws import MATCH, Draw, Paired, is_draw, usable_result
from formbook.site.events.models import Event
from formbook.site.events.saving import save
from formbook.site.intake.amend import existing
from formbook.site.intake.lengths import with_scored_length
from formbook.site.intake.newcomers import Who
from formbook.site.intake.players import locked_with_players
from formbook.site.intake.refusals import ConflictError
from formbook.site.intake.repeats import DuplicateFinder, Twin
from formbook.site.intake.report import announce, repeated
from formbook.site.intake.service import Answer, Intake, Outcome, Status
from formbook.site.ledger import queries
from formbook.site.ledger.models import Revision, State
from formbook.site.ledger.results import Result
from formbook.site.ledger.scores import Score


def report_pairing(
    actor: Actor,
    event_id: int,
    number: int,
    players: Collection[int],
    result: float,
    score: Score = (),
    *,
    request: tuple[str, str] | None = None,
) -> Outcome:
    """Report a pairing. However many people do so, and however often, it is one match.

    `players` is `pairing.players` as the sender saw it. `result` is 1, 0.5 or 0 for side a, whose
    points come first in `score`. Only `request` tells a double tap on a knockout's draw from a
    second draw.
    """
    with locked_with_players() as (counter, player_index):
        if outcome := repeated(request):
            return outcome
        event = Event.objects.select_related("club", "game").filter(pk=event_id).first()
        is_on = event and event.is_drawn and event.state != Event.State.CANCELLED
        draw = Draw.load(event) if event and is_on else None
        pairing = draw.pairing(number) if draw else None
        if not (draw and pairing and _is_as_seen(draw, pairing, players)):
            raise ConflictError(_("That pairing has changed, so nothing is saved. Look again."))
        game, club = draw.event.game, draw.event.club
        intake = Intake(counter, player_index, actor, game, club, request=request)
        given = as_result(draw, pairing, result, score)
        given = with_scored_length(given, game, club, player_index.standings(game))
        intake.check(given)
        twin = _twin(intake, draw, pairing, given)
        if twin and _adds_nothing(intake, twin, given):
            is_waiting = twin.match.state == State.WAITING
            return Outcome(Status.WAITING if is_waiting else Status.DUPLICATE, twin.match)
        (outcome,) = intake.take([(given, twin)], Answer.SAME if twin else None)
        if outcome.began_to_count:
            announce(actor, outcome.match)
            if usable_result(draw.event, outcome.match):
                save(draw.settled(pairing, outcome.match.match, outcome.match.result), counter)
        return outcome


def _is_as_seen(draw: Draw, pairing: Paired, players: Collection[int]) -> bool:
    is_live = pairing.number in draw.matches or (pairing.is_open and not draw.is_closed)
    return is_live and pairing.kind == MATCH and list(pairing.players) == list(players)


def as_result(draw: Draw, pairing: Paired, result: float, score: Score) -> Result[Who]:
    club, game = draw.event.club, draw.event.game
    sides = (members(side) for side in (pairing.a, pairing.b))
    # In a format with no colours, a pairing's first side is only the first to be listed.
    has_colours = draw.event.format in (Event.Format.SWISS, Event.Format.ROUND_ROBIN)
    length = pairing.length if game.has_lengths else None
    return Result(
        club.today(),
        tuple(tuple(draw.merged.get(player, player) for player in side) for side in sides),
        (1 + (result == 0), 1 + (result == 1)),
        length or club.length_for(game),
        home=0 if game.home_side and has_colours else None,
        score=score,
        length_assumed=game.has_lengths and not length,
    )


def _twin(intake: Intake, draw: Draw, pairing: Paired, given: Result[Who]) -> Twin | None:
    """Return the match that has been reported for this pairing already, if there is one."""
    if pairing.number in draw.matches:
        match = existing(draw.matches[pairing.number])
        agrees = match.result.outcome == given.in_order().outcome
        return Twin(match, agrees, is_own=False, is_corrected=False)
    standings, sender = intake.player_index.standings(intake.game), intake.writer().draft
    finder = DuplicateFinder(intake.game, standings, sender)
    since = draw.pairing_rows[pairing.number].since
    recent = queries.current_revisions(each for each in finder.candidates([given]) if each > since)
    # A report of it may be waiting, or be a knockout's draw, which leaves the pairing open.
    possible = [
        each.match
        for each in recent.values()
        if each.state == State.WAITING
        or (is_draw(given) and is_draw(each.result) and not usable_result(draw.event, each))
    ]
    # Its score may differ, and still be a report of this pairing.
    (found,) = finder.among(possible, [replace(given, score=(), length_assumed=True)])
    return found and replace(found, is_corrected=False)


def _adds_nothing(intake: Intake, twin: Twin, given: Result[Who]) -> bool:
    """Whether this sender has said just this before, as in a double tap."""
    sender = intake.writer().draft

    def is_the_same(report: Revision) -> bool:
        before, change = report.result, report.change
        return (
            (change.device, change.user_id, change.role)
            == (sender.device, sender.user_id, sender.role)
            and before.outcome == given.in_order().outcome
            and bool(before.score) >= bool(given.score)
        )

    match = twin.match.match
    return any(map(is_the_same, queries.reports_of([match])[match]))
