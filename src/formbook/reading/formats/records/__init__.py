"""Files that game programs write: PGN, FIDE's TRF, and backgammon match files.

They come as UTF-8 whose lines end in a line feed. A sheet may have no rows, as when its one match
is unfinished.
"""

from formbook.reading.sheet import Sheet

SUFFIXES = (".pgn", ".trf", ".trfx", ".mat", ".sgf", ".txt")

_SAMPLE_BYTES = 1 << 14


def record_sheet(data: bytes, source: str) -> Sheet | None:
    """By the format whose sign comes first, since a comment may quote anything."""
    # Their patterns take a while to compile, and a table with a header needs none.
    from formbook.reading.formats.records import mat, pgn, sgf, trf

    kinds = {sgf: sgf.sgf_sheet, pgn: pgn.pgn_sheet, mat: mat.mat_sheet, trf: trf.trf_sheet}
    signs = ((kind.SIGN.search(data, 0, _SAMPLE_BYTES), read) for kind, read in kinds.items())
    readers = {found.start(): read for found, read in signs if found}
    return readers[min(readers)](data, source) if readers else None
