"""Reading the ledger."""

from collections.abc import Iterable
from itertools import islice

import polars as pl
from django.db.models import QuerySet

from formbook.site.ledger.models import NEEDS_OFFICER, Revision, RevisionQuerySet, State
from formbook.site.ledger.results import parse_sides

_ROWS_AT_A_TIME = 50_000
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
}
_WHOLE = _TYPES | {"change": pl.Int32, "game": pl.Int32, "disputed": pl.Boolean}


def as_frame(revisions: QuerySet[Revision], *, whole: bool = False) -> pl.DataFrame:
    """In the ledger's order. With `whole`, it has all that `Writer.revise_rows` needs."""
    types = _WHOLE if whole else _TYPES
    # It is read in pieces, since Python's rows take far more memory.
    rows = revisions.order_by("number").values_list(*types).iterator(_ROWS_AT_A_TIME)
    pieces = [pl.DataFrame(schema=types)]
    while piece := list(islice(rows, _ROWS_AT_A_TIME)):
        pieces.append(pl.DataFrame(piece, types, orient="row"))
    return pl.concat(pieces)


def naming(player: int) -> RevisionQuerySet:
    """Every revision in which a player has a seat."""
    # The plain search spares most rows the pattern.
    return Revision.objects.filter(sides__contains=str(player)).filter(
        sides__regex=rf"(^|\D){player}(\D|$)"
    )


def current(match: int) -> Revision | None:
    return Revision.objects.of_match(match).last()


def queue(clubs: Iterable[int]) -> QuerySet[Revision]:
    """Results that wait for an officer or are disputed, oldest first."""
    return Revision.objects.filter(NEEDS_OFFICER, club__in=clubs).current().order_by("number")


def waiting_players() -> set[int]:
    waiting = Revision.objects.filter(NEEDS_OFFICER, state=State.WAITING).current()
    matches = map(parse_sides, waiting.values_list("sides", flat=True))
    return {player for sides in matches for side in sides for player in side}
