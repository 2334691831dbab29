"""A text file's bytes as UTF-8."""

import codecs
from collections import deque
from contextlib import suppress

import numpy as np

from formbook.errors import InputError

# With more code pages on offer, short Western files are taken for Cyrillic or Central European.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_SAMPLE_BYTES = 1 << 16


def as_utf8(data: bytes, source: str, given: str | None) -> tuple[bytes, tuple[str, ...]]:
    """With lines that end in a line feed, and a note if the encoding was a guess."""
    data, notes = _decoded(data, source, given)
    if b"\r" in data[:_SAMPLE_BYTES] and b"\n" not in data[:_SAMPLE_BYTES]:
        data = data.replace(b"\r", b"\n")
    return data, notes


def _decoded(data: bytes, source: str, given: str | None) -> tuple[bytes, tuple[str, ...]]:
    if not given and _is_plain(data):
        return data, ()
    encoding = given or _guessed(data)
    if encoding is None:
        raise InputError(f"{source} is not text, a workbook or Parquet. Save the results as CSV.")
    try:
        data = _transcoded(data, encoding)
    except LookupError:
        raise InputError(f'There is no text encoding "{encoding}".') from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        if getattr(error, "reason", "").startswith(("unexpected end", "truncated")):
            raise InputError(f"{source}, line {line}: it is cut short. Copy it again.") from None
        raise InputError(
            f"{source}, line {line}: this is not {encoding} text. "
            "Save the file as UTF-8, or name its encoding with --encoding."
        ) from None
    note = f"{source} is read as Windows-1252. If names look wrong, pass --encoding."
    return data.removeprefix(codecs.BOM_UTF8), (note,) * (encoding == "cp1252" and not given)


def _guessed(data: bytes) -> str | None:
    """From the first stretch that is not plain ASCII."""
    import chardet

    starts = range(0, len(data), _SAMPLE_BYTES)
    start = next((at for at in starts if not _is_plain(data[at : at + _SAMPLE_BYTES])), 0)
    sample = data[start : start + 2 * _SAMPLE_BYTES]
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    return "utf-8" if encoding == "utf-8-sig" else encoding


def _is_plain(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data


def _transcoded(data: bytes, encoding: str) -> bytes:
    name = codecs.lookup(encoding).name
    if name == "utf-8":
        # Only checked, in stretches that stay in the processor's cache.
        with suppress(UnicodeError):
            stretches = (data[at : at + _SAMPLE_BYTES] for at in range(0, len(data), _SAMPLE_BYTES))
            deque(codecs.iterdecode(stretches, name), maxlen=0)
            return data
    if name == "cp1252" and np.frombuffer(data, np.int8).min(initial=0) >= 0xA0 - 256:
        # Without the bytes from 0x80 to 0x9F it is Latin-1, which decodes much faster.
        name = "latin-1"
    return data.decode(name).encode()
