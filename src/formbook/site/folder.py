"""The data folder: a site's database, secret key and compile cache."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from formbook.errors import InputError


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

    def open(self, *, create: bool) -> None:
        try:
            if create:
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._keep_private(self.database, "")
                self._keep_private(self._secret_file, secrets.token_urlsafe(50))
            found = self.secret()
        except OSError as error:
            raise InputError(
                f"The data folder {self.path} can't be used: {error.strerror}."
            ) from None
        if found is None:
            raise InputError(
                f"There is no site in {self.path}. Check --data, or make one with formbook serve."
            )

    @staticmethod
    def _keep_private(file: Path, first_text: str) -> None:
        """The folder may be one that was already there, and that others can read."""
        with suppress(FileExistsError):
            file.touch(mode=0o600, exist_ok=False)
            file.write_text(first_text)
