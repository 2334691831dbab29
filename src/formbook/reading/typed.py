"""A text file of typed results. It has no sender and no roster: its names are its players.

`is_typed` looks at the top of a file, and `typed_sheet` gives its results as a `Sheet`. Both take
UTF-8. A table can hold "Ann beat Bob" in a cell, so try a file as a table first if it has a header.
"""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from formbook.reading.formats.records.rows import Rows
from formbook.reading.sheet import Sheet
from formbook.sentences import Kind, Result, Roster, Setting, Verdict, read_typed, years
from formbook.sentences.newcomers import Newcomers
from formbook.sentences.results import NAMED_TWICE
from formbook.sentences.sentence import Sentence
from formbook.sentences.splitting import pieces
from formbook.sentences.words import shape
from formbook.wording import DateOrder

_SAMPLE_BYTES, _SAMPLE_LINES, _SAMPLE_WIDTH = 1 << 13, 60, 300
_SCORE = r"\b\d\d?-\d\d?\b(?!-)"
_SETS = re.compile(rf"{_SCORE}(?:\(\d+\))?[, ]+{_SCORE}")
_NUMERIC_DATE = re.compile(r"(?<![-\d/.])(\d\d?)([-/.])(\d\d?)\2\d\d")
_LIST_LINE = re.compile(r"\d{4}-\d\d-\d\d, [^,]+, [^,]+, (\d{1,3})")
_FACTS = ("date", "length", "rated", "neutral", "context")
_COMMENTED_OUT = ("# ", "//")
_LEVEL_SCORE = re.compile(r"(?<![-\d/:.])([1-9]\d?) ?- ?\1(?![-\d])|½|1/2-1/2")
_STATED_LENGTH = re.compile(r"\d[- ]?(?:point|pt)", re.IGNORECASE)
_PLACES = re.compile(r"\b1st\b[: ]+[^\W\d].*\b2nd\b[: ]+[^\W\d]|\w 1st, .*\w 2nd\b", re.IGNORECASE)
_TWO_SCORES = re.compile(r"[^\W\d][^,;]* \d{1,3}, [^\W\d][^,;]* \d{1,3}")
_TWO_SIDES = shape("WORD (?: BEAT | VERSUS | LOST TO ) WORD")


class _Seating(NamedTuple):
    """Columns enough for the largest field and the largest team."""

    sides: int
    members: int

    def headers(self) -> Iterator[str]:
        for side in range(1, self.sides + 1):
            yield from (f"side {side} player {seat}" for seat in range(1, self.members + 1))
            yield f"side {side} place"

    def cells(self, sides: list[list[str]], places: list[int]) -> Iterator[str | None]:
        for side, place in zip(sides, places, strict=True):
            yield from (*side, *[None] * (self.members - len(side)), str(place))
        yield from [None] * ((self.sides - len(sides)) * (self.members + 1))


def is_typed(data: bytes) -> bool:
    """Among its first lines, sentences about results are not far outnumbered by rows of cells."""
    top = data[:_SAMPLE_BYTES].decode(errors="ignore").split("\n")[:_SAMPLE_LINES]
    lines = [line.strip()[:_SAMPLE_WIDTH] for line in top if line.strip()]
    lengths = [int(found[1]) for found in map(_LIST_LINE.fullmatch, lines) if found]
    if lines and len(lengths) == len(lines):
        # Small numbers could be results or sides, in a table that lacks its header.
        return min(lengths) > 0 and max(lengths) > 2
    setting = _setting("", None)
    sentences = rows = 0
    for line in lines:
        cells = re.split(r"[,;\t|]", line)
        if (
            _PLACES.search(line)
            or any(_is_a_sentence(cell, setting) for cell in cells[:4])
            or _TWO_SCORES.fullmatch(line)
        ):
            sentences += 1
        elif len(cells) > 1 and not _LIST_LINE.fullmatch(line):
            rows += 1
    return 2 * sentences >= max(rows, 1)


def _is_a_sentence(text: str, setting: Setting) -> bool:
    for piece in pieces(text):
        sentence = Sentence.read(1, 1, piece.text, Roster(), setting)
        if sentence.parses or _TWO_SIDES.search(sentence.tags):
            return True
    return False


def typed_sheet(
    data: bytes, source: str, dates: DateOrder | None = None, nil_nil: str | None = None
) -> Sheet:
    """`nil_nil` is what the caller says that 0-0 means."""
    text = data.decode(errors="replace")
    setting = years.at_the_top(text, _setting(text, dates))
    verdicts = read_typed(text, Roster(), setting)
    if (with_draws := _nil_nil_as_drawn(text, verdicts, nil_nil)) != text:
        text, verdicts = with_draws, read_typed(with_draws, Roster(), setting)
    newcomers = Newcomers(verdicts, text)
    doubts = newcomers.doubts()
    # Once the players are known, "Ann annihilated Bob" is asked about, and not taken for chat.
    shown = list(newcomers.names.values())
    roster = Roster(((number, name, ()) for number, name in enumerate(shown)), in_part=False)
    verdicts = read_typed(text, roster, setting)
    results = [result for verdict in verdicts for result in verdict.results]
    seating = _Seating(
        max((len(result.sides) for result in results), default=2),
        max((len(result.sides[0]) for result in results), default=1),
    )
    rows = Rows(source, (*seating.headers(), *_FACTS))
    usual = _usual_length(results, rows) if setting.has_lengths else None
    has_home_sides = any(result.home is not None for result in results)
    for verdict in verdicts:
        _add(verdict, rows, seating, shown, doubts, usual, has_home_sides=has_home_sides)
    return rows.sheet(optional=_FACTS)


def _nil_nil_as_drawn(text: str, verdicts: list[Verdict], meant: str | None) -> str:
    """A sentence's 0-0 shows no winner. In a file with other draws it is one, as 1-1 is."""
    results = (result for verdict in verdicts for result in verdict.results)
    if meant != "draw" and (meant or all(len(set(result.places)) > 1 for result in results)):
        return text
    lines = text.split("\n")
    for verdict in verdicts:
        if verdict.question.startswith("The score 0-0 shows no winner"):
            lines[verdict.line - 1] = re.sub(r"\b0\b", "1", lines[verdict.line - 1])
    return "\n".join(lines)


def _setting(text: str, dates: DateOrder | None) -> Setting:
    return Setting(
        today=dt.date.today(),
        has_lengths=_has_lengths(text),
        has_draws=True,
        has_teams=True,
        has_fields=True,
        new_players=True,
        dates=dates or _date_order(text),
        written_today=False,
    )


def _has_lengths(text: str) -> bool:
    """Unless it says so, a game of sets or of level scores is not played to a length."""
    with_sets = sum(1 for line in text.split("\n") if _SETS.search(line))
    scored = sum(1 for line in text.split("\n") if re.search(_SCORE, line))
    plays_sets = 2 * with_sets >= max(scored, 1)
    return bool(_STATED_LENGTH.search(text)) or not (plays_sets or _LEVEL_SCORE.search(text))


def _date_order(text: str) -> DateOrder | None:
    """The order that some dates prove and none contradicts."""
    pairs = [(int(found[1]), int(found[3])) for found in _NUMERIC_DATE.finditer(text)]
    pairs += [(int(a), int(b)) for a, b in re.findall(r"(?m)^(\d\d?)/(\d\d?)\b", text)]
    day_first = any(first > 12 for first, _ in pairs)
    month_first = any(second > 12 for _, second in pairs)
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def _usual_length(results: list[Result], rows: Rows) -> int | None:
    given = Counter(result.length for result in results if not result.length_assumed)
    if max(given, default=1) == 1:
        return None
    usual = given.most_common(1)[0][0]
    if given.total() < len(results):
        rows.notes.append(
            f"Where {rows.source} gives no length, it is {usual}, the commonest there."
        )
    return usual


def _add(
    verdict: Verdict,
    rows: Rows,
    seating: _Seating,
    shown: list[str],
    doubts: dict[str, str],
    usual: int | None,
    *,
    has_home_sides: bool,
) -> None:
    named = [
        [[name if isinstance(name, str) else shown[name] for name in side] for side in result.sides]
        for result in verdict.results
    ]
    questions = [
        doubts[name] for sides in named for side in sides for name in side if name in doubts
    ]
    if verdict.kind == Kind.FOR_OFFICER:
        questions.append("This asks for a change. Make it in the file, and remove this line.")
    elif verdict.kind == Kind.ASKED:
        questions.append(verdict.question)
    if verdict.is_heading:
        return
    if verdict.text.startswith(_COMMENTED_OUT):
        rows.skip(verdict.line, "a comment")
    elif verdict.question == NAMED_TWICE:
        rows.skip(verdict.line, "the same player is on both sides")
    elif questions:
        rows.reject(verdict.line, f'"{verdict.text[:80]}": {questions[0]}')
    elif verdict.kind == Kind.NOT_A_RESULT:
        rows.skip(verdict.line, f'not a result: "{verdict.text[:60]}"')
    else:
        for result, sides in zip(verdict.results, named, strict=True):
            length = usual if result.length_assumed or usual is None else result.length
            # The advantage is the first side's.
            order = sorted(range(len(sides)), key=lambda side: side != result.home)
            rows.add(
                verdict.line,
                *seating.cells(
                    [sides[side] for side in order], [result.places[side] for side in order]
                ),
                result.date.isoformat() if result.date else None,
                str(length) if length else None,
                None if result.rated else "no",
                ("yes" if result.home is None else "no") if has_home_sides else None,
                result.context or None,
            )
