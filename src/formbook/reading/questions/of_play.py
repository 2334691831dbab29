"""Checks on whether a match was played, and counts."""

import numpy as np
import polars as pl

from formbook.reading.ambiguous import Ambiguous, Answer, answer
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.roles import OUTCOMES, SCORE_ROLES
from formbook.reading.options import code_of
from formbook.reading.questions.wording import as_read, asked_about, columns_for
from formbook.reading.rows.table import Table
from formbook.reading.vocabulary import phrases

_CLOCK = r"^\s*[012]?\d:[0-5][05]\s*$"
_NOT_PLAYED = (
    r"(?i)^\W*(?:cancell?ed|abandoned|void|no contest|no result)\W*$"
    r"|^.{0,40}\b(?:forfeit(?:ed)?|walk[ -]?over|w/o|no[ -]?show|awarded|disqualified)\b.{0,40}$"
)
_NOT_PLAYED_WORDS = ["cancel", "abandon", "void", "forfeit", "walk", "w/o", "show", "awarded"]
_NOT_PLAYED_WORDS += ["no contest", "no result", "disqualified"]
# As in "Draw" and "split draw", but not "main draw".
_DRAWN = r"(?i)^\W*(?:(?:split|majority|technical|unanimous|match|game) )?(?:drawn?|tied?)\W*$"
_FLAGS = [{word} for word in phrases("headers", "flags")]
_HIGH_SCORE = 7
_MOST_ROWS_SEARCHED = 100_000


def marked_as_not_played(table: Table) -> Ambiguous | None:
    sheet = table.sheet
    if not table.layout.sides or not table.options.is_open("status"):
        return None
    columns = [*table.layout.roles.get("status", []), *table.unused]
    if not table.options.literal and sheet.is_table:
        # It may stand after a name, or in place of one.
        names = table.matches.names.shown
        columns += table.layout.named * names.str.contains(_NOT_PLAYED).any()
    for at in (at for at in columns if not sheet.column(at).dtype.is_numeric()):
        text = as_text(sheet.column(at).head(_MOST_ROWS_SEARCHED))
        is_status = "score_a" in table.facts and sheet.words(at) & {"status", "state"}
        # Plain words are far quicker to find than the pattern.
        if not (
            is_status or text.str.contains_any(_NOT_PLAYED_WORDS, ascii_case_insensitive=True).any()
        ):
            continue
        # A game that was lost on time was played.
        marked = text.str.contains(_NOT_PLAYED) & ~text.str.contains("(?i)time forf")
        if not table.is_by_scores:
            # Whoever is named as the winner has won, however it came about.
            marked &= ~text.str.contains("(?i)disqualified")
        marked |= _only_at_nil_nil(table, text) if is_status else False
        if (rows := marked.fill_null(False).to_numpy() & table.kept[: len(text)]).any():
            means = dict.fromkeys(text.filter(rows).str.strip_chars(), "skip")
            answers = [
                answer("No", columns=columns_for(sheet, {"status": [at]}), means=means),
                answer("Yes", columns=as_read(table, "status") or {"status": None}),
            ]
            return asked_about(table, rows, "Does that count as a match?", answers, at)
    return None


def _only_at_nil_nil(table: Table, text: pl.Series) -> pl.Series:
    """Whatever its language, a status that no other score has may mean "still to be played"."""
    is_nil = ((table.facts["score_a"] == 0) & (table.facts["score_b"] == 0)).head(len(text))
    others = text.filter(~is_nil).drop_nulls().unique().to_list()
    is_draw = text.str.to_lowercase().is_in(list(cells.DRAW_WORDS))
    return is_nil & ~text.is_in(others) & ~is_draw & (0 < len(others) < 5)


def marked_as_drawn(table: Table) -> Ambiguous | None:
    """Under "winner" and "loser", a column such as "method" may say that neither won."""
    sheet, layout = table.sheet, table.layout
    if layout.pair[:1] != ("winner",) or "result" in layout or not table.options.is_open("result"):
        return None
    columns = [*layout.roles.get("status", []), *table.unused]
    for at in (at for at in columns if sheet.column(at).dtype == pl.String):
        text = sheet.column(at).head(_MOST_ROWS_SEARCHED)
        decided = (table.kept & (table.results == 1))[: len(text)]
        if (rows := text.str.contains(_DRAWN).fill_null(False).to_numpy() & decided).any():
            means = dict.fromkeys(text.filter(rows).str.strip_chars(), "draw")
            roles = columns_for(sheet, {"result": [at]}) | as_read(table, *SCORE_ROLES)
            answers = [answer("Yes", columns=roles, means=means)]
            answers.append(answer("No, the winner won", columns={"result": None}))
            return asked_about(table, rows, "Was that a draw?", answers, at)
    return None


def ties_or_draws(table: Table) -> Ambiguous | None:
    """A column headed "tie" that never gets beyond 1 may mark draws, and number no cup's ties."""
    sheet, is_open = table.sheet, table.layout.pair and table.options.is_open("draw")
    for at in (at for at in table.unused if is_open and sheet.words(at) == {"tie"}):
        flags = cells.switches(sheet.column(at))
        rows = table.kept & (flags == 1) & (table.results != 0.5)
        if rows.any() and not (flags < 0).any():
            answers = [answer("Yes", columns={"draw": sheet.key(at)})]
            answers.append(answer("No", columns={"draw": None}))
            return asked_about(table, rows, "Was that a draw?", answers, at)
    return None


def flag_left_unused(table: Table) -> Ambiguous | None:
    """A no under "confirmed" or "ranked" may keep a match out of the ratings."""
    sheet, layout = table.sheet, table.layout
    if not table.options.is_open("rated"):
        return None
    for at in (at for at in table.unused if sheet.words(at) - {"is"} in _FLAGS):
        flags = cells.switches(sheet.column(at))
        if (
            (rows := table.kept & (flags == 0)).any()
            and (flags == 1).any()
            and not (flags < 0).any()
        ):
            rated = columns_for(sheet, {"rated": [*layout.roles.get("rated", []), at]})
            answers = [answer("No", columns=rated)]
            answers.append(answer("Yes", columns=as_read(table, "rated") or {"rated": None}))
            return asked_about(table, rows, "Does that count as a match?", answers, at)
    return None


def minus_one(table: Table) -> Ambiguous | None:
    """Programs that run brackets write -1 for someone who was disqualified or never came."""
    if "score-a" not in table.layout.detected or "score_a" not in table.facts:
        return None
    a, b = table.facts["score_a"], table.facts["score_b"]
    if "-1" in table.options.codes or pl.Series([a.min(), b.min()]).min() != -1:
        return None
    rows = table.kept & ((a * b == 0) & (a + b == -1)).fill_null(False).to_numpy()
    answers = [answer("No, -1 is a forfeit", means={"-1": "skip"})]
    answers.append(answer("Yes, -1 is a score", columns=as_read(table, *OUTCOMES)))
    return asked_about(table, rows, "Was that played?", answers) if rows.any() else None


def nil_nil(table: Table) -> Ambiguous | None:
    """Programs write 0-0 until a fixture is played."""
    layout = table.layout
    if "score_a" not in table.facts or "draw" in layout or layout.pair[0] == "winner":
        return None
    level = (table.results == 0.5) & table.kept
    if not level.any():
        return None
    rows = level & (table.facts["score_a"] == 0).fill_null(False).to_numpy()
    if "status" in layout and ((table.results == 0.5) & ~table.kept).any():
        # The file says which fixtures were not played.
        return None
    for role, said in table.stated.items():
        if role != "result" or {"score", "score-a"} & layout.roles.keys():
            rows &= said != 0.5
    if not rows.any():
        return None
    row = int(np.argmax(rows))
    role = "score" if "score" in layout else "result"
    code = "0-0" if layout.scores else table.sheet.cell(row, layout[role])
    is_a_run = len(table.matches) > 8 and rows[table.kept][-4:].all()
    # In chess it is a double forfeit.
    is_odd = is_a_run or "white" in table.sheet.words(layout.named[0])
    if code_of(code) in table.options.codes or ((level & ~rows).any() and not is_odd):
        return None
    if table.options.literal and np.nanmax(table.facts["score_a", "score_b"]) < _HIGH_SCORE:
        # A program's figures are taken as they are, where such a score could be.
        table.verdicts.remark(rows, "0-0 counts as a draw", assumed=True)
        return None
    return asked_about(
        table, rows, "Was that a draw?", _drawn_or_not(code, "No, it was not played")
    )


def _drawn_or_not(code: str, no: str) -> list[Answer]:
    return [answer("Yes", means={code: "draw"}), answer(no, means={code: "skip"})]


def blank_winner(table: Table) -> Ambiguous | None:
    """Among played matches, where nothing else is drawn, a blank may be how a draw is written."""
    sheet, layout = table.sheet, table.layout
    if "winner" not in table.stated or layout.pair[0] == "winner" or "" in table.options.codes:
        return None
    if table.kept.all() or not table.kept.any() or (table.results[table.kept] == 0.5).any():
        return None
    if "score_a" in table.facts and not table.matches.facts["score_a"].has_nulls():
        # A draw would have a score, as every other match has.
        return None
    played = np.flatnonzero(table.kept)
    rows = np.isnan(table.results) & np.all([side[0] >= 0 for side in table.sides], axis=0)
    # Fixtures that are still to come stand at one end.
    rows[: played[0]] = rows[played[-1] :] = False
    for at in (layout[role] for role in ("winner", "result", "status") if role in layout):
        said = as_text(sheet.column(at)).fill_null("").str.strip_chars().str.to_lowercase()
        rows &= ~said.is_in([*cells.CALLED_OFF, *table.options.codes, "bye"]).to_numpy()
    answers = _drawn_or_not("", "No, it doesn't count")
    return (
        asked_about(table, rows, "It has no winner. Was it a draw?", answers)
        if rows.any()
        else None
    )


def kick_off_times(table: Table) -> Ambiguous | None:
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
            return asked_about(table, rows, "Is that a time or a score?", answers)
    return None


def several_variants(table: Table) -> Ambiguous | None:
    sheet, layout = table.sheet, table.layout
    if "variant" not in layout.detected:
        return None
    codes, values = sheet.distinct(layout["variant"])
    kinds = values.gather(np.unique(codes[table.kept])).to_list()
    others = [kind for kind in kinds if kind.lower() not in ("", "standard")]
    if len(kinds) < 2 or not others:
        return None
    answers = [answer("No, only the standard game", means=dict.fromkeys(others, "skip"))] * (
        len(others) < len(kinds)
    )
    answers.append(answer("Yes, rate them all together", columns={"variant": None}))
    rows = (values == others[0]).to_numpy()[codes] & table.kept
    return asked_about(table, rows, "Do such variants count?", answers, layout["variant"])


def nothing_is_rated(table: Table) -> Ambiguous | None:
    sheet, layout = table.sheet, table.layout
    if len(table.matches) or "rated" not in layout.detected or not len(sheet):
        return None
    if not (cells.switches(sheet.column(layout["rated"])) == 0).all():
        return None
    question = "Every match is marked as casual or unrated. Are they to be rated all the same?"
    return sheet.ask(
        question, answer("Yes", columns={"rated": None}), otherwise="There is nothing to rate."
    )


CHECKS = (
    marked_as_not_played,
    marked_as_drawn,
    ties_or_draws,
    flag_left_unused,
    minus_one,
    nil_nil,
    blank_winner,
    kick_off_times,
    several_variants,
    nothing_is_rated,
)
