"""Writing a private file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

from formbook.errors import InputError

DRAFT_SUFFIX = ".draft"


@contextmanager
def private_file(path: Path) -> Iterator[BinaryIO]:
    """Only its owner can read it. A failure leaves any older file as it was."""
    try:
        handle, draft = mkstemp(DRAFT_SUFFIX, ".", path.parent)
        try:
            with open(handle, "wb") as file:
                yield file
                file.flush()
                os.fsync(handle)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} can't be saved: {error.strerror or error}.") from None
