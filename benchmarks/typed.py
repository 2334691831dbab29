"""Typed results: the size of the roster must hardly matter, and time must follow the text."""

import datetime as dt
import random
from collections.abc import Iterator
from functools import partial

from benchmarks.logs import SEED
from benchmarks.measure import Finding, in_turns, per_second
from formbook.sentences import Roster, Setting, read_typed

LINES = 1000
CLUB, SITE = 100, 20_000

_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in ("a", "el", "in", "or")]
# As a club's mail might be: mostly understood, with a first name, a slip and some chat.
_FORMS = (
    "{a} beat {b} 7-3",
    "I lost to {b} last night",
    "Mar 5th: {a} 5 {b} 2",
    "{a} wins a 7 point match against {b}",
    "Great night! {first} d. {b}. See you next week.",
    "{a}x beat {b}",
)


def _players(count: int) -> list[tuple[int, str, list[str]]]:
    """First names are shared, as real ones are, so a big site has hundreds of each."""
    draw = random.Random(SEED)

    def word(syllables: int) -> str:
        return "".join(draw.choices(_SYLLABLES, k=syllables)).title()

    first_names = [word(2) for _ in range(200)]
    return [(number, f"{draw.choice(first_names)} {word(3)}", []) for number in range(count)]


def _text(players: list[tuple[int, str, list[str]]], lines: int) -> str:
    draw = random.Random(SEED)
    pairs = (draw.sample(players, 2) for _ in range(lines))
    return "\n".join(
        draw.choice(_FORMS).format(a=a, b=b, first=a.split()[0]) for (_, a, _), (_, b, _) in pairs
    )


def _reading(size: int, lines: int, members: frozenset[int] | None) -> partial[object]:
    players = _players(size)
    setting = Setting(today=dt.date(2026, 3, 11), sender=0, lengths={5, 7}, members=members)
    return partial(read_typed, _text(players, lines), Roster(players), setting)


def run() -> Iterator[Finding]:
    for work, members in (("one club", None), ("a club of 100", frozenset(range(CLUB)))):
        few, many = in_turns([_reading(CLUB, LINES, members), _reading(SITE, LINES, members)], 5)
        yield Finding(
            f"Typed lines, 20,000 players, {work}",
            per_second(LINES / many),
            f"100 players, {per_second(LINES / few)}",
            many / few,
            at_most=3,
        )
    short, long = in_turns([_reading(CLUB, LINES, None), _reading(CLUB, 10 * LINES, None)], 5)
    against = f"1,000 in {short * 1e3:.0f} ms"
    yield Finding("10,000 typed lines", f"{long * 1e3:.0f} ms", against, long / short, at_most=12)
