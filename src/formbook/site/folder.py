"""The data folder: a site's database, secret key, backups and compile cache."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from formbook.errors import InputError

_SECONDS_TO_WAIT = 600


@contextmanager
def taking_turns(lock_file: Path) -> Iterator[sqlite3.Connection]:
    """SQLite's file lock works on every platform, and goes when its process does."""
    with closing(sqlite3.connect(lock_file, timeout=_SECONDS_TO_WAIT)) as lock:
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

    def secret(self) -> str | None:
        return self.secret_file.read_text().strip() if self.secret_file.exists() else None

    @contextmanager
    def opening(self, *, create: bool) -> Iterator[list[Path]]:
        """Makes the folder ready, and yields what `unmake` would take away.

        Processes that start together take turns at this block.
        """
        made = self._yet_to_make()
        try:
            if create:
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            elif self.secret() is None:
                raise InputError(
                    f"There is no site in {self.path}. "
                    "Check --data, or make one with formbook serve."
                )
            with taking_turns(self._lock) as lock:
                # Later openings write nothing, so that a site on a full disk can be backed up.
                if (openings := _openings(lock)) < 2:
                    lock.execute(f"PRAGMA user_version = {openings + 1}")
                # The folder may be one that was already there, and that others can read.
                for file in (self.database, self.secret_file):
                    if not file.exists():
                        file.touch(mode=0o600)
                # SQLite would open it, and leave journals that stay read-only once it is put right.
                if not os.access(self.database, os.W_OK):
                    raise InputError(f"{self.database} can't be used: writing to it is denied.")
                if not self.secret():
                    self.secret_file.write_text(secrets.token_urlsafe(50))
                yield made
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"The data folder {self.path} can't be used: {cause}.") from None

    def _yet_to_make(self) -> list[Path]:
        """What a first opening would add, innermost first. Nothing, if a site has been here."""
        if os.path.lexists(self.database) or os.path.lexists(self.secret_file):
            return []
        own = [self.secret_file, self.database, self.cache, self._lock]
        return [path for path in (*own, self.path, *self.path.parents) if not os.path.lexists(path)]

    def unmake(self, made: list[Path]) -> None:
        """Takes a first opening back, unless another process has opened the folder meanwhile."""
        with suppress(OSError, sqlite3.Error):
            with taking_turns(self._lock) as lock:
                if _openings(lock) > 1:
                    return
                self.secret_file.unlink()
                self.database.unlink()
            for path in made:
                if path == self.cache:
                    shutil.rmtree(path, ignore_errors=True)
                elif path == self._lock:
                    path.unlink()
                elif path.is_dir():
                    path.rmdir()


def _openings(lock: sqlite3.Connection) -> int:
    """How often the folder has been opened: never, once, or 2 for more."""
    return int(lock.execute("PRAGMA user_version").fetchone()[0])
