"""What to say of a sheet whose layout can't be told."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.matches import Matches
from formbook.reading.columns.headers import meaning_of, role_of
from formbook.reading.columns.words import words_of
from formbook.reading.options import Options
from formbook.reading.questions.candidates import Guess, guesses
from formbook.reading.rows.matches import read_sheet
from formbook.reading.sheet import HEADER_LIMIT, MOST_LINES_ABOVE_HEADER, Sheet

_ROWS_TO_GUESS_FROM = 200
_MOST_GUESSES_TRIED = 16
_ROWS_SHOWN, _COLUMNS_SHOWN, _CHARACTERS_SHOWN = 3, 40, 20
_LAYOUTS = """Formbook needs one of these layouts:
  winner and loser
  a and b (or home and away), with a result, a winner, a score, or score-a and score-b
  a ranking, from first place to last; or players, with a winner or a score for each
  a row per player: match, player, and a place, a score or a winner
  a column per player, headed by their name, with a score or a place
Name the columns with --column ROLE=NAME, by header or position
(in Python, columns={"winner": "W", "loser": 3})."""


def no_layout_message(sheet: Sheet, options: Options, error: InputError) -> str:
    lines = [f"{sheet.source}: {error}", "Its columns, and what they begin with:", *_listing(sheet)]
    guess, first = probable_columns(sheet, options)
    if guess:
        lines += ["This will probably do it:", f"  {_as_options(guess, sheet.headers)}"]
        lines.append(f"The first match is then, from first place to last: {first}")
    if not guess and len(sheet) >= MOST_LINES_ABOVE_HEADER:
        lines.append(HEADER_LIMIT)
    return "\n".join([*lines, _LAYOUTS])


def probable_columns(sheet: Sheet, options: Options) -> tuple[Guess, str]:
    """The first guess under which most of the top rows can be read, and its first match."""
    head = replace(sheet.head(_ROWS_TO_GUESS_FROM), doubtful_header=False)
    rows = [row for row in head.top(len(head)) if sum(map(bool, row)) > 1]
    unknown = {at for at, title in enumerate(sheet.headers) if _may_be_a_name(title)}
    meanings = filter(None, map(meaning_of, sheet.headers))
    if any(one.role in ("player", "team", "side") and one.side != "winner" for one in meanings):
        unknown = set()
    # A rating is a figure beside each name, but no score.
    ratings = [bool({"rating", "elo", "rtg"} & set(words_of(title))) for title in sheet.headers]
    rows = [
        ["" if hidden else cell for hidden, cell in zip(ratings, row, strict=True)] for row in rows
    ]
    for guess in islice(guesses(rows, unknown), _MOST_GUESSES_TRIED):
        if _reverses(guess, sheet.headers):
            continue
        guess = _with_the_ground(guess, sheet.headers)
        columns = {role: [at + 1 for at in found] for role, found in guess.items()}
        trial = replace(options, columns=columns, skip_bad=True)
        for order in ("dmy", "mdy") if "date" in guess else ("dmy",):
            with suppress(InputError):
                matches = read_sheet(head, replace(trial, dates=options.dates or order))
                if len(matches) and len(matches.skipped) - (len(head) - len(rows)) <= len(rows) / 4:
                    return guess, _first_match(matches)
    return {}, ""


def _may_be_a_name(header: str) -> bool:
    return header[:1].isalpha() and not meaning_of(header) and not any(map(str.isdigit, header))


def _reverses(guess: Guess, headers: Sequence[str]) -> bool:
    """It takes the loser for the winner, or the first side where another column says who won."""
    sides = [meaning.side if (meaning := meaning_of(header)) else "" for header in headers]
    winners = {sides[column] for column in guess.get("winner", [])}
    return "loser" in winners or ("loser" in guess and "winner" in set(sides) - winners)


def _with_the_ground(guess: Guess, headers: Sequence[str]) -> Guess:
    """Under "home" and "away", the roles a and b would lose the advantage."""
    meanings = {role: meaning_of(headers[guess[role][0]]) for role in "ab" if role in guess}
    sides = {role: meaning.side for role, meaning in meanings.items() if meaning}
    if sides != {"a": "home", "b": "away"}:
        return guess
    return {sides.get(role, role): columns for role, columns in guess.items()}


def _first_match(matches: Matches) -> str:
    seats = matches.take(np.zeros(1, int)).seats().sort("place", "side")
    sides = seats.group_by("side", maintain_order=True).agg(pl.col("player").str.join(" & "))
    drawn = " (a draw)" * (seats["place"].max() == 1)
    return ", ".join(sides["player"].head(6))[:200] + drawn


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
