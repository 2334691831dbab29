"""Keeps machine code on disk, so that a later process need not import numba.

What is read here is run. So a file is used only if it is whole, was made for this very source,
signature and processor, and lies where nobody but this user can write.
"""

import hashlib
import json
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import FunctionType

import llvmlite

from formbook.engine.foreign import is_constant
from formbook.engine.machine_code import MachineCode, processor
from formbook.engine.signatures import Signature
from formbook.errors import InputError
from formbook.files import whole_file

_ENGINE = Path(__file__).parent
# Each edit or upgrade leaves files that nothing will read again.
_MOST_FILES = 500
# Windows has no such number. There, a folder's access list keeps others out.
_USER = 0 if sys.platform == "win32" else os.geteuid()


def key_of(function: FunctionType, signature: Signature) -> str:
    """A name that changes with anything that the compiled code depends on."""
    source = _source(Path(function.__code__.co_filename))
    # After an upgrade under a running process, the files no longer say what it would compile.
    in_memory = sorted(map(_fingerprint, signature.reached))
    made_of = (_surroundings(), source, in_memory, function.__qualname__, signature.kinds)
    return _digest(repr(made_of).encode())


def load(key: str) -> MachineCode | None:
    for folder in _folders():
        with suppress(OSError):
            if _is_private(folder.lstat(), stat.S_IFDIR) and (code := _read(folder / key)):
                return code
    return None


def save(key: str, code: MachineCode) -> None:
    """If it can't be saved, the next process compiles for itself."""
    header = {"entry": code.entry, "returns": code.returns, "needs": code.needs}
    contents = json.dumps(header).encode() + b"\n" + code.image
    for folder in _folders():
        with suppress(InputError, OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            if _is_private(folder.lstat(), stat.S_IFDIR):
                with whole_file(folder / key, private=True) as file:
                    file.write(_seal(key, contents) + b"\n" + contents)
                _drop_oldest(folder)
                return


def _read(path: Path) -> MachineCode | None:
    with open(path, "rb") as file:
        if not _is_private(os.fstat(file.fileno()), stat.S_IFREG):
            return None
        seal, _, contents = file.read().partition(b"\n")
    if seal != _seal(path.name, contents):
        return None
    header, _, image = contents.partition(b"\n")
    return MachineCode(**json.loads(header), image=image)


def _drop_oldest(folder: Path) -> None:
    # Another process may be saving or dropping at the same moment.
    with suppress(OSError):
        for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_FILES]:
            old.unlink()


def _folders() -> Iterator[Path]:
    return (place / f"formbook-code-{_USER}" for place in _places())


def _places() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
        return
    yield _ENGINE / "__pycache__"
    from platformdirs import user_cache_path

    yield user_cache_path("formbook", appauthor=False)


def _is_private(status: os.stat_result, file_type: int) -> bool:
    if stat.S_IFMT(status.st_mode) != file_type:
        return False
    shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return sys.platform == "win32" or (status.st_uid == _USER and not shared)


def _fingerprint(function: FunctionType) -> str:
    code = function.__code__
    values = (*code.co_consts, function.__defaults__, *map(function.__globals__.get, code.co_names))
    return repr((code.co_code, code.co_names, [*filter(is_constant, values)]))


def _seal(key: str, contents: bytes) -> bytes:
    """It covers the key, so that a file under another's name counts as damaged."""
    return _digest(key.encode() + contents).encode()


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


@cache
def _source(file: Path) -> str:
    return _digest(file.read_bytes())


@cache
def _surroundings() -> tuple[object, ...]:
    files = sorted([*_ENGINE.parent.glob("systems/*.py"), *_ENGINE.glob("*.py")])
    settings = sorted(
        (name, value)
        for name, value in os.environ.items()
        if name.startswith("NUMBA_") and name != "NUMBA_CACHE_DIR"
    )
    versions = (sys.version, version("numba"), llvmlite.__version__)
    return [*map(_source, files)], settings, versions, processor()
