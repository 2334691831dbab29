"""The rule for repeats, applied to a file's rows. Only the few that may be repeats are looked at
one by one."""

from collections.abc import Collection

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.site.clubs.models import Club, Game
from formbook.site.intake.repeats import DuplicateFinder, Twin, is_near, pair_up, signatures
from formbook.site.ledger.models import Action, Change, Job, Revision, State
from formbook.site.ledger.queries import as_frame
from formbook.site.ledger.results import Result, results_of, seats_of


def twins_of_rows(
    rows: pl.DataFrame, finder: DuplicateFinder, former: pl.DataFrame, but: Collection[int]
) -> dict[int, tuple[Result, Twin]]:
    """Map each `row` that has a twin to its result and twin, passing over those in `but`."""
    if rows.is_empty():
        return {}
    marks = _days_and_signatures(rows)
    likely, matches = finder.near(*marks)
    matches = matches.difference(but)
    former = former.filter(~pl.col("match").is_in(list(but)))
    if not (matches or len(former)):
        return {}
    if len(former):
        likely |= is_near(*marks, *_days_and_signatures(former))
    rows = rows.filter(likely)
    results = results_of(rows)
    twins = finder.among(
        matches, results, list(zip(results_of(former), former["match"], strict=True))
    )
    found = zip(rows["row"], results, twins, strict=True)
    return {row: (result, twin) for row, result, twin in found if twin}


def copies_between_files(rows: pl.DataFrame) -> list[int]:
    """Return the `row` of each match that an earlier file of the same import has too."""
    if "file" not in rows or rows["file"].n_unique() < 2:
        return []
    _, marks = _days_and_signatures(rows)
    shared = rows.with_columns(mark=marks).filter(pl.col("file").n_unique().over("mark") > 1)
    copies = []
    for meetings in shared.sort("file", maintain_order=True).partition_by("mark"):
        kept: list[Result] = []
        for file in meetings.partition_by("file"):
            results = results_of(file)
            paired = pair_up(results, ((result, number) for number, result in enumerate(kept)))
            copies += file["row"].gather(list(paired)).to_list()
            kept += [result for number, result in enumerate(results) if number not in paired]
    return sorted(copies)


def former_versions(game: Game, club: Club) -> pl.DataFrame:
    """Return the club's reports as they stood before they were corrected or voided.

    A void one is here only if it counted during an import, and so was in the file then.
    """
    changed = Revision.objects.filter(
        game=game, club=club, action__in=(Action.CORRECTED, Action.VOIDED)
    )
    reports = Revision.objects.filter(number__in=changed.values("match"), action=Action.REPORTED)
    history = as_frame(Revision.objects.filter(match__in=reports.values("match")), whole=True)
    imports = Change.objects.filter(club=club, job=Job.IMPORT, undone_by=None).order_by("pk")
    imports_before = pl.lit(
        pl.Series(list(imports.values_list("pk", flat=True)), dtype=pl.Int32)
    ).search_sorted(pl.col("change"))
    counted = pl.col("state") == State.COUNTED.value
    lasted = (pl.col("imports").shift(-1) > pl.col("imports")).fill_null(True)
    history = history.with_columns(imports=imports_before)
    history = history.with_columns(stood=counted & lasted.over("match"))
    return history.filter(
        counted, pl.col("stood").any().over("match"), ~pl.col("match").is_last_distinct()
    )


def _days_and_signatures(rows: pl.DataFrame) -> tuple[Array, Array]:
    sizes, players, _, _ = seats_of(rows)
    return rows["date"].to_physical().to_numpy(), signatures(np.asarray(sizes), players)
