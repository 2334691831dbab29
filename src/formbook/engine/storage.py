"""The file that `Ratings.save` writes: a zip of a JSON manifest and Parquet tables.

It holds the matches, the ratings before them and the ratings after. A figure is stored under its
cell's name, so a system may gain, lose or reorder cells. The matches are then played again.
"""

import io
import json
import os
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
import polars as pl

from formbook.engine.foreign import is_ours
from formbook.engine.loop import TALLY_NAMES
from formbook.engine.roster import Roster
from formbook.errors import InputError
from formbook.files import whole_file
from formbook.matches import Array, Matches, Skipped
from formbook.names import Names
from formbook.systems import system_named
from formbook.systems.lineup import MOST_PLAYERS_IN_A_MATCH
from formbook.systems.system import System

FORMAT, VERSION = "formbook-ratings", 1
_MANIFEST = "manifest.json"
_DAMAGE = (
    *(BadZipFile, EOFError, zlib.error, NotImplementedError, pl.exceptions.PolarsError),
    *(AttributeError, LookupError, TypeError, ValueError),
)

Tables = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class Saved:
    opening: Roster
    matches: Matches
    # None if the stored figures are not the ones that the system now keeps.
    current: Roster | None
    day: date | None
    # How further results are to be read.
    options: Mapping[str, Any]


def write(path: str | os.PathLike[str], saved: Saved) -> None:
    assert saved.current
    system, matches = saved.opening.system, saved.matches
    tables: Tables = {}
    aliases = matches.names.aliases
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "system": {"name": system.name, "own": not is_ours(type(system))},
        "parameters": asdict(system),
        "day": saved.day,
        "options": {**saved.options, **({"aliases": aliases} if aliases else {})},
        "matches": _store_matches(matches, tables),
        "opening": _store_roster(saved.opening, "opening", tables),
        "current": _store_roster(saved.current, "current", tables),
    }
    text = json.dumps(manifest, indent=1, default=_as_json)
    with whole_file(Path(path)) as file, ZipFile(file, "w") as archive:
        archive.writestr(_MANIFEST, text, ZIP_DEFLATED)
        for name, table in tables.items():
            table.write_parquet(buffer := io.BytesIO())
            archive.writestr(f"{name}.parquet", buffer.getvalue())


def read(path: str | os.PathLike[str], kind: type[System] | None) -> Saved:
    """`kind` is the class of a user's own system, which a file never names as code to import."""
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            system = _system(manifest, kind)
            tables = {
                name.removesuffix(".parquet"): pl.read_parquet(archive.read(name))
                for name in archive.namelist()
                if name.endswith(".parquet")
            }
        opening, _ = _load_roster(system, manifest["opening"], "opening", tables)
        current, whole = _load_roster(system, manifest["current"], "current", tables)
        matches = _load_matches(manifest["matches"], tables)
        day = manifest["day"] and date.fromisoformat(manifest["day"])
        return Saved(opening, matches, current if whole else None, day, dict(manifest["options"]))
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror or error}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except _DAMAGE as error:
        raise InputError(
            f"{path} is damaged, or is not a file that Ratings.save wrote. "
            "To read results, use formbook.rate."
        ) from error


def _as_json(value: object) -> object:
    if isinstance(value, (date, os.PathLike)):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise InputError(f"These ratings were read with an option that can't be saved: {value!r}.")


def _system(manifest: dict[str, Any], kind: type[System] | None) -> System:
    _expect(manifest["format"] == FORMAT)
    if manifest["version"] > VERSION:
        raise InputError("a later Formbook saved it. Upgrade to read it.")
    name = manifest["system"]["name"]
    if kind is None and manifest["system"]["own"]:
        raise InputError(f'it was rated by your own system, "{name}". Pass its class as system=.')
    if kind and kind.name != name:
        raise InputError(f'it was rated by "{name}", not by "{kind.name}".')
    return (kind or system_named(name))(**manifest["parameters"])


def _expect(sound: object) -> None:
    if not sound:
        raise ValueError("The parts of the file don't fit together.")


def _store_names(names: Names) -> dict[str, Any]:
    return {"exact": names.exact, "aliases": names.aliases}


def _load_names(stored: dict[str, Any], table: pl.DataFrame) -> Names:
    _expect(table["player"].dtype == pl.String and not table["player"].has_nulls())
    return Names(table["player"], stored["exact"], stored["aliases"])


def _store_matches(matches: Matches, tables: Tables) -> dict[str, Any]:
    tables["matches/players"] = pl.DataFrame({"player": matches.names.shown})
    tables["matches/facts"] = matches.facts.with_columns(seats=pl.Series(matches.sizes))
    tables["matches/seats"] = pl.DataFrame(
        {
            "player": matches.players,
            "place": matches.places,
            "begins_side": np.ascontiguousarray(matches.leads),
            "weight": np.ascontiguousarray(matches.weights),
        }
    )
    return {**_store_names(matches.names), "skipped": matches.skipped, "notes": matches.notes}


def _load_matches(stored: dict[str, Any], tables: Tables) -> Matches:
    facts, seats = tables["matches/facts"], tables["matches/seats"]
    matches = Matches(
        _load_names(stored, tables["matches/players"]),
        np.concatenate([[0], facts["seats"].cast(pl.Int64).to_numpy().cumsum()]),
        seats["player"].cast(pl.Int32).to_numpy(writable=True),
        seats["place"].to_numpy(writable=True),
        seats["begins_side"].cast(pl.Boolean).to_numpy(writable=True),
        seats["weight"].cast(pl.Float64).to_numpy(writable=True),
        facts.drop("seats"),
        tuple(Skipped(*row) for row in stored["skipped"]),
        tuple(stored["notes"]),
    )
    # Compiled code takes all this on trust.
    sizes, players = matches.sizes, matches.players
    _expect(matches.starts[-1] == len(seats) and not any(each.has_nulls() for each in seats))
    _expect(((sizes >= 2) & (sizes <= MOST_PLAYERS_IN_A_MATCH)).all())
    _expect(((players >= 0) & (players < len(matches.names))).all())
    _expect(np.isfinite(matches.places).all() and np.isfinite(matches.weights).all())
    _expect(matches.leads[matches.starts[:-1]].all() and (matches.side_counts >= 2).all())
    _expect((matches.fact("length") >= 1).all())
    return matches


def _store_roster(roster: Roster, folder: str, tables: Tables) -> dict[str, Any]:
    system, around = roster.system.for_replay(), roster.surroundings
    opened = np.zeros(len(roster.names), bool)
    opened[roster.opened] = True
    players = pl.DataFrame({"player": roster.names.shown, "opened": opened})
    tables[f"{folder}/players"] = players.hstack(_table(roster.tally, TALLY_NAMES))
    tables[f"{folder}/states"] = _table(roster.states, system.cells)
    if around:
        figures = around.figures.reshape(-1, around.figures.shape[2])
        tables[f"{folder}/pool"] = _table(around.pool, system.pool_cells)
        tables[f"{folder}/contexts"] = _table(figures, system.context_cells)
    return {
        **_store_names(roster.names),
        "span": roster.span,
        "first_day": roster.first_day,
        "contexts": around.contexts if around else (),
    }


def _load_roster(
    system: System, stored: dict[str, Any], folder: str, tables: Tables
) -> tuple[Roster, bool]:
    """The roster, and whether every cell was stored. A missing one is a newcomer's."""
    players, arithmetic = tables[f"{folder}/players"], system.for_replay()
    roster = Roster.opening(system, {}, exact=False)
    roster = roster.grown_to(_load_names(stored, players), stored["contexts"])
    _expect(_fill(roster.tally, TALLY_NAMES, players))
    whole = _fill(roster.states, arithmetic.cells, tables[f"{folder}/states"])
    if around := roster.surroundings:
        figures = around.figures.reshape(-1, around.figures.shape[2])
        whole &= _fill(around.pool, arithmetic.pool_cells, tables[f"{folder}/pool"])
        whole &= _fill(figures, arithmetic.context_cells, tables[f"{folder}/contexts"])
    first, last = map(date.fromisoformat, stored["span"]) if stored["span"] else (None, None)
    span = (first, last) if first and last else None
    opened = players["opened"].arg_true().to_numpy().astype(np.int64)
    return replace(roster, opened=opened, span=span, first_day=int(stored["first_day"])), whole


def _columns(rows: Array, cells: Sequence[str]) -> dict[str, Array]:
    """By name. A user's system may keep more figures than it names."""
    names = [*cells, *(f"cell_{number}" for number in range(len(cells), rows.shape[1]))]
    return dict(zip(names, rows.T, strict=False))


def _table(rows: Array, cells: Sequence[str]) -> pl.DataFrame:
    return pl.DataFrame({name: column.copy() for name, column in _columns(rows, cells).items()})


def _fill(rows: Array, cells: Sequence[str], table: pl.DataFrame) -> bool:
    """Copy in each cell that the table has. Returns whether it had them all."""
    _expect(len(table) == len(rows))
    columns = _columns(rows, cells)
    for name in columns.keys() & table.columns:
        _expect(np.isfinite(figures := table[name].to_numpy()).all())
        columns[name][:] = figures
    return columns.keys() <= set(table.columns)
