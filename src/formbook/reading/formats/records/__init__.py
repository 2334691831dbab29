"""Files that game programs write: PGN, FIDE's TRF, and backgammon match files.

`is_record` looks at the top of a file, and `record_sheet` gives its results as a `Sheet`. Both take
UTF-8 whose lines end in a line feed. A sheet may have no rows, as when its one match is unfinished.
"""

from collections.abc import Callable

from formbook.errors import InputError
from formbook.reading.formats.records import mat, pgn, sgf, trf
from formbook.reading.sheet import Sheet

SUFFIXES = (".pgn", ".trf", ".trfx", ".mat", ".sgf", ".txt")

_SAMPLE_BYTES = 1 << 14
_FORMATS = (
    (sgf.SIGN, sgf.sgf_sheet),
    (pgn.SIGN, pgn.pgn_sheet),
    (mat.SIGN, mat.mat_sheet),
    (trf.SIGN, trf.trf_sheet),
)


def is_record(data: bytes) -> bool:
    return _reader_of(data) is not None


def record_sheet(data: bytes, source: str) -> Sheet:
    reader = _reader_of(data)
    if reader is None:
        raise InputError(f"{source} is not PGN, TRF or a backgammon match file.")
    return reader(data, source)


def _reader_of(data: bytes) -> Callable[[bytes, str], Sheet] | None:
    """The format whose sign comes first, since a comment may quote anything."""
    found = [
        (start.start(), index)
        for index, (sign, _) in enumerate(_FORMATS)
        if (start := sign.search(data, 0, _SAMPLE_BYTES))
    ]
    return _FORMATS[min(found)[1]][1] if found else None
