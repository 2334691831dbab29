"""A text file's bytes as UTF-8."""

from typing import Any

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
    if not given and data.isascii() and b"\0" not in data:
        # There is nothing to decode, and chardet would spend 60 ms on guessing the language.
        return data, ()
    import chardet

    limits: Any = {
        "include_encodings": _ENCODINGS,
        "max_bytes": len(data) + 1,
        "compat_names": False,
    }
    encoding = given or chardet.detect(data, **limits)["encoding"]
    if encoding is None:
        raise InputError(f"{source} is not text, a workbook or Parquet. Save the results as CSV.")
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f'There is no text encoding "{encoding}".') from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{source}, line {line}: this is not {encoding} text. "
            "Save the file as UTF-8, or name its encoding with --encoding."
        ) from None
    note = f"{source} is read as Windows-1252. If names look wrong, pass --encoding."
    return text.removeprefix("\ufeff").encode(), (note,) * (encoding == "cp1252" and not given)
