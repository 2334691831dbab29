"""Reading the ledger."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import islice
from typing import Any

import polars as pl
from django.db import connection, transaction
from django.db.models import IntegerField, QuerySet, TextField, Value
from django.db.models.functions import Cast, Concat, Replace

from formbook.site.ledger.models import NEEDS_OFFICER, Action, Revision, RevisionQuerySet, State
from formbook.site.ledger.results import BETWEEN_MEMBERS, BETWEEN_SIDES, parse_sides

_ROWS_AT_A_TIME = 50_000
_IDS_IN_A_QUERY = 10_000
_TYPES = {
    "number": pl.Int32,
    "match": pl.Int32,
    "action": pl.String,
    "state": pl.String,
    "club": pl.Int32,
    "date": pl.Date,
    "position": pl.Int32,
    "sides": pl.String,
    "places": pl.String,
    "length": pl.Int32,
    "rated": pl.Boolean,
    "advantage": pl.Boolean,
    "length_assumed": pl.Boolean,
    "score": pl.String,
    "context": pl.String,
    "note": pl.String,
}
_WHOLE = _TYPES | {
    "change": pl.Int32,
    "game": pl.Int32,
    "disputed": pl.Boolean,
    "hold": pl.String,
    "twin": pl.Int32,
}
_AS_SQLITE_HAS_THEM: dict[Any, Any] = {
    pl.Date: (TextField(), pl.String),
    pl.Boolean: (IntegerField(), pl.Int8),
}


def as_frame(revisions: QuerySet[Revision], *, whole: bool = False) -> pl.DataFrame:
    """Return revisions in the ledger's order. `whole` adds what `Writer.revise_rows` needs."""
    types = _WHOLE if whole else _TYPES
    columns: dict[str, Any] = {name: name for name in types}
    as_stored = dict(types)
    if connection.vendor == "sqlite":
        # Without a cast, its driver would call Python to convert each date and flag.
        for name, kind in types.items():
            if kind in _AS_SQLITE_HAS_THEM:
                field, as_stored[name] = _AS_SQLITE_HAS_THEM[kind]
                columns[name] = Cast(name, field)
    pieces = [pl.DataFrame(schema=as_stored)]
    query = revisions.order_by("number").values_list(*columns.values()).query
    # It is read in pieces, since Python's rows take far more memory.
    # Behind PgBouncer, the cursor that does so lasts only as long as a transaction.
    with transaction.atomic() if connection.vendor == "postgresql" else nullcontext():
        for rows in query.get_compiler(connection=connection).execute_sql(
            chunked_fetch=True, chunk_size=_ROWS_AT_A_TIME
        ):
            pieces.append(pl.DataFrame(rows, as_stored, orient="row"))
    frame = pl.concat(pieces)
    if as_stored["date"] == pl.String:
        frame = frame.with_columns(pl.col("date").str.to_date("%Y-%m-%d"))
    return frame.cast(pl.Schema(types))


def counts_now() -> pl.Expr:
    """Select the rows of a frame that are the last revision of a match that counts."""
    return pl.col("match").is_last_distinct() & (pl.col("state") == State.COUNTED.value)


def with_player(player: int) -> RevisionQuerySet:
    """Return every revision in which a player has a seat."""
    between, apart = (Value(mark, TextField()) for mark in (BETWEEN_MEMBERS, BETWEEN_SIDES))
    seats = Concat(between, Replace("sides", apart, between), between, output_field=TextField())
    # The plain search spares most rows the other.
    likely = Revision.objects.filter(sides__contains=str(player)).alias(seats=seats)
    return likely.filter(seats__contains=f"{BETWEEN_MEMBERS}{player}{BETWEEN_MEMBERS}")


def current(match: int) -> Revision | None:
    return Revision.objects.of_match(match).last()


def current_revisions(matches: Iterable[int]) -> dict[int, Revision]:
    """Return the latest revision of each match, by match id."""
    return {
        revision.match: revision
        for some in in_batches(matches)
        for revision in Revision.objects.filter(match__in=some).current()
    }


def reports_of(matches: Iterable[int]) -> dict[int, list[Revision]]:
    """Return the first revision of each report that stands, by match, with its change."""
    owners = {match: match for match in matches}
    withdrawals = Revision.objects.filter(action=Action.WITHDRAWN, change__undone_by=None)
    for some in in_batches(list(owners)):
        owners |= duplicates_among(Revision.objects.filter(twin__in=some))
        for match in withdrawals.filter(match__in=some).values_list("match", flat=True):
            owners.pop(match, None)
    firsts = Revision.objects.select_related("change").in_bulk(owners)
    reports = defaultdict(list)
    for report, match in owners.items():
        reports[match].append(firsts[report])
    return reports


def duplicates_among(revisions: RevisionQuerySet) -> dict[int, int]:
    """Map each second report that stands to the match that it repeats."""
    pairs = revisions.duplicates().values_list("match", "twin")
    return {report: match for report, match in pairs if match}


def in_batches(ids: Iterable[int]) -> Iterator[list[int]]:
    """Split ids into lists that are short enough for one SQLite query."""
    each = iter(ids)
    while batch := list(islice(each, _IDS_IN_A_QUERY)):
        yield batch


def queue(clubs: Iterable[int]) -> QuerySet[Revision]:
    """Return the results that wait for an officer or are disputed, oldest first."""
    return Revision.objects.filter(NEEDS_OFFICER, club__in=clubs).current().order_by("number")


def waiting_players() -> set[int]:
    waiting = Revision.objects.filter(NEEDS_OFFICER, state=State.WAITING).current()
    matches = map(parse_sides, waiting.values_list("sides", flat=True))
    return {player for sides in matches for side in sides for player in side}
