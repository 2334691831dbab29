"""A program that reads a workbook from standard input, and prints what sheets it has.

The library gives a sheet memory for every cell up to its furthest, and ends the process if there
isn't enough. One stray value in a tiny file can ask for 500 GB, so it is tried here first.
"""

import json
import sys

import fastexcel

MOST_BYTES_OF_MEMORY = 2 << 30


def main() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft < MOST_BYTES_OF_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES_OF_MEMORY, hard))
    book = fastexcel.read_excel(sys.stdin.buffer.read())
    sheets = (
        book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        for name in book.sheet_names
    )
    json.dump([(one.name, one.height * one.width, one.visible) for one in sheets], sys.stdout)


if __name__ == "__main__":
    main()
