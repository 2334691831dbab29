"""Verifying a site: its database, its ledger, and the tables that come of it."""

from collections.abc import Iterator
from io import BytesIO
from itertools import islice

import polars as pl
from django.db import DatabaseError, IntegrityError, connection

from formbook.errors import InputError
from formbook.library import rate
from formbook.names import fold
from formbook.site.backups.check_events import event_faults
from formbook.site.backups.check_ledger import ledger_faults
from formbook.site.backups.database import read_snapshot, vendor
from formbook.site.backups.export import Export
from formbook.site.clubs.models import Game
from formbook.site.standings.memory import standings_of

MOST_FAULTS = 50
# Compiled and plain arithmetic may differ in their last digits.
_TOLERANCE = 1e-9


def find_faults() -> list[str]:
    """List faults, each with its place and cause. A stage runs only if the last found none."""
    with read_snapshot():
        for stage in (_database_faults, ledger_faults, event_faults, _table_faults):
            if faults := list(islice(stage(), MOST_FAULTS)):
                return faults
    return []


def _database_faults() -> Iterator[str]:
    try:
        yield from (f"The database is damaged: {fault}" for fault in vendor.integrity_errors())
        connection.check_constraints()
    except IntegrityError as error:
        yield str(error)
    except DatabaseError as error:
        yield f"The database is damaged: {error}."


def _table_faults() -> Iterator[str]:
    for game in Game.objects.order_by("pk"):
        try:
            export = Export.of(game)
            replayed = _replayed(export)
            yield from _differences(export, standings_of(game).table(), replayed)
        except (InputError, TypeError) as error:
            yield f"{game} can't be rated: {error}"


def _replayed(export: Export) -> pl.DataFrame:
    """Return the library's table from the exported files, with the site's ids."""
    if not export.has_rated_matches:
        return export.openings.select("id", "rating", "experience")
    files = {name: BytesIO(content) for name, content in export.files()}
    opening = files.get(export.opening_file)
    table = rate(files[export.matches_file], export.game.system, opening=opening, as_of=export.day)
    names = fold(table.table["player"])
    ids = names.replace_strict(fold(export.players["player"]), export.players["id"], default=None)
    # Ratings that differ by no more than the tolerance could still be ranked apart.
    return table.table.drop("player", "rank").with_columns(id=ids)


def _differences(export: Export, site: pl.DataFrame, replayed: pl.DataFrame) -> Iterator[str]:
    site = site.with_columns(pl.col("id").cast(pl.Int32))
    for table, other, where in ((site, replayed, "only"), (replayed, site, "not")):
        for player in table.join(other, "id", "anti")["id"]:
            yield f"{export.game}, player {player}: is {where} on the site's table."
    both = site.join(replayed, "id", suffix="_replayed", maintain_order="left")
    for name in replayed.drop("id").columns:
        shown, due = pl.col(name), pl.col(f"{name}_replayed")
        same = (
            shown.is_close(due, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
            if both[name].dtype.is_float()
            else shown.eq_missing(due)
        )
        for player, one, other in both.filter(~same).select("id", shown, due).iter_rows():
            yield (
                f"{export.game}, player {player}: the site's table has {name} {one}, "
                f"and a replay of the export has {other}."
            )
