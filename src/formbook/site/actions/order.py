"""Moving a match within its day."""

import polars as pl
from django.db.models import QuerySet

from formbook.site.clubs.roles import Actor
from formbook.site.intake.amend import existing
from formbook.site.intake.refusals import ConflictError, check_runs
from formbook.site.ledger import queries
from formbook.site.ledger.models import Action, Change, Revision, State
from formbook.site.ledger.writer import Writer, locked


def same_day(match: Revision) -> QuerySet[Revision]:
    """Return the club's matches that count on that day, in playing order."""
    day = Revision.objects.filter(club=match.club_id, game=match.game_id, date=match.date)
    return day.filter(state=State.COUNTED).current().order_by("position")


def move(actor: Actor, match: int, to_place_of: int, reason: str = "") -> Change | None:
    """Move a match within its day.

    The matches between shift by one. They trade positions, so no other club's match moves.
    """
    with locked() as counter:
        current = existing(match)
        check_runs(actor, current.club)
        day = queries.as_frame(same_day(current), whole=True).sort("position")
        order = day["match"].to_list()
        if match not in order or to_place_of not in order:
            raise ConflictError("That day's matches were changed a moment ago. Look again.")
        rows = list(range(len(order)))
        rows.insert(order.index(to_place_of), rows.pop(order.index(match)))
        moved = day[rows].with_columns(was="position", position=day["position"])
        writer = Writer(counter, actor, current.club, reason)
        # The match that was moved comes first, since the log names a change by its first.
        changed = moved.filter(pl.col("position") != pl.col("was"))
        writer.revise_rows(changed.sort(pl.col("match") != match), Action.MOVED)
        return writer.written
