"""Writing a file whole or not at all."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from formbook.errors import InputError

DRAFT_SUFFIX = ".draft"


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A failure leaves any older file as it was. Only its owner can read a private one."""
    draft = path.parent / f".{token_hex(8)}{DRAFT_SUFFIX}"
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            yield file
            _sync(file)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} can't be saved: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's cache. Some file systems can do no more.
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
