"""Files that a command keeps up to date, in a folder that may hold other things too."""

import os
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from formbook.errors import InputError
from formbook.site.folder import file_lock


def sync_files(folder: Path, files: Iterable[tuple[str, bytes | None]], command: str) -> int:
    """Put these files in place of those that the command wrote last time, and count them.

    With None for its content, a file that is there stays as it is.
    Nothing changes until all are ready, and any failure after that is taken back.
    """
    listing, draft = folder / f".formbook-{command}", folder / f".formbook-{command}-draft"
    missing = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        with file_lock(settings.FOLDER.path / f"{command}-lock"):
            # A run that was killed leaves its draft.
            shutil.rmtree(draft, ignore_errors=True)
            try:
                old = _listed(listing)
                draft.mkdir(parents=True)
                new: dict[str, Path | None] = {}
                for name, content in files:
                    is_new = content is not None and _differs(folder, old, name, content)
                    new[name] = file = draft / str(len(new)) if is_new else None
                    if file:
                        file.write_bytes(content or b"")
                _swap(folder, draft, listing, old, new)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
                _remove_if_empty(missing)
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"{folder} can't be written to: {getattr(error, 'strerror', None) or error}."
        ) from None
    return len(new)


def _listed(listing: Path) -> set[str]:
    if not listing.exists():
        return set()
    return set(listing.read_text(encoding="utf-8", errors="replace").splitlines())


def _is_within(folder: Path, name: str) -> bool:
    """The list of files is in a folder that others may edit, and so may a link be."""
    return os.path.realpath(folder / name).startswith(os.path.join(os.path.realpath(folder), ""))


def _differs(folder: Path, old: set[str], name: str, content: bytes) -> bool:
    path = f"{folder}/{name}"
    if name in old:
        with suppress(FileNotFoundError), open(path, "rb") as file:
            if file.read() == content:
                return False
    if os.path.lexists(path) and not (name in old and _is_within(folder, name)):
        raise InputError(
            f"{folder / name} is in the way, and Formbook didn't write it. "
            "Move it, or choose another folder. Nothing was changed."
        )
    return True


class _Moves:
    """Renames that can be taken back. A file that is replaced goes to the draft."""

    def __init__(self, draft: Path) -> None:
        self._draft = draft
        self._made: list[tuple[Path, Path]] = []

    def put(self, source: Path | None, target: Path) -> None:
        if target.is_file():
            self._move(target, self._draft / f"old-{len(self._made)}")
        elif source:
            os.makedirs(os.path.dirname(target), exist_ok=True)
        if source:
            self._move(source, target)

    def put_listing(self, names: Iterable[str], listing: Path) -> None:
        file = self._draft / f"listing-{len(self._made)}"
        file.write_text("".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
        if not (listing.is_file() and listing.read_bytes() == file.read_bytes()):
            self.put(file, listing)

    def undo(self) -> None:
        for source, target in reversed(self._made):
            if not source.exists():
                target.rename(source)

    def _move(self, source: Path, target: Path) -> None:
        self._made.append((source, target))
        source.rename(target)


def _swap(
    folder: Path, draft: Path, listing: Path, old: set[str], new: dict[str, Path | None]
) -> None:
    """Add new files first and remove stale ones last, so that no page leads to a missing one."""
    moves, stale = _Moves(draft), {name for name in old - set(new) if _is_within(folder, name)}
    try:
        # If the process is killed from here on, the next run still knows its own files.
        moves.put_listing([*new, *stale], listing)
        for name in sorted(new, key=old.__contains__):
            if new[name]:
                moves.put(new[name], folder / name)
        for name in stale:
            moves.put(None, folder / name)
        moves.put_listing(new, listing)
    except BaseException:
        moves.undo()
        stale = set(new) - old
        raise
    finally:
        _remove_if_empty(folder / parent for name in stale for parent in Path(name).parents[:-1])


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
