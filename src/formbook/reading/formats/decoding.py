"""A text file's bytes as UTF-8."""

import codecs
import re

from formbook.errors import InputError
from formbook.interface import option
from formbook.reading.ambiguous import Assumption

# Measured on short logs of names: with more code pages on offer, Western files are misread.
_ENCODINGS = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1250", "cp1251"]
_STRETCH = 1 << 16
_WORD_OR_END = re.compile(rb"[A-Za-z\x80-\xff]+|[\0-\x7f]\Z")


def as_utf8(data: bytes, source: str, given: str | None) -> tuple[bytes, tuple[str, ...]]:
    """With lines that end in a line feed, and a note if the encoding was a guess."""
    notes: tuple[str, ...] = ()
    if given or (good := _length_of_utf8(data)) < len(data):
        encoding = given or _detected(data[good : good + 2 * _STRETCH])
        if encoding is None:
            raise InputError(
                f"{source} is not text, a workbook or Parquet. Save the results as CSV."
            )
        data = _transcoded(data, source, encoding)
        if not given and encoding.startswith("cp"):
            way_out = f"If names look wrong, pass {option(encoding='NAME')}."
            notes = (Assumption(f"{source} is read as Windows-{encoding[2:]}. {way_out}"),)
    if b"\r" in data[:_STRETCH] and b"\n" not in data[:_STRETCH]:
        data = data.replace(b"\r", b"\n")
    return data.removeprefix(codecs.BOM_UTF8), notes


def _detected(sample: bytes) -> str | None:
    import chardet

    if b"\0" not in sample:
        # Each word once: a log's figures and repeats mislead a model of running text.
        sample = b" " + b" ".join(dict.fromkeys(_WORD_OR_END.findall(sample)))
    return chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]


def _length_of_utf8(data: bytes) -> int:
    """How much of it is UTF-8 text, to within a stretch. UTF-16 begins with zeros among letters."""
    decoder, start = codecs.getincrementaldecoder("utf-8")(), 0
    try:
        for start in () if data.isascii() else range(0, len(data), _STRETCH):
            decoder.decode(data[start : start + _STRETCH], start + _STRETCH >= len(data))
    except UnicodeError:
        return start
    return 0 if b"\0" in data[:8] else len(data)


def _transcoded(data: bytes, source: str, encoding: str) -> bytes:
    try:
        return data.decode(encoding).encode()
    except LookupError:
        raise InputError(f'There is no text encoding "{encoding}".') from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        if getattr(error, "reason", "").startswith(("unexpected end", "truncated")):
            raise InputError(f"{source}, line {line}: it is cut short. Copy it again.") from None
        raise InputError(
            f"{source}, line {line}: this is not {encoding} text. "
            f"Save the file as UTF-8, or name its encoding with {option(encoding='NAME')}."
        ) from None
