"""Checks on who won, and on whether a match counts."""

import re
from typing import Any

import numpy as np
import polars as pl

from formbook.matches import Array
from formbook.reading.ambiguous import Ambiguous, Answer, answer
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text
from formbook.reading.cells.results import results as results_in
from formbook.reading.columns.detection import marked_pairs
from formbook.reading.columns.headers import role_of
from formbook.reading.columns.words import squashed, words_of
from formbook.reading.options import code_of
from formbook.reading.questions.codes import FIRST
from formbook.reading.questions.wording import columns_for, sides_in
from formbook.reading.rows.outcomes import CHESS, is_worded, lead_under
from formbook.reading.rows.table import Table
from formbook.reading.rows.winners import results_from_winners
from formbook.reading.vocabulary import phrases

_GOLF = re.compile(r"hole\d+|(?:to)?par|gross(?:score)?|putts")
_CLOCK = r"^\s*[012]?\d:[0-5][05]\s*$"
_NOT_PLAYED = (
    r"(?i)^\W*(?:cancell?ed|abandoned|void)\W*$"
    r"|^.{0,40}\b(?:forfeit(?:ed)?|walk[ -]?over|w/o|no[ -]?show|awarded)\b.{0,40}$"
)
_NOT_PLAYED_WORDS = ["cancel", "abandon", "void", "forfeit", "walk", "w/o", "show", "awarded"]
_ASIDES = set(phrases("headers", "asides"))
_NOT_SCORES = set(phrases("headers", "not-scores"))
_HIGH_SCORE = 7
_MOST_ROWS_SEARCHED = 100_000
_SCORE_ROLES = ("score", "score-a", "score-b")

# The first side's results, the grounds for them in words, and the columns that give them.
Way = tuple[Array, str, dict[str, Any]]


def _asked(
    table: Table, rows: Array, question: str, answers: list[Answer], *more: int
) -> Ambiguous:
    """About the first of these rows."""
    layout = table.layout
    roles = ("winner", "loser", "result", "place", *_SCORE_ROLES)
    columns = [*layout.named, *(at for role in roles for at in layout.roles.get(role, [])), *more]
    return table.sheet.ask(
        f"{table.sheet.says(int(np.argmax(rows)), columns)} {question}", *answers
    )


def _who_won(table: Table, rows: Array, ways: list[Way], *more: int) -> Ambiguous:
    """About the first of these rows, on which the ways to read it disagree."""
    row, answers = int(np.argmax(rows)), []
    for results, why, columns in ways:
        side = sides_in(table.sheet, row, table.layout.sides[int(results[row] != 1)])
        said = "It was a draw" if results[row] == 0.5 else f"{side} won"
        answers.append(answer(f"{said}, {why}" if why else said, columns=columns))
    return _asked(table, rows, "Who won?", answers, *more)


def _as_read(table: Table, *roles: str) -> dict[str, object]:
    """The columns that have these roles now. Giving them settles that they do."""
    layout = table.layout
    return columns_for(table.sheet, {role: layout.roles[role] for role in roles if role in layout})


def _is_by_scores(table: Table) -> bool:
    return bool(table.layout.pair) and not table.stated and not table.layout.marks


def why_nobody_won(table: Table) -> str | None:
    if not len(table.matches):
        return None
    return _why_these_are_no_places(table) or _why_these_are_no_scores(table)


def _why_these_are_no_places(table: Table) -> str | None:
    sheet, layout, matches = table.sheet, table.layout, table.matches
    if "place" not in layout.detected or not (layout.sides or "place" in layout.doubtful):
        return None
    # A rank may be in the world. Among places, one is first.
    starts = matches.starts[:-1]
    if 2 * np.count_nonzero(np.minimum.reduceat(matches.places, starts) > 1) > len(matches):
        return f"{sheet.title(layout['place'])} holds ranks, which don't say who won."
    if table.seating and "score" in layout:
        # A position may be a seat. The winner has the highest score, or the lowest.
        scores = table.seating.of(sheet.numbers(layout["score"]))
        low, high = (
            end.reduceat(scores, starts).repeat(matches.sizes) for end in (np.fmin, np.fmax)
        )
        if 3 * ((matches.places == 1) & (low < scores) & (scores < high)).sum() > len(matches):
            return f"{sheet.title(layout['place'])} and the scores disagree on who won."
    return None


def _why_these_are_no_scores(table: Table) -> str | None:
    sheet, layout, matches = table.sheet, table.layout, table.matches
    if layout.lower_wins and matches.places.min() == matches.places.max():
        return f"{sheet.title(layout['score'])} doesn't say who won."
    if "score-a" in layout.detected and role_of(sheet.headers[layout["score-a"]]) == "side-result":
        figures = np.concatenate([sheet.numbers(side[0]) for side in layout.scores])
        if (figures[figures > 0] % 0.5).any():
            return f"{sheet.title(layout['score-a'])} holds odds or chances."
    if _is_by_scores(table) and "score-a" in layout.detected:
        said = {word for header in sheet.headers for word in words_of(header)}
        if {"goals", "behinds"} <= said and not {"points", "score"} & said:
            return "goals alone don't say who won, where there are behinds too."
    if _is_by_scores(table) and "score" in layout.detected and len(matches) > 7:
        # One cell may give the winner's score first, and another column the winner.
        coded = any(map(table.contents.has_codes, table.unused))
        if coded and (table.results[table.kept] > 0).all():
            return f"the first score under {sheet.title(layout['score'])} is never the lower."
    return None


def golf(table: Table) -> Ambiguous | None:
    sheet, layout = table.sheet, table.layout
    is_stated = {"place", "result", "winner"} & layout.roles.keys()
    if table.options.lower_wins or is_stated or "score" not in layout.detected:
        return None
    is_golf = any(_GOLF.fullmatch(squashed(header)) for header in sheet.headers)
    if not is_golf or "points" in sheet.words(layout["score"]):
        return None
    answers = [answer("The lowest", lower_wins=True)]
    answers.append(answer("The highest", columns=_as_read(table, "score")))
    return _asked(table, table.kept, "It looks like golf. Which score wins?", answers)


def result_against_scores(table: Table) -> Ambiguous | None:
    layout = table.layout
    role = next(iter(table.stated), "")
    if (
        role not in layout.detected
        or "score_a" not in table.facts
        or [*map(len, layout.scores)] != [1, 1]
    ):
        return None
    lead = np.sign((table.facts["score_a"] - table.facts["score_b"]).to_numpy())
    rows = (lead * (table.results - 0.5) < 0) & table.kept
    # Under "winner" and "loser", scores are often games or points in a match of sets.
    is_pair = layout.pair[0] == "winner"
    # A named winner may have won a shoot-out, but a 0 under "home win" may be a draw.
    level = (lead == 0) & (abs(table.results - 0.5) == 0.5) & table.kept
    may_hide_draws = (is_pair or role == "result") and not (table.results == 0.5).any()
    if level.any() and not rows.any() and may_hide_draws and "draw" not in layout:
        rows = level
    elif np.count_nonzero(rows) <= (
        1 + 0.25 * len(table.matches) if is_pair else 0.02 * len(table.matches)
    ):
        table.verdicts.remark(rows, "The winner has the worse score, and still wins")
        return None
    sides = dict(zip("ab", layout.sides, strict=True)) if is_pair else {}
    scores = _as_read(table, "score-a", "score-b")
    by_scores = (
        columns_for(table.sheet, sides) | scores | dict.fromkeys(layout.pair if is_pair else [role])
    )
    stated = _as_read(table, role, *(layout.pair if is_pair else ())) | scores
    as_stated = (table.results, f"as {table.sheet.title(layout[role])} says", stated)
    return _who_won(table, rows, [as_stated, (0.5 + lead / 2, "as the scores say", by_scores)])


def whose_result(table: Table) -> Ambiguous | None:
    """Where the away side or Black stands first, 1 may be its win or the other side's."""
    sheet, layout = table.sheet, table.layout
    is_turned = layout.pair[:1] == ("home",) and layout.sides[1] < layout.sides[0]
    role = next(iter(table.stated), "score" if "score" in layout and not layout.scores else "")
    if not is_turned or role not in ("result", "score") or {role, "home"} - layout.detected:
        return None
    if table.options.owner and is_worded(sheet, layout[role]).any():
        return None
    rows = table.kept & (table.results != 0.5)
    # Scores are read from the left, and a chess result is White's.
    is_scored = layout.away_first and sheet.kind(layout[role]) == "scores"
    is_plain = layout.scores or is_scored or CHESS.fullmatch(sheet.first(layout[role]))
    if is_plain or not rows.any() or not (results_in(sheet.column(layout[role]))[rows] >= 0).all():
        return None
    home, away = layout.sides
    turned = {"home": home, "away": away} if layout.away_first else {"home": away, "away": home}
    as_read = (table.results, "", _as_read(table, role))
    return _who_won(table, rows, [as_read, (1 - table.results, "", columns_for(sheet, turned))])


def owners_result(table: Table) -> Ambiguous | None:
    """Where one player is in every match, now first and now second, "won" may be said of them."""
    sheet, layout, matches = table.sheet, table.layout, table.matches
    if list(table.stated)[:1] != ["result"] or "result" not in layout.detected or layout.scores:
        return None
    played = np.bincount(matches.players, minlength=1)
    if table.options.owner or not 1 < len(matches) <= played.max() or np.count_nonzero(played) < 4:
        return None
    # Players are numbered in no fixed order, so of two partners the first to be seated is taken.
    owner = int(matches.players[played[matches.players].argmax()])
    second = np.any([seat == owner for seat in table.sides[not layout.away_first]], axis=0)
    rows = second & table.kept & (table.results != 0.5) & is_worded(sheet, layout["result"])
    if not rows.any() or layout.has_opponents(sheet.headers):
        return None
    name = matches.names.shown[owner]
    answers = [answer(f"That of {name}, whose log this is", owner=name)]
    answers.append(answer(f"That of {FIRST}", columns=_as_read(table, "result")))
    return _asked(table, rows, "Whose result is that?", answers)


def other_scores(table: Table) -> Ambiguous | None:
    """Points outrank goals in Australian football, and wins or games may be a season's so far."""
    sheet, layout = table.sheet, table.layout
    if not _is_by_scores(table) or "score-a" not in layout.detected:
        return None
    what = next(iter({"goals", "wins", "games"} & sheet.words(layout["score-a"])), None)
    points = [at for at in table.unused if "points" in sheet.words(at)]
    points = [at for at in points if role_of(sheet.headers[at]) == "side-score"]
    if not what or len(points) != 2:
        return None
    points = points[::-1] if layout["score-a"] > layout["score-b"] else points
    lead = lead_under(sheet, points)
    rows = table.kept & (abs(lead) == 1) & (0.5 + lead / 2 != table.results)
    # Now and then the winner of more games has fewer points.
    if rows.sum() <= (0 if what == "goals" else len(table.matches) / 4):
        return None
    by_points = columns_for(sheet, {"score-a": points[:1], "score-b": points[1:]})
    as_read = (table.results, f"by {what}", _as_read(table, *_SCORE_ROLES))
    return _who_won(table, rows, [as_read, (0.5 + lead / 2, "by points", by_points)], *points)


def result_left_unused(table: Table) -> Ambiguous | None:
    """Beside scores, a column such as "won the match" holds results that they don't bear out."""
    sheet, layout = table.sheet, table.layout
    is_open = table.options.is_open("result") and layout.detected.intersection(_SCORE_ROLES)
    for at in table.unused if is_open and _is_by_scores(table) else ():
        if not (words := sheet.words(at)) & {"win", "won", "victory", "outcome"} or words & _ASIDES:
            continue
        said = results_in(sheet.column(at))
        decided = table.kept & (table.results != 0.5) & np.isin(said, (0, 1))
        rows = decided & (said != table.results)
        if not (said[table.kept] < 0).any() and 0 < 2 * rows.sum() <= decided.sum():
            ways = [(said, f"as {sheet.title(at)} says", columns_for(sheet, {"result": [at]}))]
            ways.append((table.results, "as the scores say", {"result": None}))
            return _who_won(table, rows, ways, at)
    return None


def winner_left_unused(table: Table) -> Ambiguous | None:
    """Beside scores, another column names one of the sides, and nearly always the same as they."""
    sheet, layout = table.sheet, table.layout
    is_open = table.options.is_open("winner") and layout.detected.intersection(_SCORE_ROLES)
    for at in table.like_players if is_open and _is_by_scores(table) else ():
        if not (contents := table.contents).echoes(at, layout.named):
            continue
        first, second = (contents.repeats(at, side) for side in layout.sides)
        results = np.where(table.kept, table.results, 0.5)[contents.indices]
        same = (first == results)[(first != second) & (results != 0.5)]
        agreement, words = same.mean() if len(same) else 1, contents.words(at)
        is_headed = {"win", "won", "winner"} & words and not words & _ASIDES
        if not (is_headed or agreement > 0.9 or (agreement < 0.1 and "loser" not in words)):
            continue
        names = table.matches.names
        named = results_from_winners(sheet, layout, at, table.sides, names, numbered=False)
        if (rows := table.kept & (named >= 0) & (named != table.results)).any():
            columns = columns_for(sheet, {"winner": [at]}) | _as_read(table, *_SCORE_ROLES)
            ways = [(named, f"as {sheet.title(at)} says", columns)]
            ways.append((table.results, "as the scores say", {"winner": None}))
            return _who_won(table, rows, ways, at)
    return None


def decider(table: Table) -> Ambiguous | None:
    """Penalties may have been taken during play, and a decider may have an unknown header."""
    sheet, layout = table.sheet, table.layout
    if not _is_by_scores(table) or not table.options.is_open("tiebreak") or "margin" in layout:
        return None
    pairs = list(map(list, zip(*layout.scores, strict=True)))
    sets = pairs or [[at] for at in layout.roles["score"]]
    if "tiebreak" in layout:
        choices = [layout.roles["tiebreak"]] * (len(sets) == 1)
    elif layout.detected.intersection(_SCORE_ROLES) and (table.results == 0.5).any():
        free = [at for at in table.unused if not _NOT_SCORES & sheet.words(at)]
        choices = [[a, b] for a, b, _ in marked_pairs(sheet.headers, free)]
        choices += [[at] for at in free if sheet.kind(at) == "scores"]
    else:
        return None
    for columns in choices:
        level = np.nansum([lead_under(sheet, one).clip(-9, 9) for one in sets], axis=0) == 0
        lead = lead_under(sheet, columns)
        decided = table.kept & (abs(lead) == 1)
        # A decider is filled only where it is needed. A last set is in doubt either way.
        is_in_doubt = (decided & ~level).any() == ("tiebreak" in layout) or len(sets) > len(columns)
        if (rows := decided & level).any() and is_in_doubt:
            tiebreak = columns_for(sheet, {"tiebreak": columns})
            ways = [((lead > 0) * 1.0, f"as {sheet.title(columns[0])} says", tiebreak)]
            ways.append((np.full(len(sheet), 0.5), "", {"tiebreak": None}))
            return _who_won(table, rows, ways, *columns)
    return None


def marked_as_not_played(table: Table) -> Ambiguous | None:
    sheet = table.sheet
    if not table.layout.sides or not table.options.is_open("status"):
        return None
    columns = [*table.layout.roles.get("status", []), *table.unused]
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
        marked |= _only_at_nil_nil(table, text) if is_status else False
        if (rows := marked.fill_null(False).to_numpy() & table.kept[: len(text)]).any():
            means = dict.fromkeys(text.filter(rows).str.strip_chars(), "skip")
            answers = [
                answer("No", columns=columns_for(sheet, {"status": [at]}), means=means),
                answer("Yes", columns=_as_read(table, "status") or {"status": None}),
            ]
            return _asked(table, rows, "Does that count as a match?", answers, at)
    return None


def _only_at_nil_nil(table: Table, text: pl.Series) -> pl.Series:
    """Whatever its language, a status that no other score has may mean "still to be played"."""
    is_nil = ((table.facts["score_a"] == 0) & (table.facts["score_b"] == 0)).head(len(text))
    others = text.filter(~is_nil).drop_nulls().unique().to_list()
    is_draw = text.str.to_lowercase().is_in(list(cells.DRAW_WORDS))
    return is_nil & ~text.is_in(others) & ~is_draw & (0 < len(others) < 5)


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
    return _asked(table, rows, "Was that a draw?", _drawn_or_not(code, "No, it was not played"))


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
    return _asked(table, rows, "It has no winner. Was it a draw?", answers) if rows.any() else None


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
            return _asked(table, rows, "Is that a time or a score?", answers)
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
    return _asked(table, rows, "Do such variants count?", answers, layout["variant"])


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
    golf,
    result_against_scores,
    owners_result,
    whose_result,
    other_scores,
    winner_left_unused,
    result_left_unused,
    decider,
    marked_as_not_played,
    nil_nil,
    blank_winner,
    kick_off_times,
    several_variants,
    nothing_is_rated,
)
