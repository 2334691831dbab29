"""A backup file: a ZIP of the site's rows, in plain SQLite tables, and of a manifest about them.

The manifest names the migrations that shaped the rows, so any later release can take them up. ZIP's
checksums show damage, which SQLite would not notice within a row.
"""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel, Field

from formbook.errors import InputError

_MANIFEST, _ROWS = "formbook-backup.json", "rows.sqlite3"
_LAYOUT = 1
# A ZIP gives its first member's name within this many bytes.
_HEAD = 64


class _Layout(BaseModel):
    layout: int = _LAYOUT


class Manifest(_Layout):
    release: str
    made: datetime
    migrations: list[tuple[str, str]] = Field(min_length=1)
    # An id that a table once gave out, and that may be in the log, must not come again.
    last_ids: dict[str, int]
    secret_key: str | None


def pack(manifest: Manifest, rows: Path, into: IO[bytes]) -> None:
    with ZipFile(into, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))
        archive.write(rows, _ROWS)


def looks_like_backup(file: Path) -> bool:
    with file.open("rb") as content:
        head = content.read(_HEAD)
    return head.startswith(b"PK") and _MANIFEST.encode() in head


@contextmanager
def unpacked(file: Path) -> Iterator[tuple[Manifest, Path]]:
    """Yield a backup's manifest and its rows, once every byte has been checked."""
    with TemporaryDirectory(prefix="formbook-restore-") as scratch:
        rows = Path(scratch, _ROWS)
        try:
            if not looks_like_backup(file):
                raise InputError(
                    f"{file} is not a Formbook backup. To add results, use formbook site import."
                )
            manifest = _unpack(file, rows)
        except OSError as error:
            raise InputError(f"{file} can't be read: {error.strerror or error}.") from None
        yield manifest, rows


def newer_release_error(file: Path) -> InputError:
    return InputError(f"{file} is from a newer Formbook. Upgrade to restore it.")


def _unpack(file: Path, rows: Path) -> Manifest:
    try:
        with ZipFile(file) as archive:
            text = archive.read(_MANIFEST)
            if _Layout.model_validate_json(text).layout <= _LAYOUT:
                with archive.open(_ROWS) as packed, rows.open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
                return Manifest.model_validate_json(text)
    # Damage to a ZIP's index can make a member seem missing, encrypted or packed in another way.
    except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError):
        raise InputError(
            f"{file} is damaged or cut short. Copy it again, or use another backup."
        ) from None
    raise newer_release_error(file)
