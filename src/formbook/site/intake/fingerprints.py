"""Telling a file's new rows from those that were imported before.

A row's fingerprint is its club, date, players, result and length, and which repeat of those it is.
Its first revision holds all that and never changes, so the fingerprint outlives any correction.
Players who have been merged or split count as one, so it outlives those too. For a file that gives
no lengths, those are left out of it.
"""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass

import polars as pl
from django.db.models import Min, Q, QuerySet

from formbook.site.clubs.models import Club, Game, Player
from formbook.site.ledger.models import Action, Change, Job, Revision, State
from formbook.site.ledger.queries import as_frame
from formbook.site.ledger.results import with_players_replaced
from formbook.site.standings.directory import Directory

_FACTS = ("written_date", "people", "places", "written_length")
_FINGERPRINT = (*_FACTS, "repeat")
_REPEAT = pl.int_range(pl.len()).over(_FACTS)
_MOST_EDITED = 0.2

_Fingerprinter = Callable[[pl.DataFrame], pl.DataFrame]


@dataclass(frozen=True)
class Comparison:
    # The rows that were never imported. `suspect` marks those that may be an old row, changed.
    new: pl.DataFrame
    # The first revisions of matches whose rows are no longer in the file as they were.
    vanished: pl.DataFrame
    # The rows that were never imported, but that someone reported on the site.
    reported: pl.DataFrame


def compare(rows: pl.DataFrame, imports: QuerySet[Revision], game: Game, club: Club) -> Comparison:
    """A file's rows against these earlier imports, and against the club's reports."""
    fingerprinted = _fingerprinter(rows, _lineage())
    rows, old = map(fingerprinted, (rows, as_frame(imports)))
    date = pl.col("written_date")
    first, last = rows.select(first=date.min(), last=date.max()).row(0)
    old = _without_other_files(old.with_columns(batch=_batches(imports)), rows, first)
    new = rows.join(old, on=_FINGERPRINT, how="anti", nulls_equal=True, maintain_order="left")
    missing = old.join(rows, on=_FINGERPRINT, how="anti", nulls_equal=True, maintain_order="left")

    # A file of one season has not lost the others. But a grown copy should have every old row.
    is_grown_copy = len(missing) <= len(old) - len(missing)
    in_span = date.is_null() if first is None else date.is_between(first, last)
    vanished = missing if is_grown_copy else missing.filter(in_span)
    reported = _were_reported(new, game, club, fingerprinted)
    fresh = new.filter(~reported)
    suspect = _suspects(fresh, vanished, old["written_date"].max())
    return Comparison(fresh.with_columns(suspect=suspect), vanished, new.filter(reported))


def erased_among(
    rows: pl.DataFrame, game: Game, club: Club, directory: Directory, first_unknown: int
) -> dict[int, int]:
    """Which unknown players, numbered from `first_unknown`, are erased ones.

    Their names are gone, so they are known by having most of an erased player's imported rows.
    """
    lineage = _lineage()
    rows, old = map(_fingerprinter(rows, lineage), (rows, as_frame(imports_at(game, club))))
    erased = {lineage.get(each, each): directory.successor(each) for each in directory.erased}

    def seats(frame: pl.DataFrame, masked: pl.Expr) -> pl.DataFrame:
        """A row for each masked player in each match, in which all such players look alike."""
        players = pl.col("people").str.extract_all(r"\d+").cast(pl.List(pl.Int64))
        frame = frame.with_columns(player=players)
        shape = pl.col("player").list.eval(pl.when(masked).then(0).otherwise(pl.element()))
        seat = pl.int_ranges(pl.col("player").list.len())
        each = frame.select(
            "written_date", "places", "written_length", "player", shape=shape, seat=seat
        )
        each = each.explode("player", "seat").filter(pl.col("shape").list.get("seat") == 0)
        return each.with_columns(pl.col("shape").hash()).unique()

    theirs = seats(old, pl.element().is_in(list(erased)))
    unknown = seats(rows, pl.element() >= first_unknown)
    alike = ("written_date", "places", "written_length", "shape", "seat")
    shared = (
        theirs.with_columns(of=pl.len().over("player"))
        .join(unknown, on=alike, nulls_equal=True)
        .group_by("player", "player_right", "of")
        .len()
        .filter(2 * pl.col("len") > pl.col("of"))
        .sort(-pl.col("len").cast(pl.Int64), "player", "player_right")
    )
    found: dict[int, int] = {}
    for was, now in shared.select("player", "player_right").iter_rows():
        if now not in found and erased[was] not in found.values():
            found[now] = erased[was]
    return found


def imports_at(game: Game, club: Club) -> QuerySet[Revision]:
    """An import that was undone is as if it had never been, but for matches restored from it."""
    imports = Revision.objects.filter(
        game=game, club=club, action__in=(Action.IMPORTED, Action.IMPORTED_UNDATED)
    )
    for undo in Change.objects.filter(club=club, undoes__job=Job.IMPORT):
        restored = Revision.objects.filter(
            change__gt=undo.pk, action__in=(Action.RESTORED, Action.PUT_BACK)
        ).exclude(state=State.VOID)
        imports = imports.filter(~Q(change=undo.undoes_id) | Q(match__in=restored.values("match")))
    return imports


def _lineage() -> dict[int, int]:
    """For each record that was merged or split, the oldest of those that it is tied to."""
    ties = Player.objects.exclude(merged_into=None, split_from=None)
    families: dict[int, set[int]] = {}
    for tie in ties.values_list("pk", "merged_into", "split_from"):
        family = {each for player in filter(None, tie) for each in families.get(player, [player])}
        families |= dict.fromkeys(family, family)
    return {player: min(family) for player, family in families.items() if player != min(family)}


def _were_reported(
    new: pl.DataFrame, game: Game, club: Club, fingerprinted: _Fingerprinter
) -> pl.Series:
    """A club may keep its spreadsheet while members also report on the site.

    The file may have a report as it now stands, or as it stood before a correction.
    """
    history, left = _reports(game, club), new.with_row_index("row")
    for keep in () if history.is_empty() else ("last", "first"):
        reports = fingerprinted(history.unique("match", keep=keep, maintain_order=True))
        left = left.with_columns(repeat=_REPEAT)
        found = reports.join(left, _FINGERPRINT, "semi")
        history = history.join(found, "match", "anti", maintain_order="left")
        left = left.join(found, _FINGERPRINT, "anti", maintain_order="left")
    return pl.repeat(True, len(new), eager=True).scatter(left["row"], False)


def _reports(game: Game, club: Club) -> pl.DataFrame:
    """The revisions in which a report counted, if it still does or did during an import."""
    first = Revision.objects.filter(game=game, club=club, action=Action.REPORTED)
    history = as_frame(Revision.objects.filter(match__in=first.values("match")), whole=True)
    imports = Change.objects.filter(club=club, job=Job.IMPORT, undone_by=None).order_by("pk")
    imports_before = pl.lit(
        pl.Series(list(imports.values_list("pk", flat=True)), dtype=pl.Int32)
    ).search_sorted(pl.col("change"))
    history = history.with_columns(imports=imports_before)
    counted = pl.col("state") == State.COUNTED.value
    lasted = (pl.col("imports").shift(-1) > pl.col("imports")).fill_null(True)
    history = history.with_columns(stood=counted & lasted.over("match"))
    return history.filter(counted, pl.col("stood").any().over("match"))


def _batches(imports: QuerySet[Revision]) -> pl.Expr:
    """Which import each revision came in."""
    starts = imports.values("change").annotate(start=Min("number")).values_list("start", flat=True)
    return pl.col("number").is_in(list(starts)).cum_sum()


def _without_other_files(
    old: pl.DataFrame, rows: pl.DataFrame, first: dt.date | None
) -> pl.DataFrame:
    """An import that ended before this file begins was of another season.

    Without dates, one was of another night unless nearly all its rows are here.
    """
    if first is not None:
        return old.filter((pl.col("written_date").max().over("batch") >= first).fill_null(True))
    undated = old.filter(pl.col("written_date").is_null())

    def is_in_file(earlier: pl.DataFrame) -> bool:
        earlier = earlier.with_columns(repeat=_REPEAT)
        missing = len(earlier.join(rows, on=_FINGERPRINT, how="anti", nulls_equal=True))
        return 2 * missing < len(earlier) and missing <= max(1, len(earlier) * _MOST_EDITED)

    if undated.is_empty() or is_in_file(undated):
        return old
    copies = [each["batch"][0] for each in undated.partition_by("batch") if is_in_file(each)]
    return undated.filter(pl.col("batch").is_in(copies)).with_columns(repeat=_REPEAT)


def _fingerprinter(file: pl.DataFrame, lineage: dict[int, int]) -> _Fingerprinter:
    """For the file's rows, and for whatever they are compared with."""
    date = pl.when(pl.col("action") != Action.IMPORTED_UNDATED.value).then("date")
    length = pl.col("length") * int(file["length_given"].any())

    def fingerprinted(rows: pl.DataFrame) -> pl.DataFrame:
        people = with_players_replaced(rows.select("sides"), lineage)["sides"]
        rows = rows.with_columns(written_date=date, written_length=length, people=people)
        return rows.with_columns(repeat=_REPEAT)

    return fingerprinted


def _suspects(new: pl.DataFrame, vanished: pl.DataFrame, last_imported: object) -> pl.Series:
    """Rows that share a day and a player with a vanished one, or are one with another date."""
    if vanished.is_empty():
        return pl.repeat(False, len(new), eager=True)
    numbered = new.with_row_index("row")
    player = pl.col("people").str.extract_all(r"\d+").alias("player")
    same_day = (
        numbered.select("row", "written_date", player)
        .explode("player")
        .join(
            vanished.select("written_date", player).explode("player"),
            on=("written_date", "player"),
            how="semi",
            nulls_equal=True,
        )
    )
    # A rematch on a later day than any imported so far is what a growing file brings.
    redated = numbered.filter(pl.col("written_date") <= pl.lit(last_imported, pl.Date)).join(
        vanished, on=("people", "places", "written_length"), how="semi"
    )
    return numbered["row"].is_in(pl.concat([same_day["row"], redated["row"]]).implode())
