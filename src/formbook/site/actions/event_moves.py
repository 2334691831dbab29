"""What an officer does while an event runs. Doing any of these twice is doing it once."""

from collections.abc import Collection

from formbook.events.records import members
from formbook.site.actions.event_jobs import EventJob, NamedId, event_job
from formbook.site.actions.events import check_room
from formbook.site.actions.rights import active_player
from formbook.site.clubs.roles import Actor
from formbook.site.digests import digest
from formbook.site.events.draws import Draw, Paired, is_knockout, usable_result
from formbook.site.events.models import Event, Pairing
from formbook.site.events.saving import touch
from formbook.site.intake.amend import existing
from formbook.site.intake.newcomers import Who
from formbook.site.intake.refusals import ConflictError
from formbook.site.ledger import edits
from formbook.site.ledger.models import Change, Job, Revision

_CHANGED = "That pairing has changed, so nothing is saved. Look again."


def swap(actor: Actor, event_id: int, one: int, other: int, seen: int) -> Change | None:
    """`seen` is the event's version on the officer's page.

    A second swap would undo the first, so the same one from the same page is made once.
    """
    with event_job(actor, event_id) as job:
        key = digest(Job.SWAP.value, event_id, sorted((one, other)), seen)
        while earlier := Change.objects.filter(request_key=key).first():
            if not hasattr(earlier, "undone_by"):
                return None
            key = digest(key)
        draw = _running(job.draw())
        play = draw.play.swap(NamedId.of(one), NamedId.of(other))
        return job.save(
            draw.with_play(play), job.writer(Job.SWAP, key, player_id=one, other_id=other)
        )


def enter(actor: Actor, event_id: int, who: Who) -> Change | None:
    """Add a latecomer."""
    with event_job(actor, event_id) as job:
        draw = job.draw()
        player = job.admit(job.writer(Job.ENTER), who)
        if row := draw.entrant_rows.get(player):
            return _set_withdrawn(job, draw, player, False) if row.withdrawn else None
        check_room(len(draw.entrant_rows) + 1)
        play = draw.play.enter(NamedId.of(player), job.rating(player))
        return job.save(draw.with_play(play), job.writer(Job.ENTER, player_id=player))


def set_withdrawn(actor: Actor, event_id: int, player: int, withdrawn: bool) -> Change | None:
    with event_job(actor, event_id) as job:
        return _set_withdrawn(job, job.draw(), player, withdrawn)


def _set_withdrawn(job: EventJob, draw: Draw, player: int, withdrawn: bool) -> Change | None:
    if (row := draw.entrant_rows.get(player)) and row.withdrawn == withdrawn:
        return None
    if withdrawn:
        draw = draw.with_play(_running(draw).play.withdraw(NamedId.of(player)))
    else:
        draw = reinstated(draw, player)
    return job.save(
        draw, job.writer(Job.WITHDRAW if withdrawn else Job.REINSTATE, player_id=player)
    )


def reinstated(draw: Draw, player: int) -> Draw:
    record = active_player(player)
    play = draw.play.reinstate(NamedId.of(player))
    forfeits = (each for each in play.drawn if each.kind == "forfeit")
    if is_knockout(draw.event) and any(each.loser == player for each in forfeits):
        raise ConflictError(
            f"{record} can't come back, since the player who went through in their place has "
            "played on."
        )
    return draw.with_play(play)


def walkover(
    actor: Actor, event_id: int, number: int, players: Collection[int], result: float
) -> Change | None:
    """Give a pairing to side a (`result` 1) or b (0). `players` are as the officer saw them."""
    with event_job(actor, event_id) as job:
        draw = job.draw()
        pairing = _pairing(draw, number, players)
        if (pairing.kind, pairing.result) == ("walkover", result):
            return None
        if pairing not in draw.play.unplayed:
            raise ConflictError(_CHANGED)
        winner, loser = (pairing.a, pairing.b) if result else (pairing.b, pairing.a)
        draw = draw.with_play(draw.play.walkover(winner, loser))
        if draw.pairing(number) in draw.play.unplayed:
            raise ConflictError("These two have an earlier pairing. Settle that one first.")
        about = {"player_id": members(winner)[0], "other_id": members(loser)[0]}
        return job.save(draw, job.writer(Job.WALKOVER, None, **about))


def unsettle(actor: Actor, event_id: int, number: int, players: Collection[int]) -> Change | None:
    """Open a pairing again. Its match stays rated, as a friendly."""
    with event_job(actor, event_id) as job:
        draw = job.draw()
        if _pairing(draw, number, players).is_open:
            return None
        return job.save(draw.with_play(draw.play.correct(number, None)), job.writer(Job.UNSETTLE))


def follow_result(actor: Actor, event_id: int, number: int) -> Change | None:
    """End a clash by redrawing from a pairing's result. Later matches stay rated, as friendlies."""
    with event_job(actor, event_id) as job:
        draw = job.draw()
        play = draw.play
        for clash in getattr(play, "clashes", ()):
            for later in reversed(clash.later) if clash.pairing.number == number else ():
                play = play.correct(later.number, None)
        return job.save(draw.with_play(play), job.writer(Job.UNSETTLE))


def settle(actor: Actor, event_id: int, match: int) -> Change | None:
    """Count a match that the site has already, such as one that was played before the draw."""
    with event_job(actor, event_id) as job:
        draw = job.draw()
        if match in draw.matches.values():
            return None
        return job.save(with_match(draw, existing(match)), job.writer(Job.SETTLE))


def with_match(draw: Draw, match: Revision) -> Draw:
    if held := Pairing.objects.filter(match=match.match).first():
        raise ConflictError(f"Match {match.match} is a result in {held.event} already.")
    result = usable_result(draw.event, match)
    if not (result and (fits := draw.open_for(result))):
        raise ConflictError(
            f"Match {match.match} fits no open pairing. It must be a rated match that counts, of "
            "this club and game, and in a knockout it must have a winner."
        )
    return draw.settled(fits[0], match.match, match.result)


def set_ended(actor: Actor, event_id: int, ended: bool) -> Change | None:
    """End an event as it stands, or go on with one that was ended so."""
    with event_job(actor, event_id) as job:
        draw = job.draw()
        if ended and draw.play.finished:
            return None
        play = draw.play.close() if ended else draw.play.reopen()
        return job.save(draw.with_play(play), job.writer(Job.END if ended else Job.REOPEN))


def cancel(actor: Actor, event_id: int) -> Change | None:
    """Call an event off. Its matches stay rated, and it has no champion."""
    with event_job(actor, event_id) as job:
        writer = job.writer(Job.CANCEL)
        if job.event.state != Event.State.CANCELLED:
            edits.update(writer, job.event, state=Event.State.CANCELLED)
            touch(writer, job.event)
        return writer.written


def _running(draw: Draw) -> Draw:
    if draw.play.finished:
        raise ConflictError("The event is finished.")
    return draw


def _pairing(draw: Draw, number: int, players: Collection[int]) -> Paired:
    pairing = draw.pairing(number)
    if pairing is None or list(pairing.players) != list(players):
        raise ConflictError(_CHANGED)
    return pairing
