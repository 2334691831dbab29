"""Undoing a change. The undoing is itself a change, so the ledger still only grows."""

import polars as pl
from django.db import IntegrityError
from django.db.models import QuerySet

from formbook.site.actions.event_undoing import redraw, undo_in_events
from formbook.site.actions.rights import active_player, check_only_at
from formbook.site.clubs.models import Game, Opening, Player, Season
from formbook.site.clubs.roles import Actor
from formbook.site.events.models import TABLES
from formbook.site.intake import duplicates
from formbook.site.intake.players import PlayerIndex, locked_with_players
from formbook.site.intake.refusals import ConflictError, check_runs
from formbook.site.ledger import edits, queries
from formbook.site.ledger.models import (
    EVENT_JOBS,
    REMARKS,
    Action,
    Change,
    Edit,
    Job,
    Revision,
    State,
)
from formbook.site.ledger.results import DETAILS, has_player, with_players_replaced
from formbook.site.ledger.writer import Writer, as_void

_FACTS = ["state", "date", "position", "sides", "places", "length", "rated", "advantage", *DETAILS]


def reason_not_undoable(change: Change) -> str:
    """Return why this change can never be undone, or "" if it may be."""
    if change.job == Job.ERASE:
        return "An erasure can't be undone."
    if change.job == Job.UNDO:
        return "This is itself an undo. To reverse it, do the job again."
    if hasattr(change, "undone_by"):
        return "This has been undone already."
    if any(player and player.erased for player in (change.player, change.other)):
        return "Its player has since been erased."
    if not change.job and not change.revision_set.exclude(action__in=REMARKS).exists():
        return "A dispute is settled on the desk, and changes no match."
    return ""


def undo(actor: Actor, change_id: int, reason: str = "") -> Change:
    with locked_with_players() as (counter, player_index):
        change = Change.objects.get(pk=change_id)
        _check_rights(actor, change, player_index)
        if cause := reason_not_undoable(change):
            raise ConflictError(cause)
        about = {"undoes_id": change.pk, "player_id": change.player_id, "other_id": change.other_id}
        writer = Writer(counter, actor, change.club, reason, job=Job.UNDO, **about)  # type: ignore[arg-type]
        events = undo_in_events(counter, writer, change)
        _put_back_edits(writer, change)
        theirs = Revision.objects.filter(match__in=change.revision_set.values("match"))
        history = queries.as_frame(theirs, whole=True)
        own = pl.col("change") == change.pk
        if change.job in (Job.MERGE, Job.SPLIT):
            now = history.filter(pl.col("match").is_last_distinct())
            writer.revise_rows(_with_players_restored(change, now), Action.REASSIGNED)
        else:
            _revert_revisions(writer, history, own)
        redraw(counter, events)
        return writer.change


def _revert_revisions(writer: Writer, history: pl.DataFrame, own: pl.Expr) -> None:
    """Void the matches that a change added, and put back those that it revised."""
    added = history.filter(own, pl.col("number") == pl.col("match"))["match"].to_list()
    shared = duplicates.having_other_reports(added)
    # A match that also has other reports is left to stand on those.
    restated = {duplicates.withdraw(writer, report).match for report in sorted(shared)}
    history = history.filter(~pl.col("match").is_in([*shared, *restated]))
    is_added = pl.col("match").is_in(added)
    counting = history.filter(
        is_added, pl.col("match").is_last_distinct(), pl.col("state") != State.VOID.value
    )
    writer.revise_rows(as_void(counting), Action.UNDONE)
    writer.revise_rows(_previous_versions(history.filter(~is_added), own), Action.PUT_BACK)


def _check_rights(actor: Actor, change: Change, player_index: PlayerIndex) -> None:
    """Check the officer's rights now, since a player may have gone on to play elsewhere."""
    check_runs(actor, change.club)
    if actor.is_admin or change.job in (Job.HIDE, Job.SHOW, *EVENT_JOBS):
        return
    edited = (
        Edit.objects.filter(change=change)
        .exclude(table__in=TABLES)
        .values_list("player", flat=True)
    )
    assert change.club
    check_only_at(
        actor, change.club, filter(None, [change.player_id, change.other_id, *edited]), player_index
    )


def _put_back_edits(writer: Writer, change: Change) -> None:
    if change.job == Job.DETAILS and change.player_id:
        active_player(change.player_id)
    for edit in change.edits.filter(table=Season._meta.label_lower):
        frozen = Season.objects.filter(pk=edit.row, final__isnull=False)
        if "final" not in (edit.after or {}) and frozen.exists():
            raise ConflictError("This season has since been frozen. Reopen it first.")
    _check_scales(change)
    try:
        is_back = edits.put_back(
            writer, list(change.edits.exclude(table__in=TABLES).order_by("pk"))
        )
    except IntegrityError:
        # What it removed has been added again.
        is_back = False
    if not is_back:
        raise ConflictError(
            "Something that this changed has been changed again since. Undo the later change first."
        )


def _check_scales(change: Change) -> None:
    """Refuse an undo that would leave an opening rating on another system's scale."""
    own = change.edits.all()
    later = Edit.objects.filter(change__gt=change.pk, change__undone_by=None)
    for one, other in ((own, later), (later, own)):
        switches = one.filter(table=Game._meta.label_lower, after__has_key="system_name")
        if (games := {edit.row for edit in switches}) and games & _games_opened(other):
            raise ConflictError(
                "This would leave opening ratings on another system's scale. Undo the later change "
                "of system or of opening ratings first."
            )


def _games_opened(among: QuerySet[Edit]) -> set[int | None]:
    """Return the games in which these edits set or removed an opening rating.

    Handing one on in a merge doesn't count.
    """
    game_of = dict(Opening.objects.values_list("pk", "game"))
    return {
        values.get("game_id") or game_of.get(edit.row)
        for edit in among.filter(table=Opening._meta.label_lower)
        if set(values := edit.before or edit.after or {}) != {"player_id"}
    }


def _with_players_restored(change: Change, now: pl.DataFrame) -> pl.DataFrame:
    """Reverse a merge or a split. Later corrections and later matches stay as they are."""
    assert change.player_id
    assert change.other_id
    holder, owner = (change.player_id, change.other_id)[:: 1 if change.job == Job.MERGE else -1]
    active_player(holder)
    active_player(owner)
    return with_players_replaced(
        now.filter(has_player(holder), ~has_player(owner)), {holder: owner}
    )


def _previous_versions(history: pl.DataFrame, own: pl.Expr) -> pl.DataFrame:
    left, now = history.filter(own), history.filter(pl.col("match").is_last_distinct())
    moved_on = left.join(now, on=["match", *_FACTS], how="anti")
    if len(moved_on):
        raise ConflictError(
            f"Match {moved_on['match'][0]} has been changed again since. Undo the later change "
            "first."
        )
    earlier = history.filter(own.shift(-1, fill_value=False).over("match"), ~own)
    seated = earlier["sides"].str.extract_all(r"\d+").explode().drop_nulls().cast(int)
    for merged in Player.objects.filter(merged_into__isnull=False).values_list("pk", flat=True):
        if merged in seated:
            active_player(merged)
    return earlier
