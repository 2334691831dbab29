"""Telling a file's new rows from those that were imported before.

A row's fingerprint is its club, date, players, result and length, and which repeat of those it is.
Its first revision holds all that and never changes, so the fingerprint outlives any correction.
Players who have been merged or split count as one, so it outlives those too. For a file that gives
no lengths, those are left out of it.
"""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl
from django.db.models import Min, Q, QuerySet

from formbook.site.clubs.models import Club, Game, Player
from formbook.site.ledger.models import Action, Change, Job, Revision, State
from formbook.site.ledger.queries import as_frame
from formbook.site.ledger.results import DETAILS, with_players_replaced

_FACTS = ("written_date", "people", "places", "written_length")
_REPEAT = pl.int_range(pl.len())
_MOST_EDITED = 0.2

_Fingerprinter = Callable[[pl.DataFrame], pl.DataFrame]


@dataclass(frozen=True)
class Comparison:
    # The rows that were never imported.
    new: pl.DataFrame
    # The others, each with the `match` that it made. `lacks` marks those that have gained details.
    known: pl.DataFrame
    # The first revisions of matches whose rows are no longer in the file as they were.
    # `is_same_file` marks those that came with some row that still is, and `has_moved` those
    # that nearly all stand in it under other dates. `may_be_later` marks those that a row of any
    # later day may be.
    vanished: pl.DataFrame
    # The latest date that the file had when it was last imported.
    last_date: object
    # A match of an earlier import that these rows repeat, where only one of the two has dates.
    redated: int | None


def compare(rows: pl.DataFrame, imports: QuerySet[Revision]) -> Comparison:
    """Compare a file's rows, numbered by `row`, with these earlier imports."""
    fingerprinted = _fingerprinter(rows, lineage_of_players())
    rows, old = map(fingerprinted, (rows, _with_later_details(imports)))
    date = pl.col("written_date")
    first, last = rows.select(first=date.min(), last=date.max()).row(0)
    every_old = old.with_columns(batch=_batches(imports))
    old = _without_other_files(every_old, rows, first)
    pairs = _paired(rows, old)
    new = rows.join(pairs, "row", "anti", maintain_order="left")
    missing = old.join(pairs, "match", "anti", maintain_order="left")
    in_span = date.is_null() if first is None else date.is_between(first, last)
    moved = _repeated_in(new, missing) if missing.select(in_span.any()).item() else []
    is_same_file = pl.col("batch").is_in(pairs["batch"].implode())
    result = pl.struct("people", "places")
    # Rows that have dropped off the top, or are another file's, don't all come again.
    all_recur = result.is_in(new.select(result).to_series().implode()).all().over("batch", in_span)
    missing = missing.with_columns(
        is_same_file=is_same_file,
        # One row alone may be all of another night's file.
        has_moved=pl.col("match").is_in(moved) & (len(moved) > 1),
        may_be_later=(is_same_file & in_span) | (all_recur & (len(pairs) > 0)),
    )

    # A file of one season has not lost the others. But a grown copy should have every old row.
    is_grown_copy = len(missing) <= len(pairs)
    has_dates = date.is_not_null().any().over("batch")
    unlike = every_old.join(pairs, "batch", "anti").filter(has_dates == (first is None))
    return Comparison(
        new,
        rows.join(pairs, "row", maintain_order="left"),
        missing
        if is_grown_copy
        else missing.filter(in_span | pl.col("has_moved") | pl.col("may_be_later")),
        old["written_date"].max(),
        min(_repeated_in(new, unlike), default=None),
    )


def _repeated_in(new: pl.DataFrame, old: pl.DataFrame) -> list[int]:
    """Return the earlier matches that, but for their dates, make up half or more of the new rows.

    They came in one import, or in all of them as the file grew.
    """
    if not 0 < len(new) <= 2 * len(old):
        return []
    is_copied = _copied_into(new, ["people", "places"])
    for earlier in (old, *old.partition_by("batch")):
        if 2 * len(earlier) >= len(new) and is_copied(earlier):
            return earlier["match"].to_list()
    return []


def _copied_into(rows: pl.DataFrame, facts: Sequence[str]) -> Callable[[pl.DataFrame], bool]:
    """Return a test of whether nearly all of an earlier import's rows are among these."""
    rows = rows.with_columns(repeat=_REPEAT.over(facts))

    def is_copied(earlier: pl.DataFrame) -> bool:
        earlier = earlier.with_columns(repeat=_REPEAT.over(facts))
        missing = len(earlier.join(rows, on=[*facts, "repeat"], how="anti", nulls_equal=True))
        return 2 * missing < len(earlier) and missing <= max(1, len(earlier) * _MOST_EDITED)

    return is_copied


def _with_later_details(imports: QuerySet[Revision]) -> pl.DataFrame:
    """Return the imported rows, with what later copies of their files have added."""
    old = as_frame(imports)
    if old.is_empty():
        return old
    later = Revision.objects.filter(club=old["club"][0], action=Action.REIMPORTED)
    details = as_frame(later).unique("match", keep="last").select("match", *DETAILS)
    return old.update(details, on="match")


def _paired(rows: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
    """Find the `match` and `batch` of each imported `row`. A changed score is a new row."""
    found = []
    rows = rows.join(old, _FACTS, "semi", nulls_equal=True, maintain_order="left")
    have_scores = (rows["score"] != "").any() and (old["score"] != "").any()
    for alike in ([*_FACTS, "score"], list(_FACTS)) if have_scores else (list(_FACTS),):
        keys = [*alike, "repeat"]
        rows, old = (each.with_columns(repeat=_REPEAT.over(alike)) for each in (rows, old))
        both = rows.join(old, keys, nulls_equal=True, suffix="_old", coalesce=False)
        if "score" not in alike:
            both = both.filter((pl.col("score") == "") | (pl.col("score_old") == ""))
        gained = ((pl.col(name) != "") & (pl.col(f"{name}_old") == "") for name in DETAILS)
        found.append(both.select("row", "match", "batch", lacks=pl.any_horizontal(gained)))
        rows = rows.join(found[-1], "row", "anti", maintain_order="left")
        old = old.join(found[-1], "match", "anti", maintain_order="left")
    return pl.concat(found)


def imports_at(game: Game, club: Club) -> QuerySet[Revision]:
    """Return a club's imported rows. Of an undone import, only restored ones are kept."""
    imports = Revision.objects.filter(
        game=game, club=club, action__in=(Action.IMPORTED, Action.IMPORTED_UNDATED)
    )
    for undo in Change.objects.filter(club=club, undoes__job=Job.IMPORT):
        restored = Revision.objects.filter(
            change__gt=undo.pk, action__in=(Action.RESTORED, Action.PUT_BACK)
        ).exclude(state=State.VOID)
        imports = imports.filter(~Q(change=undo.undoes_id) | Q(match__in=restored.values("match")))
    return imports


def lineage_of_players() -> dict[int, int]:
    """Map each record that was merged or split to the oldest of those that it is tied to."""
    ties = Player.objects.exclude(merged_into=None, split_from=None)
    families: dict[int, set[int]] = {}
    for tie in ties.values_list("pk", "merged_into", "split_from"):
        family = {each for player in filter(None, tie) for each in families.get(player, [player])}
        families |= dict.fromkeys(family, family)
    return {player: min(family) for player, family in families.items() if player != min(family)}


def _batches(imports: QuerySet[Revision]) -> pl.Expr:
    """Number each revision by the import that it came in."""
    starts = imports.values("change").annotate(start=Min("number")).values_list("start", flat=True)
    return pl.col("number").is_in(list(starts)).cum_sum()


def _without_other_files(
    old: pl.DataFrame, rows: pl.DataFrame, first: dt.date | None
) -> pl.DataFrame:
    """Drop the imports that ended before this file begins, as those of another season.

    Without dates, one was of another night unless nearly all its rows are here.
    """
    if first is not None:
        return old.filter((pl.col("written_date").max().over("batch") >= first).fill_null(True))
    undated = old.filter(pl.col("written_date").is_null())
    if undated.is_empty():
        return old
    is_in_file = _copied_into(rows, _FACTS)
    if is_in_file(undated):
        return old
    copies = [each["batch"][0] for each in undated.partition_by("batch") if is_in_file(each)]
    return undated.filter(pl.col("batch").is_in(copies))


def _fingerprinter(file: pl.DataFrame, lineage: dict[int, int]) -> _Fingerprinter:
    """Return a function that adds the fingerprint's columns, as this file needs them."""
    date = pl.when(pl.col("action") != Action.IMPORTED_UNDATED.value).then("date")
    length = pl.col("length") * int(not file["length_assumed"].all())

    def fingerprinted(rows: pl.DataFrame) -> pl.DataFrame:
        people = with_players_replaced(rows.select("sides"), lineage)["sides"]
        return rows.with_columns(written_date=date, written_length=length, people=people)

    return fingerprinted
