"""Taking an erased player out of the reasons, notes, contexts and titles that people wrote."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from django.db.models import Q, QuerySet

from formbook.site.clubs.models import LONGEST_ABOUT, LONGEST_NAME, Club, Season
from formbook.site.clubs.scrubbing import ERASED, Scrubber
from formbook.site.events.models import Event
from formbook.site.ledger import queries
from formbook.site.ledger.models import (
    LONGEST_CONTEXT,
    LONGEST_NOTE,
    LONGEST_REASON,
    Change,
    Edit,
    Job,
    Revision,
)
from formbook.systems.occasion import check_context


def scrub_ledger(ids: Sequence[int], scrub: Scrubber) -> None:
    """Blank all that was written about the player or their matches. It may use a nickname."""
    about = Q(player__in=ids) | Q(other__in=ids) | Q(sender__in=ids)
    for player in ids:
        seats = queries.with_player(player).exclude(change__in=mistaken_merges())
        theirs = Revision.objects.filter(match__in=seats.values("match"))
        about |= Q(pk__in=theirs.values("change"))
        # A blank note would be filled in again by the next import of its row.
        theirs.exclude(note="").update(note=ERASED)
    Change.objects.filter(about).exclude(reason="").update(reason=ERASED)
    _scrub_column(Change.objects.all(), "reason", LONGEST_REASON, scrub)
    _scrub_column(Revision.objects.all(), "note", LONGEST_NOTE, scrub)
    _scrub_contexts(scrub)
    _scrub_logged(Season, "name", LONGEST_NAME, scrub)
    _scrub_logged(Event, "name", LONGEST_NAME, scrub)
    _scrub_logged(Club, "about", LONGEST_ABOUT, scrub)


def mistaken_merges() -> QuerySet[Change]:
    """Return the merges that were undone. What they gave a player was never that player's."""
    return Change.objects.filter(job=Job.MERGE, undone_by__isnull=False)


def _scrub_column(
    rows: QuerySet[Change] | QuerySet[Revision], column: str, longest: int, scrub: Scrubber
) -> None:
    """Blank any text that has a whole name in it, since it is about that player."""
    alike: dict[tuple[str, int | None], list[int]] = defaultdict(list)
    for row, text, club in rows.exclude(**{column: ""}).values_list("pk", column, "club"):
        alike[text, club].append(row)
    for (text, club), ids in alike.items():
        if (left := scrub(text, club)) != text:
            left = ERASED if scrub.has_whole_name(text) else left[:longest]
            for some in queries.in_batches(ids):
                rows.filter(pk__in=some).update(**{column: left})


def _scrub_contexts(scrub: Scrubber) -> None:
    """Ratings depend on which matches share a context, so none is joined to another or divided."""
    used = Revision.objects.exclude(context="").values_list("game", "context", "club").distinct()
    spellings: dict[tuple[int, str], list[tuple[str, int]]] = defaultdict(list)
    for game, context, club in used.order_by("game", "context"):
        spellings[game, check_context(context)].append((context, club))
    taken = set(spellings)
    for (game, _), uses in spellings.items():
        scrubbed = [left for text, club in uses if (left := scrub(text, club)) != text]
        if not scrubbed:
            continue
        endings = ("" if number == 1 else f" {number}" for number in count(1))
        options = (scrubbed[0][: LONGEST_CONTEXT - len(ending)] + ending for ending in endings)
        new = next(each for each in options if (game, check_context(each)) not in taken)
        taken.add((game, check_context(new)))
        Revision.objects.filter(game=game, context__in={text for text, _ in uses}).update(
            context=new
        )


def _scrub_logged(
    model: type[Season | Event | Club], column: str, longest: int, scrub: Scrubber
) -> None:
    """The log has each text that a row has had, and an undo compares it with the row's."""
    rows = model.objects.values_list("pk", column, "pk" if model is Club else "club")
    for row, text, club in rows:
        if (left := scrub(text, club)) != text:
            model.objects.filter(pk=row).update(**{column: left[:longest]})
    for edit in Edit.objects.filter(table=model._meta.label_lower).select_related("change"):
        for values in (edit.before, edit.after):
            text = (values or {}).get(column, "")
            if (left := scrub(text, edit.change.club_id)) != text:
                values[column] = left[:longest]
                edit.save(update_fields=["before", "after"])
