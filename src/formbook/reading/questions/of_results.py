"""Checks on what a sheet says of who won."""

import numpy as np

from formbook.matches import Array
from formbook.reading.ambiguous import answer
from formbook.reading.cells.results import results as results_in
from formbook.reading.columns.headers import role_of
from formbook.reading.columns.roles import OUTCOMES, SCORE_ROLES
from formbook.reading.columns.words import words_of
from formbook.reading.questions.codes import FIRST
from formbook.reading.questions.wording import (
    OWN_ROWS,
    as_read,
    ask_about,
    ask_who_won,
    columns_for,
)
from formbook.reading.rows.outcomes import CHESS, is_worded
from formbook.reading.rows.table import Table
from formbook.reading.vocabulary import phrases

_ASIDES, _REMATCHES = (set(phrases("headers", key)) for key in ("asides", "rematches"))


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
    if table.is_by_scores and "score-a" in layout.detected:
        said = {word for header in sheet.headers for word in words_of(header)}
        if {"goals", "behinds"} <= said and not {"points", "score"} & said:
            return "goals alone don't say who won, where there are behinds too."
    if table.is_by_scores and "score" in layout.detected and len(matches) > 7:
        # One cell may give the winner's score first, and another column the winner.
        coded = any(map(table.contents.has_codes, table.unused))
        if coded and (table.results[table.kept] > 0).all():
            return f"the first score under {sheet.title(layout['score'])} is never the lower."
    return None


def result_against_scores(table: Table) -> None:
    layout = table.layout
    role = next(iter(table.stated), "")
    has_one_score_each = "score_a" in table.facts and [*map(len, layout.scores)] == [1, 1]
    if role not in layout.detected or not has_one_score_each:
        return
    lead = np.sign((table.facts["score_a"] - table.facts["score_b"]).to_numpy())
    rows = (lead * (table.results - 0.5) < 0) & table.kept
    # Under "winner" and "loser", scores are often games or points in a match of sets.
    is_pair, count = layout.winner_first, len(table.matches)
    # A named winner may have won a shoot-out, but a 0 under "home win" may be a draw.
    level = (lead == 0) & (abs(table.results - 0.5) == 0.5) & table.kept
    may_hide_draws = (is_pair or role == "result") and not (table.results == 0.5).any()
    if level.any() and not rows.any() and may_hide_draws and "draw" not in layout:
        rows = level
    elif np.count_nonzero(rows) <= (1 + 0.25 * count if is_pair else 0.02 * count):
        table.verdicts.remark(rows, "The winner has the worse score, and still wins")
        return
    sides = dict(zip("ab", layout.sides, strict=True)) if is_pair else {}
    scores, stating = as_read(table, "score-a", "score-b"), layout.pair if is_pair else [role]
    by_scores = columns_for(table.sheet, sides) | scores | dict.fromkeys(stating)
    why = f"as {table.sheet.title(layout[role])} says"
    as_stated = (table.results, why, as_read(table, *stating) | scores)
    ask_who_won(table, rows, [as_stated, (0.5 + lead / 2, "as the scores say", by_scores)])


def whose_result(table: Table) -> None:
    """Where the away side or Black stands first, 1 may be its win or the other side's."""
    sheet, layout = table.sheet, table.layout
    is_turned = layout.pair[:1] == ("home",) and layout.sides[1] < layout.sides[0]
    role = next(iter(table.stated), "score" if "score" in layout and not layout.scores else "")
    if not is_turned or role not in ("result", "score") or {role, "home"} - layout.detected:
        return
    if table.options.owner and is_worded(sheet, layout[role]).any():
        return
    rows = table.kept & (table.results != 0.5)
    # Scores are read from the left, and a chess result is White's.
    is_scored = layout.away_first and sheet.kind(layout[role]) == "scores"
    is_plain = layout.scores or is_scored or CHESS.fullmatch(sheet.first(layout[role]))
    if is_plain or not rows.any() or not (results_in(sheet.column(layout[role]))[rows] >= 0).all():
        return
    home, away = layout.sides
    turned = {"home": home, "away": away} if layout.away_first else {"home": away, "away": home}
    now = (table.results, "", as_read(table, role))
    ask_who_won(table, rows, [now, (1 - table.results, "", columns_for(sheet, turned))])


def owners_result(table: Table) -> None:
    """Where one player is in every match, now first and now second, "won" may be said of them."""
    sheet, layout, matches = table.sheet, table.layout, table.matches
    if list(table.stated)[:1] != ["result"] or "result" not in layout.detected or layout.scores:
        return
    played = np.bincount(matches.players, minlength=1)
    if table.options.owner or not 1 < len(matches) <= played.max() or np.count_nonzero(played) < 4:
        return
    # Players are numbered in no fixed order, so of two partners the first to be seated is taken.
    owner = int(matches.players[played[matches.players].argmax()])
    second = np.any([seat == owner for seat in table.sides[not layout.away_first]], axis=0)
    rows = second & table.kept & (table.results != 0.5) & is_worded(sheet, layout["result"])
    if not rows.any() or layout.has_opponents(sheet.headers):
        return
    name = matches.names.shown[owner]
    answers = [answer(f"That of {name}, whose log this is", owner=name)]
    answers.append(answer(f"That of {FIRST}", columns=as_read(table, "result")))
    ask_about(table, rows, "Whose result is that?", answers)


def result_left_unused(table: Table) -> None:
    """Beside scores, a column such as "won the match" holds results that they don't bear out."""
    sheet, layout = table.sheet, table.layout
    is_open = table.options.is_open("result") and layout.detected.intersection(SCORE_ROLES)
    for at in table.unused if is_open and table.is_by_scores else ():
        words, is_between = sheet.words(at), min(layout.named) < at < max(layout.named)
        # As in "Ann, lost to, Bob", where the winner's score may stand first.
        is_a_verb = is_between and sheet.kind(at) == "name" and len(sheet.first(at)) > 2
        if not (is_a_verb or words & {"win", "won", "victory", "outcome"}) or words & _ASIDES:
            continue
        said = results_in(sheet.column(at))
        decided = table.kept & (table.results != 0.5) & np.isin(said, (0, 1))
        rows = decided & (said != table.results)
        if not (said[table.kept] < 0).any() and (is_a_verb or 2 * rows.sum() <= decided.sum()):
            ways = [(said, f"as {sheet.title(at)} says", columns_for(sheet, {"result": [at]}))]
            ways.append((table.results, "as the scores say", {"result": None}))
            ask_who_won(table, rows, ways, at)


def winner_left_unused(table: Table) -> None:
    """Beside scores, another column names one of the sides, and nearly always the same as they."""
    sheet, layout = table.sheet, table.layout
    is_open = table.options.is_open("winner") and layout.detected.intersection(SCORE_ROLES)
    for at in table.like_players if is_open and table.is_by_scores else ():
        if not (contents := table.contents).echoes(at, layout.named):
            continue
        said = _sampled_results(table, at)
        same = (said == table.results)[table.kept & (said >= 0) & (table.results != 0.5)]
        agreement, words = same.mean() if len(same) else 1, contents.words(at)
        is_headed = {"win", "won", "winner"} & words and not words & _ASIDES
        if not (is_headed or agreement > 0.9 or (agreement < 0.1 and "loser" not in words)):
            continue
        named = table.named_under(at)
        columns = columns_for(sheet, {"winner": [at]}) | as_read(table, *SCORE_ROLES)
        ways = [(named, f"as {sheet.title(at)} says", columns)]
        ways.append((table.results, "as the scores say", {"winner": None}))
        ask_who_won(table, table.kept & (named >= 0) & (named != table.results), ways, at)


def further_match(table: Table) -> None:
    """A column such as "rematch winner" may tell of another match between a row's sides."""
    sheet, layout = table.sheet, table.layout
    role = next(iter(table.stated), "score" if "score" in layout else "score-a")
    if not layout.pair or role not in layout.detected:
        return
    headed = [at for at in table.unused if sheet.words(at) & {"winner", *_REMATCHES}]
    for at in (at for at in headed if not sheet.words(at) & _ASIDES):
        said = _sampled_results(table, at)
        if not sheet.words(at) & _REMATCHES:
            # Several may be a match's games, and one that always agrees only repeats the winner.
            is_lone = len(headed) == 1 and table.stated and table.contents.echoes(at, layout.named)
            said[(said != 1 - table.results) | (not is_lone)] = np.nan
        elif sheet.kind(at) == "scores":
            said = results_in(sheet.column(at))
        question = f"{sheet.title(at)} may tell of a further match. Is it to be left out?"
        yes = answer("Yes, each row is one match", columns=as_read(table, *layout.pair, *OUTCOMES))
        ask_about(table, table.kept & (said >= 0), question, [yes], at, otherwise=OWN_ROWS)


def _sampled_results(table: Table, column: int) -> Array:
    """1 or 0 on the sampled rows where this column names one side, and NaN on the rest."""
    first, second = (table.contents.repeats(column, side) for side in table.layout.sides)
    said = np.full(len(table.sheet), np.nan)
    said[table.contents.indices] = np.where(first != second, first, np.nan)
    return said


CHECKS = (
    result_against_scores,
    owners_result,
    whose_result,
    further_match,
    winner_left_unused,
    result_left_unused,
)
