"""The data folder: a site's database, secret key, backups and compile cache."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from formbook.errors import InputError
from formbook.files import whole_file

_SECONDS_TO_WAIT = 600


def room_folder() -> Path:
    """Return where `serve --room` keeps its site, unless it is told otherwise."""
    return user_data_path("formbook", appauthor=False) / "site"


@contextmanager
def file_lock(path: Path) -> Iterator[sqlite3.Connection]:
    """Hold a lock across processes. SQLite's works everywhere, and ends with its process."""
    with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        try:
            yield lock
        finally:
            lock.commit()


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / "site.sqlite3"

    @property
    def write_ahead_log(self) -> Path:
        return Path(f"{self.database.resolve()}-wal")

    @property
    def database_record(self) -> Path:
        """The file that says which database is this folder's own."""
        return self.path / "database.json"

    @property
    def erasures(self) -> Path:
        return self.path / "erasures.json"

    @property
    def last_copy(self) -> Path:
        """The file that says how the last copy to the second folder went."""
        return self.path / "last-copy.json"

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def secret_file(self) -> Path:
        return self.path / "secret-key"

    @property
    def _lock(self) -> Path:
        return self.path / "lock"

    @property
    def is_set_up(self) -> bool:
        """Whether a first start has finished here. It writes these two files last."""
        return self.database_record.exists() or self.secret_file.exists()

    @property
    def has_sqlite_data(self) -> bool:
        # The file is not opened, since closing it would drop this process's SQLite locks.
        return self.database.exists() and self.database.stat().st_size > 0

    def secret(self) -> str | None:
        return self.secret_file.read_text().strip() if self.secret_file.exists() else None

    def save_secret(self, key: str) -> None:
        with whole_file(self.secret_file, private=True) as file:
            file.write(key.encode())

    def create_sqlite_file(self) -> None:
        """Start an empty database, without the journals of one that was lost."""
        file = self.database.resolve()
        # A server that still has the lost file open must not share the new one.
        for ending in ("", "-wal", "-shm") if self.is_set_up else ():
            Path(f"{file}{ending}").unlink(missing_ok=True)
        # The folder may be one that was already there, and that others can read.
        file.touch(mode=0o600)

    @contextmanager
    def opening(self, *, create: bool) -> Iterator[list[Path]]:
        """Lock the folder, and yield the paths for `undo_creation`.

        Processes that start together take turns at this block.
        """
        try:
            created = self._paths_to_create()
            if create:
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            elif not self.is_set_up:
                raise InputError(f"There is no site in {self.path}. {_where_to_look()}")
            with file_lock(self._lock) as lock:
                # Later openings write nothing, so that a site on a full disk can be backed up.
                if (openings := _openings(lock)) < 2:
                    lock.execute(f"PRAGMA user_version = {openings + 1}")
                # SQLite would open it, and leave journals that stay read-only once it is put right.
                if self.database.exists() and not os.access(self.database, os.W_OK):
                    raise InputError(f"{self.database} can't be used: writing to it is denied.")
                yield created
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"The data folder {self.path} can't be used: {cause}.") from None

    @property
    def _site_files(self) -> list[Path]:
        return [self.secret_file, self.database_record, self.database]

    def _paths_to_create(self) -> list[Path]:
        """List what a first opening adds, innermost first, or nothing if a site has been here."""
        if any(map(os.path.lexists, self._site_files)):
            return []
        paths = [*self._site_files, self.cache, self._lock, self.path, *self.path.parents]
        return [path for path in paths if not os.path.lexists(path)]

    def undo_creation(self, created: list[Path]) -> None:
        """Take a first opening back, unless another process has opened the folder meanwhile."""
        with suppress(OSError, sqlite3.Error):
            with file_lock(self._lock) as lock:
                if _openings(lock) > 1:
                    return
                for file in self._site_files:
                    file.unlink(missing_ok=True)
            for path in created:
                if path == self.cache:
                    shutil.rmtree(path, ignore_errors=True)
                elif path == self._lock:
                    path.unlink()
                elif path.is_dir():
                    path.rmdir()


def _openings(lock: sqlite3.Connection) -> int:
    """Return how often the folder has been opened: 0, 1, or 2 for more."""
    return int(lock.execute("PRAGMA user_version").fetchone()[0])


def _where_to_look() -> str:
    with suppress(OSError):
        if DataFolder(room_folder()).is_set_up:
            return f'For the one that serve --room keeps, add --data "{room_folder()}".'
    return "Check --data, or make one with formbook serve."
