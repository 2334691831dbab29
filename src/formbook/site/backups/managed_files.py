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
                # From here on paths are text, since making a `Path` takes as long as using it.
                root, new = os.path.realpath(folder), dict[str, str | None]()
                for name, content in files:
                    new[name] = None
                    if content is not None and _differs(root, old, name, content):
                        new[name] = drafted = f"{draft}/{len(new)}"
                        with open(drafted, "wb") as file:
                            file.write(content)
                _swap(root, draft, listing, old, new)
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


def _is_within(root: str, name: str) -> bool:
    """The list of files is in a folder that others may edit, and so may a link be."""
    return os.path.realpath(os.path.join(root, name)).startswith(os.path.join(root, ""))


def _differs(root: str, old: set[str], name: str, content: bytes) -> bool:
    path = os.path.join(root, name)
    if name in old:
        with suppress(FileNotFoundError), open(path, "rb") as file:
            if file.read() == content:
                return False
    if os.path.lexists(path) and not (name in old and _is_within(root, name)):
        raise InputError(
            f"{path} is in the way, and Formbook didn't write it. "
            "Move it, or choose another folder. Nothing was changed."
        )
    return True


class _Moves:
    """Renames that can be taken back. A file that is replaced goes to the draft."""

    def __init__(self, draft: Path) -> None:
        self._draft = draft
        self._made: list[tuple[str, str]] = []

    def put(self, source: str | None, target: str) -> None:
        if os.path.isfile(target):
            self._move(target, f"{self._draft}/old-{len(self._made)}")
        elif source and not os.path.isdir(folder := os.path.dirname(target)):
            os.makedirs(folder)
        if source:
            self._move(source, target)

    def put_listing(self, names: Iterable[str], listing: Path) -> None:
        file = self._draft / f"listing-{len(self._made)}"
        file.write_text("".join(f"{name}\n" for name in sorted(names)), encoding="utf-8")
        if not (listing.is_file() and listing.read_bytes() == file.read_bytes()):
            self.put(str(file), str(listing.absolute()))

    def undo(self) -> None:
        for source, target in reversed(self._made):
            if not os.path.exists(source):
                os.rename(target, source)

    def _move(self, source: str, target: str) -> None:
        self._made.append((source, target))
        os.rename(source, target)


def _swap(root: str, draft: Path, listing: Path, old: set[str], new: dict[str, str | None]) -> None:
    """Add new files first and remove stale ones last, so that no page leads to a missing one."""
    moves, stale = _Moves(draft), {name for name in old - set(new) if _is_within(root, name)}
    try:
        # If the process is killed from here on, the next run still knows its own files.
        moves.put_listing([*new, *stale], listing)
        for name in sorted(new, key=old.__contains__):
            if new[name]:
                moves.put(new[name], os.path.join(root, name))
        for name in stale:
            moves.put(None, os.path.join(root, name))
        moves.put_listing(new, listing)
    except BaseException:
        moves.undo()
        stale = set(new) - old
        raise
    finally:
        _remove_if_empty(Path(root, parent) for name in stale for parent in Path(name).parents[:-1])


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
