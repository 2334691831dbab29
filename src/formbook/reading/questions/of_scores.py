"""Checks on which scores decide, and how."""

import re
from itertools import chain, pairwise
from typing import Any

import numpy as np
import polars as pl

from formbook.matches import Matches
from formbook.reading.ambiguous import answer
from formbook.reading.cells.results import sets_in
from formbook.reading.columns.detection import marked_pairs
from formbook.reading.columns.headers import NOT_SCORES, SCORE_WORDS, role_of
from formbook.reading.columns.roles import OUTCOMES, SCORE_ROLES
from formbook.reading.columns.words import squashed
from formbook.reading.questions.wording import (
    as_read,
    ask_about,
    ask_who_won,
    columns_for,
    in_words,
    sides_in,
)
from formbook.reading.rows.matches import read_again
from formbook.reading.rows.outcomes import CHESS, lead_under
from formbook.reading.rows.table import Table
from formbook.wording import listing

_GOLF = re.compile(r"hole\d+|(?:to)?par|(?:gross|nett?)(?:score)?|putts")
_TOTAL = r"(?i)total|aggregate|gesamt|summe|\b(?:nett?o?|agg)\b"
_WON = r"(?i)\b(?:won|wins?|lost|beat)\b"
_LEVEL_WITH_BRACKETS = re.compile(
    r"(\d+) *[-–:] *\1\b[ a-zA-Z.]*\((\d\d?) *[-–:] *(?!\2\))(\d\d?)\)"
)
_MOST_BAD_ROWS = 1000
_TALLIES = {*SCORE_WORDS, "won"}
_SETS = {"set", "sets", "game", "games", "g", "leg", "frame"}


def golf(table: Table) -> None:
    sheet, layout = table.sheet, table.layout
    is_stated = {"place", "result", "winner"} & layout.roles.keys()
    if table.options.lower_wins or is_stated or "score" not in layout.detected:
        return
    is_golf = any(_GOLF.fullmatch(squashed(header)) for header in sheet.headers)
    if not is_golf or "points" in sheet.words(layout["score"]):
        return
    answers = [answer("The lowest", lower_wins=True)]
    answers.append(answer("The highest", columns=as_read(table, "score")))
    ask_about(table, table.kept, "It looks like golf. Which score wins?", answers)


def other_scores(table: Table) -> None:
    """Points outrank goals in Australian football, and wins or games may be a season's so far."""
    sheet, layout = table.sheet, table.layout
    if not table.is_by_scores or "score-a" not in layout.detected:
        return
    what = next(iter({"goals", "wins", "games"} & sheet.words(layout["score-a"])), None)
    points = [at for at in table.unused if "points" in sheet.words(at)]
    points = [at for at in points if role_of(sheet.headers[at]) == "side-score"]
    if not what or len(points) != 2:
        return
    points = points[::-1] if layout["score-a"] > layout["score-b"] else points
    lead = lead_under(sheet, points)
    rows = table.kept & (abs(lead) == 1) & (0.5 + lead / 2 != table.results)
    # Now and then the winner of more games has fewer points.
    if rows.sum() <= (0 if what == "goals" else len(table.matches) / 4):
        return
    by_points = columns_for(sheet, {"score-a": points[:1], "score-b": points[1:]})
    now = (table.results, f"by {what}", as_read(table, *SCORE_ROLES))
    ask_who_won(table, rows, [now, (0.5 + lead / 2, "by points", by_points)], *points)


def total_left_unused(table: Table) -> None:
    """A total or a net score may decide, and not the games or the gross score beside it."""
    sheet, layout = table.sheet, table.layout
    roles = layout.detected.intersection(SCORE_ROLES)
    if not _do_detected_scores_decide(table):
        return
    if {"set", "sets"} & sheet.words(layout[min(roles)]) or _has_several_scores_each(table):
        return
    totals = [at for at in table.unused if _is_total(sheet.headers[at])]
    pairs = marked_pairs(sheet.headers, totals) if layout.pair else []
    choices = [{"score-a": [a], "score-b": [b]} for a, b, _ in pairs]
    choices += [{"score": [at]} for at in totals if not layout.sides or sheet.kind(at) == "scores"]
    for choice in choices:
        columns = dict.fromkeys(sorted(roles)) | columns_for(sheet, choice)
        other = read_again(table, columns)
        if other and (index := _first_difference(table.matches, other.matches)) is not None:
            used = [*chain(*choice.values())]
            by_total = f"{in_words(other.matches, index)}, by {listing([*map(sheet.title, used)])}"
            as_now = f"{in_words(table.matches, index)}, by the other scores"
            raise sheet.ask(
                f"{sheet.says(table.row_of(index), [*layout.used, *used])} Who won?",
                answer(by_total, columns=columns),
                answer(as_now, columns=as_read(table, *SCORE_ROLES)),
            )


def several_scores_each(table: Table) -> None:
    """With a row for each player, one column of scores decides."""
    sheet, layout = table.sheet, table.layout
    if not _has_several_scores_each(table) or not _do_detected_scores_decide(table):
        return
    scores = layout.roles["score"]
    periods = columns_for(sheet, {"periods": scores}) | as_read(table, "player", "match", "team")
    answers = [answer("All of them, added up", columns=periods)]
    totals = [
        at for at in table.unused if _is_total(sheet.headers[at]) or sheet.words(at) & _TALLIES
    ]
    answers += [answer(sheet.title(at), columns={"score": sheet.key(at)}) for at in totals + scores]
    ask_about(table, table.kept, "Which score decides?", answers, *totals)


def _do_detected_scores_decide(table: Table) -> bool:
    layout = table.layout
    is_stated = table.stated or layout.marks or {"place", "result", "winner"} & layout.roles.keys()
    return not is_stated and not layout.detected.isdisjoint(SCORE_ROLES)


def _has_several_scores_each(table: Table) -> bool:
    return bool(table.seating) and len(table.layout.columns("score")) > 1


def _is_total(header: str) -> bool:
    rest, is_said = re.subn(_TOTAL, " ", header.replace("_", " "))
    return bool(is_said and {role_of(rest), role_of(f"{rest} score")} & {"score", "side-score"})


def _first_difference(ours: Matches, theirs: Matches) -> int | None:
    """The first match in which the same players finish in another order."""
    if not len(ours) or not np.array_equal(ours.starts, theirs.starts):
        return None
    match = np.repeat(np.arange(len(ours)), ours.sizes)
    order = np.lexsort((ours.places, match))
    steps = [np.sign(np.diff(one.places[order].clip(-1e300, 1e300))) for one in (ours, theirs)]
    differing = match[1:][(steps[0] != steps[1]) & (match[1:] == match[:-1])]
    return int(differing[0]) if len(differing) else None


def sets_or_periods(table: Table) -> None:
    """Several scores for each side may add up, as those of halves or of partners do."""
    sheet, layout = table.sheet, table.layout
    if not table.is_by_scores or "score-a" not in layout.detected or len(layout.scores[0]) < 2:
        return
    if _SETS & sheet.words(layout["score-a"]) or "score_a" not in table.facts:
        return
    periods = columns_for(sheet, {"periods": [*chain(*zip(*layout.scores, strict=True))]})
    _added_up_or_as_sets(table, periods, as_read(table, *SCORE_ROLES))


def periods_in_a_cell(table: Table) -> None:
    """A match of sets ends with the winner taking one. Periods go on whoever leads."""
    sheet, layout = table.sheet, table.layout
    role = next(iter(table.stated), "score")
    if role not in layout.detected & {"score", "result"} or "score_a" not in table.facts:
        return
    at = layout[role]
    if layout.scores or sheet.kind(at) != "scores" or _SETS & sheet.words(at):
        return
    codes, values = sheet.distinct(at)
    leads = [np.sign([a - b for a, b in sets_in(text)]) for text in values]
    goes_on = np.array([len(one) > 1 and one[-1] * one.sum() <= 0 for one in leads], bool)
    # A tie-break may have decided between level sets.
    is_broken = np.array([not one.sum() for one in leads], bool)[codes] & (table.results != 0.5)
    if not (goes_on[codes] & ~is_broken & table.kept).any():
        return
    periods = {role: None} | columns_for(sheet, {"periods": [at]})
    _added_up_or_as_sets(table, periods, as_read(table, role))


def _added_up_or_as_sets(table: Table, added_up: dict[str, Any], as_sets: dict[str, Any]) -> None:
    """Asks where the totals give another winner. Each reading comes with its columns."""
    totals = (0.5 + (table.facts["score_a"] - table.facts["score_b"]).sign() / 2).to_numpy()
    rows = table.kept & (abs(totals - table.results) > 0)
    now = (table.results, "as each pair of scores is a set", as_sets)
    ask_who_won(table, rows, [(totals, "as the scores add up", added_up), now])


def decider(table: Table) -> None:
    """Penalties may have been taken during play, and a decider may have an unknown header."""
    sheet, layout = table.sheet, table.layout
    if not table.is_by_scores or not table.options.is_open("tiebreak") or "margin" in layout:
        return
    pairs = list(map(list, zip(*layout.scores, strict=True)))
    sets = pairs or [[at] for at in layout.roles["score"]]
    if "tiebreak" in layout:
        choices = [layout.roles["tiebreak"]] * (len(sets) == 1)
    elif layout.detected.intersection(SCORE_ROLES) and (table.results == 0.5).any():
        free = [at for at in table.unused if not NOT_SCORES & sheet.words(at)]
        choices = [[a, b] for a, b, _ in marked_pairs(sheet.headers, free)]
        choices += [[at] for at in free if sheet.kind(at) == "scores"]
    else:
        return
    for columns in choices:
        level = np.nansum([lead_under(sheet, one).clip(-9, 9) for one in sets], axis=0) == 0
        lead = lead_under(sheet, columns)
        decided = table.kept & (abs(lead) == 1)
        # A decider is filled only where it is needed. A last set is in doubt either way.
        is_in_doubt = (decided & ~level).any() == ("tiebreak" in layout) or len(sets) > len(columns)
        if is_in_doubt:
            tiebreak = columns_for(sheet, {"tiebreak": columns})
            ways = [((lead > 0) * 1.0, f"as {sheet.title(columns[0])} says", tiebreak)]
            ways.append((np.full(len(sheet), 0.5), "", {"tiebreak": None}))
            ask_who_won(table, decided & level, ways, *columns)


def shoot_outs(table: Table) -> None:
    """In "2-2 (4-3)" the brackets may hold a shoot-out, or the aggregate of two legs."""
    sheet, layout = table.sheet, table.layout
    for rows, _, role in table.verdicts.bad if layout.pair else ():
        if role not in ("score", "result") or len(layout.roles.get(role, [])) != 1:
            continue
        texts = {sheet.cell(row, layout[role]): row for row in rows[:_MOST_BAD_ROWS][::-1]}
        found = [one for one in map(_LEVEL_WITH_BRACKETS.fullmatch, texts) if one]
        won = {one[0]: (int(one[2]) > int(one[3])) != layout.away_first for one in found}
        if won:
            text = min(won, key=texts.__getitem__)
            winner = sides_in(sheet, texts[text], layout.sides[not won[text]])
            means = {one: "win" if won[one] else "loss" for one in won}
            raise sheet.ask(
                f"{sheet.says(texts[text], layout.used)} Who won?",
                answer(f"{winner} won, as the brackets hold a shoot-out", means=means),
                answer("It was a draw", means=dict.fromkeys(won, "draw")),
            )


def decided_in_a_note(table: Table) -> None:
    """Beside a level score, a note may say who won the shoot-out."""
    sheet, layout = table.sheet, table.layout
    if not table.is_by_scores or "tiebreak" in layout or not table.options.is_open("tiebreak"):
        return
    if not (level := table.kept & (table.results == 0.5)).any():
        return
    for at in (*layout.columns("status"), *table.like_players):
        said = sheet.column(at)
        if said.dtype != pl.String or not said.filter(level).str.contains(_WON).any():
            continue
        named, tiebreak = table.named_under(at), columns_for(sheet, {"tiebreak": [at]})
        ways = [(named, f"as {sheet.title(at)} says", tiebreak)]
        ways.append((table.results, "", {"tiebreak": None}))
        ask_who_won(table, level & np.isin(named, (0, 1)), ways, at)


def winner_without_a_score(table: Table) -> None:
    """A formula that picks the winner from the scores gives one answer wherever they are blank."""
    sheet, layout, role = table.sheet, table.layout, next(iter(table.stated), "")
    if role not in layout.detected or not sheet.from_file or layout.winner_first:
        return
    figures = [at for at in table.unused if sheet.column(at).has_nulls()]
    figures = [at for at in figures if sheet.kind(at) == "number"]
    scores = layout.columns(*SCORE_ROLES)
    for columns in [scores] if scores else map(list, pairwise(figures)):
        if len(columns) > 2 or not sheet.column(columns[0]).has_nulls():
            continue
        lead = lead_under(sheet, columns)
        rows, scored = table.kept & np.isnan(lead), table.kept & ~np.isnan(lead)
        follows = scored.any() and (0.5 + lead / 2 == table.results)[scored].all()
        if follows and len(np.unique(table.results[rows])) == 1:
            roles = ("score-a", "score-b") if len(columns) == 2 else ("score",)
            given = columns_for(sheet, {one: [at] for one, at in zip(roles, columns, strict=True)})
            no = answer("No, only rows with a score count", columns=given | {role: None})
            yes = answer("Yes", columns=as_read(table, role, *SCORE_ROLES))
            ask_about(table, rows, "It has no score. Was that played?", [no, yes])


def team_total(table: Table) -> None:
    """Below games of chess, a score such as 2½-1½ may be that of their teams."""
    sheet, layout = table.sheet, table.layout
    if not layout.pair or "score_a" not in table.facts or layout.scores:
        return
    at = layout.columns("score", "result")[0]
    if not CHESS.fullmatch(sheet.first(at)):
        return
    codes, values = sheet.distinct(at)
    if "white" not in sheet.words(layout.named[0]) and not values.str.contains("½").any():
        return
    rows = (
        table.kept
        & (table.facts["score_a"] + table.facts["score_b"] > 2).fill_null(False).to_numpy()
    )
    if 3 * rows.sum() <= table.kept.sum() and layout.detected & {"score", "result"}:
        means = dict.fromkeys(values.gather(np.unique(codes[rows])).str.strip_chars(), "skip")
        answers = [answer("Yes, so it doesn't count", means=means)]
        answers.append(answer("No, it is a match", columns=as_read(table, *OUTCOMES)))
        ask_about(table, rows, "Is that the total of other games?", answers)


CHECKS = (
    golf,
    other_scores,
    total_left_unused,
    several_scores_each,
    sets_or_periods,
    periods_in_a_cell,
    decider,
    decided_in_a_note,
    winner_without_a_score,
    team_total,
)
