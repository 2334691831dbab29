"""Checks on whether a match was played, and counts."""

import re

import numpy as np
import polars as pl

from formbook.reading.ambiguous import Answer, answer
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.headers import NOT_SCORES, flag_in, marks_void
from formbook.reading.columns.roles import OUTCOMES, SCORE_ROLES
from formbook.reading.options import code_of
from formbook.reading.questions.wording import as_read, ask_about, columns_for, unchanged
from formbook.reading.rows.headings import headings
from formbook.reading.rows.non_results import is_total
from formbook.reading.rows.table import Table
from formbook.reading.sheet import STRUCK_OUT
from formbook.reading.vocabulary import phrases

_CLOCK = r"^\s*[012]?\d:[0-5][05]\s*$"
_DOUBTS, _DOUBTS_ALONE = phrases("cells", "doubts"), phrases("cells", "doubts-alone")
_ANYWHERE, _ALONE = (
    "|".join(some).replace("'", "['’]?").replace(" ", "[ _-]?") for some in (_DOUBTS, _DOUBTS_ALONE)
)
_NOT_PLAYED = (
    rf"(?i)\(absent\)|^e\.g\. |^\W*(?:{_ALONE})\W*$|^.{{0,40}}\b(?:{_ANYWHERE})\b.{{0,40}}$"
)
_NOT_PLAYED_WORDS = [
    max(re.split("[ ']", one), key=len) for one in ("e.g.", *_DOUBTS, *_DOUBTS_ALONE)
]
# As in "Draw" and "split draw", but not "main draw".
_DRAWN = r"(?i)^\W*(?:(?:split|majority|technical|unanimous|match|game) )?(?:drawn?|tied?)\W*$"
# 0-0 beside a winner is a score that nobody entered.
_LEVEL = re.compile(r"\s*([1-9]\d*) ?[-–:] ?\1\s*")
_FLAGS = {*phrases("headers", "flags"), *phrases("headers", "exemptions")}
_COUNTS, _A_DRAW = "Does that count as a match?", "Was that a draw?"
_HIGH_SCORE = 7
_MOST_ROWS_SEARCHED, _MOST_HEADINGS = 100_000, 2000


def marked_as_not_played(table: Table) -> None:
    sheet = table.sheet
    if not table.layout.sides or not table.options.is_open("status"):
        return
    # Under "rating", it is a player who is unrated.
    columns = [at for at in table.unused if not sheet.words(at) & NOT_SCORES]
    columns[:0] = table.layout.columns("status")
    if not table.options.literal and sheet.is_table:
        # It may stand after a name, or in place of one.
        names = table.matches.names.shown
        columns += table.layout.named * names.str.contains(_NOT_PLAYED).any()
    for at in (at for at in columns if not sheet.column(at).dtype.is_numeric()):
        text = as_text(sheet.column(at).head(_MOST_ROWS_SEARCHED))
        is_status = "score_a" in table.facts and sheet.words(at) & {"status", "state"}
        # Plain words are far quicker to find than the pattern.
        has_words = text.str.contains_any(_NOT_PLAYED_WORDS, ascii_case_insensitive=True).any()
        if not (is_status or has_words):
            continue
        # A game that was lost on time was played.
        marked = text.str.contains(_NOT_PLAYED) & ~text.str.contains("(?i)time.?forf")
        if not table.is_by_scores:
            # Whoever is named as the winner has won, however it came about.
            marked &= ~text.str.contains("(?i)disqualified")
        marked |= _only_at_nil_nil(table, text) if is_status else False
        _ask_if_counted(table, at, text, marked)


def labelled_as_a_total(table: Table) -> None:
    """Below its boards, a match between teams may have a row with their names and their total."""
    sheet = table.sheet
    is_open = table.layout.pair and table.options.is_open("status")
    if not (is_open and sheet.from_file and 0 in table.unused):
        return
    text = as_text(sheet.column(0).head(_MOST_ROWS_SEARCHED))
    _ask_if_counted(table, 0, text, pl.Series(is_total(text)))


def struck_out(table: Table) -> None:
    """People strike out mistakes, but also what they have dealt with."""
    if table.sheet.struck and STRUCK_OUT not in table.options.codes:
        rows = table.kept & np.isin(table.sheet.lines, table.sheet.struck)
        answers = [answer("No", means={STRUCK_OUT: "skip"})]
        answers.append(answer("Yes", means={STRUCK_OUT: "keep"}))
        ask_about(table, rows, "It is struck out. Do such rows count?", answers)


def doubtful_heading(table: Table) -> None:
    sheet = table.sheet
    if not (table.layout.sides and sheet.from_file):
        return
    rows, text = headings(table.verdicts)
    for row, heading in zip(rows.tolist()[:_MOST_HEADINGS], text, strict=False):
        if cells.may_not_count(heading) and code_of(heading) not in table.options.codes:
            raise sheet.ask(
                f"{sheet.says(row)} Do the matches under that count?",
                answer("No, none up to the next heading", means={heading: "skip"}),
                answer("Yes", means={heading: "keep"}),
            )


def _ask_if_counted(table: Table, column: int, text: pl.Series, marked: pl.Series) -> None:
    rows = marked.fill_null(False).to_numpy() & table.kept[: len(text)]
    means = dict.fromkeys(text.filter(rows).str.strip_chars(), "skip")
    no = answer("No", columns=columns_for(table.sheet, {"status": [column]}), means=means)
    ask_about(table, rows, _COUNTS, [no, answer("Yes", columns=unchanged(table, "status"))], column)


def _only_at_nil_nil(table: Table, text: pl.Series) -> pl.Series:
    """Whatever its language, a status that no other score has may mean "still to be played"."""
    is_nil = ((table.facts["score_a"] == 0) & (table.facts["score_b"] == 0)).head(len(text))
    others = text.filter(~is_nil).drop_nulls().unique().to_list()
    is_draw = text.str.to_lowercase().is_in(list(cells.DRAW_WORDS))
    return is_nil & ~text.is_in(others) & ~is_draw & (0 < len(others) < 5)


def marked_as_drawn(table: Table) -> None:
    """Under "winner" and "loser", a column such as "method" may say that neither won."""
    sheet, layout = table.sheet, table.layout
    if not layout.winner_first or "result" in layout or not table.options.is_open("result"):
        return
    columns = layout.columns("status") + table.unused
    for at in (at for at in columns if sheet.column(at).dtype == pl.String):
        text = sheet.column(at).head(_MOST_ROWS_SEARCHED)
        decided = (table.kept & (table.results == 1))[: len(text)]
        rows = text.str.contains(_DRAWN).fill_null(False).to_numpy() & decided
        means = dict.fromkeys(text.filter(rows).str.strip_chars(), "draw")
        roles = columns_for(sheet, {"result": [at]}) | as_read(table, *SCORE_ROLES)
        no = answer("No, the winner won", columns={"result": None})
        ask_about(table, rows, _A_DRAW, [answer("Yes", columns=roles, means=means), no], at)


def level_beside_a_winner(table: Table) -> None:
    """Where the headers leave no way to write a draw, a level score may be one."""
    layout = table.layout
    if not layout.winner_first or "score" not in layout.detected or len(layout.roles["score"]) > 1:
        return
    if "score_a" not in table.facts or (table.results == 0.5).any() or "draw" in layout:
        return
    codes, values = table.sheet.distinct(layout["score"])
    is_level = np.array([bool(_LEVEL.fullmatch(text)) for text in values], bool)
    means = dict.fromkeys(values.filter(is_level).str.strip_chars(), "draw")
    no = answer("No, the winner won", columns=as_read(table, "score"))
    ask_about(table, table.kept & is_level[codes], _A_DRAW, [answer("Yes", means=means), no])


def ties_or_draws(table: Table) -> None:
    """A column headed "tie" that never gets beyond 1 may mark draws, and number no cup's ties."""
    sheet, is_open = table.sheet, table.layout.pair and table.options.is_open("draw")
    for at in (at for at in table.unused if is_open and sheet.words(at) == {"tie"}):
        flags = cells.switches(sheet.column(at))
        rows = table.kept & (flags == 1) & (table.results != 0.5) & ~(flags < 0).any()
        yes = answer("Yes", columns={"draw": sheet.key(at)})
        ask_about(table, rows, _A_DRAW, [yes, answer("No", columns={"draw": None})], at)


def flag_left_unused(table: Table) -> None:
    """A no under "confirmed", or a yes under "friendly", may keep a match out of the ratings."""
    sheet, is_open = table.sheet, table.options.is_open("rated")
    for at in (at for at in table.unused if is_open and flag_in(sheet.headers[at]) in _FLAGS):
        flags = cells.switches(sheet.column(at))
        rows = flags == 1 if marks_void(sheet.headers[at]) else (flags == 0) & (flags == 1).any()
        rows &= table.kept & ~(flags < 0).any()
        no = answer(
            "No", columns=columns_for(sheet, {"rated": [*table.layout.columns("rated"), at]})
        )
        yes = answer("Yes", columns=unchanged(table, "rated"))
        said = "It is" if marks_void(sheet.headers[at]) else "It is not"
        ask_about(table, rows, f"{said} marked as {sheet.title(at)}. {_COUNTS}", [no, yes], at)


def minus_one(table: Table) -> None:
    """Programs that run brackets write -1 for someone who was disqualified or never came."""
    if "score-a" not in table.layout.detected or "score_a" not in table.facts:
        return
    a, b = table.facts["score_a"], table.facts["score_b"]
    if "-1" in table.options.codes or pl.Series([a.min(), b.min()]).min() != -1:
        return
    rows = table.kept & ((a * b == 0) & (a + b == -1)).fill_null(False).to_numpy()
    answers = [answer("No, -1 is a forfeit", means={"-1": "skip"})]
    answers.append(answer("Yes, -1 is a score", columns=as_read(table, *OUTCOMES)))
    ask_about(table, rows, "Was that played?", answers)


def nil_nil(table: Table) -> None:
    """Programs write 0-0 until a fixture is played."""
    layout = table.layout
    if "score_a" not in table.facts or "draw" in layout or layout.winner_first:
        return
    if not (level := (table.results == 0.5) & table.kept).any():
        return
    rows = level & (table.facts["score_a"] == 0).fill_null(False).to_numpy()
    if "status" in layout and ((table.results == 0.5) & ~table.kept).any():
        # The file says which fixtures were not played.
        return
    for role, said in table.stated.items():
        if role != "result" or {"score", "score-a"} & layout.roles.keys():
            rows &= said != 0.5
    if not rows.any():
        return
    row = int(np.argmax(rows))
    role = "score" if "score" in layout else "result"
    code = "0-0" if layout.scores else table.sheet.cell(row, layout[role])
    is_a_run = len(table.matches) > 8 and rows[table.kept][-4:].all()
    # In chess it is a double forfeit.
    is_odd = is_a_run or "white" in table.sheet.words(layout.named[0])
    if code_of(code) in table.options.codes or ((level & ~rows).any() and not is_odd):
        return
    if table.options.literal and np.nanmax(table.facts["score_a", "score_b"]) < _HIGH_SCORE:
        # A program's figures are taken as they are, where such a score could be.
        table.verdicts.remark(rows, "0-0 counts as a draw", assumed=True)
        return
    ask_about(table, rows, _A_DRAW, _drawn_or_not(code, "No, it was not played"))


def _drawn_or_not(code: str, no: str) -> list[Answer]:
    return [answer("Yes", means={code: "draw"}), answer(no, means={code: "skip"})]


def blank_winner(table: Table) -> None:
    """Among played matches, where nothing else is drawn, a blank may be how a draw is written."""
    sheet, layout = table.sheet, table.layout
    if "winner" not in table.stated or layout.winner_first or "" in table.options.codes:
        return
    if table.kept.all() or not table.kept.any() or (table.results[table.kept] == 0.5).any():
        return
    if "score_a" in table.facts and not table.matches.facts["score_a"].has_nulls():
        # A draw would have a score, as every other match has.
        return
    played = np.flatnonzero(table.kept)
    rows = np.isnan(table.results) & np.all([side[0] >= 0 for side in table.sides], axis=0)
    # Fixtures that are still to come stand at one end.
    rows[: played[0]] = rows[played[-1] :] = False
    for at in layout.columns("winner", "result", "status"):
        said = as_text(sheet.column(at)).fill_null("").str.strip_chars().str.to_lowercase()
        rows &= ~said.is_in([*cells.CALLED_OFF, *table.options.codes, "bye"]).to_numpy()
    answers = _drawn_or_not("", "No, it doesn't count")
    ask_about(table, rows, "It has no winner. Was it a draw?", answers)


def kick_off_times(table: Table) -> None:
    """Among scores such as 2-1, 19:45 may be the time at which a match will start."""
    layout = table.layout
    for at in (layout[role] for role in ("score", "result") if role in layout and layout.pair):
        if table.sheet.column(at).dtype.is_numeric():
            continue
        codes, values = table.sheet.distinct(at)
        is_time = values.str.contains(_CLOCK)
        clock = is_time & ~values.str.strip_chars().is_in(list(table.options.codes))
        others = values.filter(~is_time).str
        has_dashes = others.contains(r"\d *[-–] *\d").any() and not others.contains(r"\d:\d").any()
        if has_dashes and clock.any() and (rows := clock.to_numpy()[codes] & table.kept).any():
            times = [text.strip() for text in values.filter(clock)]
            leads = {one: np.sign(int(one[:-3]) - int(one[-2:])) for one in times}
            scored = {one: ("draw", "win", "loss")[lead] for one, lead in leads.items()}
            unplayed = dict.fromkeys(times, "skip")
            answers = [answer("The time of a match that is still to come", means=unplayed)]
            answers.append(answer("A score", means=scored))
            ask_about(table, rows, "Is that a time or a score?", answers)


def several_variants(table: Table) -> None:
    sheet, layout = table.sheet, table.layout
    if "variant" not in layout.detected:
        return
    codes, values = sheet.distinct(layout["variant"])
    kinds = values.gather(np.unique(codes[table.kept])).to_list()
    others = [kind for kind in kinds if kind.lower() not in ("", "standard")]
    if len(kinds) < 2 or not others:
        return
    no = answer("No, only the standard game", means=dict.fromkeys(others, "skip"))
    yes = answer("Yes, rate them all together", columns={"variant": None})
    answers = [no, yes] if len(others) < len(kinds) else [yes]
    rows = (values == others[0]).to_numpy()[codes] & table.kept
    ask_about(table, rows, "Do such variants count?", answers, layout["variant"])


def nothing_is_rated(table: Table) -> None:
    sheet, layout = table.sheet, table.layout
    if len(table.matches) or "rated" not in layout.detected or not len(sheet):
        return
    if not (cells.switches(sheet.column(layout["rated"])) == 0).all():
        return
    question = "Every match is marked as casual or unrated. Are they to be rated all the same?"
    raise sheet.ask(
        question, answer("Yes", columns={"rated": None}), otherwise="There is nothing to rate."
    )


CHECKS = (
    marked_as_not_played,
    labelled_as_a_total,
    struck_out,
    doubtful_heading,
    marked_as_drawn,
    level_beside_a_winner,
    ties_or_draws,
    flag_left_unused,
    minus_one,
    nil_nil,
    blank_winner,
    kick_off_times,
    several_variants,
    nothing_is_rated,
)
