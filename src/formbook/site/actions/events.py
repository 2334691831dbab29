"""Starting an event: its settings, who is here, and the draw."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from django.utils.translation import gettext as _

from formbook.events.event import Event as Play
from formbook.events.formats import FORMATS
from formbook.events.round_robin import RoundRobin
from formbook.site.actions.event_jobs import EventJob, event_job
from formbook.site.clubs.roles import Actor, Role
from formbook.site.events.draws import Draw
from formbook.site.events.models import MOST_ENTRANTS, Entrant, Event
from formbook.site.events.saving import touch
from formbook.site.intake.newcomers import Who
from formbook.site.intake.refusals import ConflictError, NotAllowedError, RefusalError, check_runs
from formbook.site.intake.throttle import check_rate
from formbook.site.ledger import edits
from formbook.site.ledger.models import Change, Job
from formbook.site.ledger.writer import Writer, locked

FIXED_BY_THE_DRAW = ("format", "settings")


def add_event(actor: Actor, event: Event) -> Change | None:
    """Save a new event. The next cycle of a league starts with the last one's players."""
    check_runs(actor, event.club)
    with locked() as counter:
        # The form may have been sent twice, or by two officers.
        same = Event.objects.filter(
            club=event.club,
            game=event.game,
            name=event.name,
            date=event.date,
            start_time=event.start_time,
            format=event.format,
            state__in=(Event.State.PLANNED, Event.State.RUNNING),
        ).first()
        if same:
            event.pk = same.pk
            return None
        writer = Writer(counter, actor, event.club, job=Job.EVENT)
        edits.create(writer, [event])
        if event.follows:
            staying = event.follows.entrants.filter(
                withdrawn=False, player__erased=False, player__merged_into=None
            ).order_by("seed")
            edits.create(writer, [Entrant(event=event, player_id=e.player_id) for e in staying])
        touch(writer, event)
        return writer.written


def change_event(actor: Actor, event_id: int, **fields: Any) -> Change | None:
    with event_job(actor, event_id) as job:
        event = job.event
        changed = {name for name, value in fields.items() if getattr(event, name) != value}
        if event.is_drawn and changed.intersection(FIXED_BY_THE_DRAW):
            raise ConflictError("The draw has been made. Undo it to change the format.")
        writer = job.writer(Job.EVENT)
        edits.update(writer, event, **fields)
        if changed:
            touch(writer, event)
        return writer.written


def set_attendance(
    actor: Actor, event_id: int, arrived: Sequence[Who] = (), left: Collection[int] = ()
) -> Change | None:
    """Say who has come and gone before the draw. Anyone else stays as they are."""
    with event_job(actor, event_id) as job:
        if job.event.state != Event.State.PLANNED:
            entered = set(job.event.entrants.values_list("player", flat=True))
            # Another officer may have made the draw with these very players.
            if entered.issuperset(arrived) and entered.isdisjoint(left):
                return None
            raise ConflictError("The draw has been made. Add a latecomer, or withdraw a player.")
        writer = job.writer(Job.ATTENDANCE)
        attend(writer, job.event, [job.admit(writer, who) for who in arrived], left)
        return writer.written


def check_in(actor: Actor, event_id: int, player: int, here: bool = True) -> Change | None:
    """Let a member say that one of the club's players is here, or is not.

    That is before the draw, or at any time in open play. Saying it again changes nothing.
    """
    with event_job(actor, event_id, for_officers=False) as job:
        event = job.event
        if actor.role_at(event.club_id) < Role.MEMBER:
            raise NotAllowedError(_("To check in, open the club's member link first."))
        # A leaked link must not bring in another club's player, whose results would then count.
        if not job.player_index.has_played(player, event.club_id):
            raise RefusalError(_("Ask an officer to add someone who is new to the club."))
        check_rate(actor, event.club)
        if event.state == Event.State.PLANNED:
            writer = job.writer(Job.ATTENDANCE)
            came, went = ([job.admit(writer, player)], []) if here else ([], [player])
            attend(writer, event, came, went)
            return writer.written
        if (event.state, event.format) != (Event.State.RUNNING, Event.Format.OPEN):
            raise ConflictError(_("Check-in has closed. Ask an officer."))
        return _join_open_play(job, player, here)


def _join_open_play(job: EventJob, player: int, here: bool) -> Change | None:
    draw = job.draw()
    if player in draw.entrant_rows:
        kind, change = (
            (Job.REINSTATE, draw.play.reinstate) if here else (Job.WITHDRAW, draw.play.withdraw)
        )
        return job.save(draw.with_play(change(player)), job.writer(kind, player_id=player))
    if not here:
        return None
    writer = job.writer(Job.ENTER, player_id=player)
    check_room(len(draw.entrant_rows) + 1)
    play = draw.play.enter(job.admit(writer, player), job.rating(player))
    return job.save(draw.with_play(play), writer)


def attend(writer: Writer, event: Event, arrived: Sequence[int], left: Collection[int]) -> None:
    rows = {row.player_id: row for row in event.entrants.all()}
    gone = [row for player, row in rows.items() if player in left]
    new = [player for player in dict.fromkeys(arrived) if player not in rows]
    check_room(len(rows) + len(new) - len(gone))
    edits.delete(writer, gone)
    edits.create(writer, [Entrant(event=event, player_id=player) for player in new])
    if gone or new:
        touch(writer, event)


def check_room(entrants: int) -> None:
    if entrants > MOST_ENTRANTS:
        raise RefusalError(
            _("The limit on an event's players is %(most)s.") % {"most": MOST_ENTRANTS}
        )


def make_draw(actor: Actor, event_id: int) -> Change | None:
    with event_job(actor, event_id) as job:
        event = job.event
        if event.state == Event.State.CANCELLED:
            raise ConflictError("This event is cancelled.")
        if event.is_drawn:
            return None
        rows = {row.player_id: row for row in event.entrants.select_related("player")}
        play = first_draw(event, {player: job.rating(player) for player in sorted(rows)})
        writer = job.writer(Job.DRAW)
        edits.update(writer, event, since=job.counter.value)
        return job.save(Draw(event, play, {}, {}, rows, {}, {}), writer)


def first_draw(event: Event, ratings: dict[int, float]) -> Play:
    """Draw an event for these players. Nothing is stored."""
    keywords = dict(event.settings)
    if keywords.pop("by_lot", False):
        keywords["lot"] = True
    if event.format == Event.Format.SWISS:
        keywords["colours"] = bool(event.game.home_side)
    format: Callable[..., Play] = FORMATS[event.format]
    last = Draw.load(event.follows).play if event.follows and event.follows.is_drawn else None
    if not isinstance(last, RoundRobin):
        return format(ratings, **keywords)
    # Newcomers to a league start at the bottom.
    order = [player for player in last.next_order() if player in ratings]
    order += sorted(ratings.keys() - set(order), key=lambda player: (-ratings[player], player))
    return format(order, **keywords)
