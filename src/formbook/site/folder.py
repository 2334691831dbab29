"""The data folder: a site's database, secret key and compile cache."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from formbook.errors import InputError

_SECONDS_TO_WAIT = 600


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
    def _secret_file(self) -> Path:
        return self.path / "secret-key"

    def secret(self) -> str | None:
        return self._secret_file.read_text().strip() if self._secret_file.exists() else None

    @contextmanager
    def opening(self, *, create: bool) -> Iterator[None]:
        """Makes the folder ready. Processes that start together take turns at this block."""
        try:
            if create:
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            elif self.secret() is None:
                raise InputError(
                    f"There is no site in {self.path}. "
                    "Check --data, or make one with formbook serve."
                )
            # SQLite's file lock works on every platform, and goes when its process does.
            with closing(sqlite3.connect(self.path / "lock", _SECONDS_TO_WAIT)) as lock:
                lock.execute("BEGIN EXCLUSIVE")
                # The folder may be one that was already there, and that others can read.
                for file in (self.database, self._secret_file):
                    if not file.exists():
                        file.touch(mode=0o600)
                if not self.secret():
                    self._secret_file.write_text(secrets.token_urlsafe(50))
                yield
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"The data folder {self.path} can't be used: {cause}.") from None
