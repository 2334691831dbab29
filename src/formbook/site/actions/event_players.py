"""What merging and splitting players does to the events that they are in.

Call each of these before the matches change hands, while they still fit their pairings.
"""

from collections.abc import Collection
from contextlib import suppress

from formbook.errors import InputError
from formbook.events.event import Event as Play
from formbook.site.actions.events import attend
from formbook.site.events.draws import Draw
from formbook.site.events.models import Event
from formbook.site.events.saving import save
from formbook.site.intake.refusals import ConflictError
from formbook.site.ledger.models import Counter
from formbook.site.ledger.queries import in_batches
from formbook.site.ledger.writer import Writer


def merge_entrants(counter: Counter, writer: Writer, kept: int, gone: int) -> None:
    for event in Event.objects.filter(entrants__player=gone).order_by("pk"):
        if event.is_drawn:
            draw = Draw.load(event)
            play = _merged(draw, kept, gone)
            save(draw.with_play(play), counter, writer, is_news=kept in draw.entrant_rows)
        else:
            attend(writer, event, [kept], [gone])


def _merged(draw: Draw, kept: int, gone: int) -> Play:
    """If both are entered, one who has not played drops out. Otherwise each keeps a line."""
    play = draw.play
    if kept not in draw.entrant_rows:
        return play.renamed({gone: kept})
    in_play = {player for each in play.unplayed for player in each.players} | set(play.waiting)
    if gone in in_play and kept not in in_play:
        # The entry that plays on must belong to the player who is kept.
        play = play.renamed({gone: kept, kept: gone})
    if not play.finished:
        with suppress(InputError):
            return play.remove(gone)
        with suppress(InputError):
            return play.remove(kept).renamed({gone: kept})
        return play.withdraw(gone)
    return play


def hand_over(
    counter: Counter,
    writer: Writer,
    old: int,
    new: int,
    matches: Collection[int],
    entered: Collection[int] = (),
    but: Collection[int] = (),
) -> set[int]:
    """Give `new` the place of `old` in each event whose matches are among these. Return those.

    In the events `entered`, the place goes over if there is no match either way.
    """
    ids = set(entered)
    for some in in_batches(matches):
        ids.update(Event.objects.filter(pairings__match__in=some).values_list("pk", flat=True))
    for event in Event.objects.filter(pk__in=ids - set(but)).order_by("pk"):
        if not event.is_drawn:
            if event.entrants.filter(player=old).exists():
                attend(writer, event, [new], [old])
            continue
        draw = Draw.load(event)
        lines = [each for each in draw.entrant_rows if draw.merged.get(each, each) == old]
        moving = [line for line in lines if _goes(draw, line, set(matches), event.pk in entered)]
        if not moving or moving == [new]:
            continue
        if len(moving) > 1 or (new in draw.entrant_rows and new not in lines):
            raise ConflictError(f"That would give one player two places in {event}.")
        play = draw.play.renamed({moving[0]: new, new: moving[0]})
        save(draw.with_play(play), counter, writer, is_news=False)
    return ids


def _goes(draw: Draw, line: int, matches: set[int], if_unplayed: bool) -> bool:
    own = {
        draw.matches[each.number]
        for each in draw.play.drawn
        if line in each.players and each.number in draw.matches
    }
    if own & matches and own - matches:
        raise ConflictError(
            f"That would divide {draw.name(line)}'s matches in {draw.event} between two players, "
            f"and leave match {min(own - matches)} behind. One place in an event is one person's, "
            "so move all of them or none, or first take some out of the event."
        )
    return bool(own & matches) or (if_unplayed and not own)
