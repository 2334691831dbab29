"""What to say of a sheet whose layout can't be told."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from formbook.errors import InputError
from formbook.reading.guesses import Guess, guesses
from formbook.reading.headers import role_of
from formbook.reading.interpret import read_sheet
from formbook.reading.options import Options
from formbook.reading.sheet import Sheet

_ROWS_TO_GUESS_FROM = 200
_MOST_GUESSES_TRIED = 16
_ROWS_SHOWN, _COLUMNS_SHOWN, _CHARACTERS_SHOWN = 3, 40, 20
_LAYOUTS = """Formbook needs the players' names in cells, in one of these layouts:
  winner and loser
  a and b (or home and away), with a result, a winner, a score, or score-a and score-b
  a ranking, from first place to last; or players, with a winner or a score for each
  a row per player: match, player, and a place, a score or a winner
Name the columns with --column ROLE=NAME, by header or position
(in Python, columns={"winner": "W", "loser": 3})."""


def no_layout_message(sheet: Sheet, options: Options, error: InputError) -> str:
    lines = [f"{sheet.source}: {error}", "Its columns, and what they begin with:", *_listing(sheet)]
    if guess := probable_columns(sheet, options):
        lines += ["This will probably do it:", f"  {_as_options(guess, sheet.headers)}"]
        if "loser" in guess or "ranking" in guess:
            lines.append("That takes those on the left for the winners.")
    return "\n".join([*lines, _LAYOUTS])


def probable_columns(sheet: Sheet, options: Options) -> Guess:
    """The first guess under which nearly all of the first rows can be read, or nothing."""
    head = replace(sheet.head(_ROWS_TO_GUESS_FROM), doubtful_header=False)
    rows = [row for row in head.top(len(head)) if sum(map(bool, row)) > 1]
    for guess in islice(guesses(rows), _MOST_GUESSES_TRIED):
        columns = {role: [at + 1 for at in found] for role, found in guess.items()}
        trial = replace(options, columns=columns, skip_bad=True)
        for order in ("dmy", "mdy") if "date" in guess else ("dmy",):
            with suppress(InputError):
                matches = read_sheet(head, replace(trial, dates=options.dates or order))
                if len(matches) and len(matches.skipped) - (len(head) - len(rows)) <= len(rows) / 4:
                    return guess
    return {}


def _listing(sheet: Sheet) -> list[str]:
    rows = [row for row in sheet.top(10 * _ROWS_SHOWN) if any(row)][:_ROWS_SHOWN]
    titles = [_cut(header) for header in sheet.headers[:_COLUMNS_SHOWN]]
    width = max(map(len, titles), default=0)
    lines = [
        f"  {at + 1:>2} {title:<{width}}  {' | '.join(_cut(row[at]) for row in rows)}".rstrip(" |")
        for at, title in enumerate(titles)
    ]
    more = len(sheet.headers) - len(titles)
    return lines + [f"  and {more:,} more"] * (more > 0)


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _CHARACTERS_SHOWN else text[: _CHARACTERS_SHOWN - 1] + "…"


def _as_options(guess: Guess, headers: Sequence[str]) -> str:
    def name(column: int) -> str:
        header = headers[column]
        plain = header.isprintable() and "," not in header and any(map(str.isalpha, header))
        return header if plain and headers.count(header) == 1 else str(column + 1)

    return " ".join(
        "--column " + shlex.quote(f"{role}={','.join(map(name, columns))}")
        for role, columns in guess.items()
        if role != "date" or role_of(headers[columns[0]]) != "date"
    )
