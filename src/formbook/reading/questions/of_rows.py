"""Checks on which rows make a match, and on their order."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from formbook.errors import InputError
from formbook.reading.ambiguous import Ambiguous, answer, either
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.headers import role_of
from formbook.reading.columns.roles import OUTCOMES, SCORE_ROLES, checked_roles
from formbook.reading.columns.side_by_side import runs_of_matches
from formbook.reading.columns.words import words_of
from formbook.reading.options import Options
from formbook.reading.questions.wording import as_read, columns_for
from formbook.reading.rows.matches import is_newest_first, read_table, steps_in_time
from formbook.reading.rows.repeats import keys_of, mirror_images
from formbook.reading.rows.table import Table
from formbook.reading.sheet import Sheet

_KEY = re.compile("(?:match|game|fixture|bout|series)?(?:id|key)|(?:match|game)number|match")
_COUNTS = re.compile("count|times|frequency|freq")
_MOST_ROWS_COMPARED, _MOST_MATCHES_COMPARED, _MOST_KEYS_TRIED = 50_000, 20, 12
_ONE_PART = ({"set"}, {"leg"}, {"frame"}, {"map"})


def several_in_a_row(sheet: Sheet, options: Options) -> Ambiguous | None:
    """This comes before any layout, since it changes the columns."""
    if options.side_by_side is not None or not len(sheet) or not (runs := runs_of_matches(sheet)):
        return None
    # Whoever names the sides or the outcome has said where the one match is.
    if any(map(checked_roles(options.columns or {}).get, (*OUTCOMES, "a", "home", "players"))):
        return None
    row = sheet.column(runs[1].start).is_not_null().arg_max() or 0
    return sheet.ask(
        f"{sheet.says(row, range(runs[1].stop))} Is that one match, or several?",
        *either("side_by_side", "Several matches, side by side", "One match"),
    )


def key_too_wide(table: Table) -> Ambiguous | None:
    """With a row for each player, many are in their match twice. Another column may part them."""
    sheet, layout = table.sheet, table.layout
    faults = [fault for fault in table.verdicts.bad if fault.role == "match"]
    if not table.seating or not faults or table.options.blocks:
        return None
    if table.options.skip_bad and table.kept.mean() > 0.75:
        return None
    answers, contents = [], table.contents
    runs = {at: len(contents.runs(at)) for at in table.unused}
    keys = sorted((at for at in runs if 1 < runs[at] <= contents.rows / 2), key=runs.__getitem__)
    choices = [
        (f"{sheet.title(at)} does", {"match": [*layout.roles.get("match", []), at]}) for at in keys
    ][:_MOST_KEYS_TRIED]
    if role_of(sheet.headers[layout["player"]]) == "team":
        team = {"team": layout.roles["player"]}
        choices += [
            (f"Nothing: a row is a team's player, under {sheet.title(at)}", team | {"player": [at]})
            for at in table.like_players[:_MOST_KEYS_TRIED]
        ]
    given = checked_roles(table.options.columns or {})
    for text, roles in choices:
        columns = columns_for(sheet, roles)
        with suppress(InputError):
            trial = read_table(sheet, replace(table.options, columns=given | columns))
            if all(one.role != "match" for one in trial.verdicts.bad) and trial.kept.mean() > 0.8:
                answers.append(answer(text, columns=columns))
    answers.append(answer("A new match begins when a player comes again", blocks=True))
    question = f"{table.verdicts.cause_of(faults)} What tells one match from another?"
    if table.kept.mean() > 0.75:
        answers.append(answer("Nothing: skip the matches that have a player twice", skip_bad=True))
    return sheet.ask(question, *answers)


def groups_within_matches(table: Table) -> Ambiguous | None:
    """With a row for each player, an unused column gathers a match's rows into runs."""
    sheet, layout, seating = table.sheet, table.layout, table.seating
    if not seating or "team" in layout or not table.options.is_open("team") or table.options.groups:
        return None
    starts = seating.starts[: _MOST_MATCHES_COMPARED + 1]
    if len(starts) < 2 or np.median(np.diff(starts)) < 4 or starts[-1] > _MOST_ROWS_COMPARED:
        return None
    rows = seating.of(np.arange(len(sheet)))[: starts[-1]]
    match = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    # A driver's team has been left aside on purpose.
    for at in (at for at in table.unused if role_of(sheet.headers[at]) != "team"):
        text = as_text(sheet.column(at).gather(rows))
        runs = pl.DataFrame({"match": match, "text": text}).select(pl.struct(pl.all()).rle())
        run = runs.unnest("match").unnest("value")
        is_group = (pl.col("len") > 1) & pl.col("text").is_unique() & pl.col("text").is_not_null()
        parted = run.group_by("match").agg(parted=is_group.all() & (pl.len() > 1))["parted"]
        if parted.sum() > 0.8 * len(parted):
            key = [*layout.roles.get("match", []), at]
            return sheet.ask(
                f"{sheet.says(int(rows[0]), [*layout.used, at])} Some rows of that match have the "
                f"same under {sheet.title(at)}. What are those?",
                answer("A match of their own", columns=columns_for(sheet, {"match": key})),
                answer("A team", columns=columns_for(sheet, {"team": [at]})),
                answer("Neither: all played one another", columns={"team": None}),
            )
    return None


def key_repeats(table: Table) -> Ambiguous | None:
    """Between two sides, rows may be a match's sets, or its players, and not matches."""
    sheet, layout = table.sheet, table.layout
    if not layout.pair or not table.unused or not table.options.is_open("match"):
        return None
    rows = np.flatnonzero(table.kept[:_MOST_ROWS_COMPARED])
    a, b = (side[0][rows] for side in table.sides)
    for key in (at for at in table.unused if _KEY.fullmatch("".join(words_of(sheet.headers[at])))):
        keys = keys_of([key], table.facts, table.verdicts)[rows]
        seats = pl.DataFrame({"key": np.tile(keys, 2), "player": np.append(a, b)})
        again = (
            seats.is_duplicated().to_numpy().reshape(2, -1)
            & sheet.column(key).is_not_null().to_numpy()[rows]
        )
        follows = np.append(False, keys[1:] == keys[:-1]) & again.any(axis=0)
        # Numbers may begin again each season, where an id stands for one match only.
        if 5 * follows.sum() >= len(rows) > 0:
            return _one_match_or_more(table, int(rows[np.argmax(follows)]), [key])
        if "id" in sheet.words(key) and (twice := again.all(axis=0)).any():
            return _one_match_or_more(table, int(rows[np.flatnonzero(twice)[-1]]), [key])
    for at in (at for at in table.unused if sheet.words(at) - {"number"} in _ONE_PART):
        follows = np.append(False, (a[1:] == a[:-1]) & (b[1:] == b[:-1]))
        # Otherwise two sides met twice on one day, and nothing tells those matches apart.
        is_once = len(set(keys_of([*layout.named, at], table.facts, table.verdicts)[rows]))
        if 3 * follows.sum() > len(rows) == is_once:
            return _one_match_or_more(table, int(rows[np.argmax(follows)]), layout.named, "sides")
    if "date" in table.facts and "score_a" in table.facts and len(table.matches.names) > 2:
        same = (
            keys_of(sorted(layout.used), table.facts, table.verdicts)[rows]
            if (a[1:] == a[:-1]).mean() > 0.3
            else rows
        )
        follows = np.append(False, same[1:] == same[:-1])
        if 3 * follows.sum() > len(rows) > 3:
            row, what = int(rows[np.argmax(follows)]), "sides, date and score"
            return _one_match_or_more(table, row, layout.named, what)
    return None


def running_score(table: Table) -> Ambiguous | None:
    """A log of goals or points has a row for each, with the score so far."""
    sheet, layout = table.sheet, table.layout
    if "score-a" not in layout.detected or "score_a" not in table.facts or table.stated:
        return None
    rows = np.flatnonzero(table.kept[:_MOST_ROWS_COMPARED])
    follows = np.all([np.diff(side[0][rows]) == 0 for side in table.sides], axis=0)
    gains = np.diff(table.facts["score_a", "score_b"][rows].to_numpy(), axis=0)
    climbs = follows & (gains.min(axis=1) == 0) & (gains.max(axis=1) > 0)
    if climbs.sum() < max(3, 0.8 * follows.sum(), len(rows) / 3):
        return None
    return sheet.ask(
        f"{sheet.says(int(rows[np.argmax(climbs) + 1]), layout.used)} The row above has the same "
        "sides, and a lower score for one. Is each row a whole match?",
        answer("Yes, these are final scores", columns=as_read(table, *SCORE_ROLES)),
        otherwise="Keep only the last row of each match.",
    )


def _one_match_or_more(table: Table, row: int, key: list[int], what: str = "") -> Ambiguous:
    sheet, layout = table.sheet, table.layout
    sides = {role: layout.roles[role] for role in layout.pair}
    what = what or sheet.title(key[0])
    return sheet.ask(
        f"{sheet.says(row, [*key, *layout.used])} An earlier row has the same {what}. "
        "Are they one match?",
        answer(
            "Yes, and the side that won more of its rows won it",
            columns=columns_for(sheet, {"match": key} | sides),
        ),
        answer("No, each row is a match", columns={"match": None}),
    )


def told_from_both_sides(table: Table) -> Ambiguous | None:
    sheet, layout, twice = table.sheet, table.layout, table.mirror_images
    if not layout.pair or layout.pair[0] == "winner" or table.options.mirrored is not None:
        return None
    if twice is not None:
        # Under "opponent", a log that tells every match twice is plain.
        is_in_doubt = 0 < twice.sum() < table.kept.sum()
    elif (
        (sheet.from_file or table.unused)
        and (layout.pair[0] == "a" or "score_a" in table.facts)
        and len(table.matches) > 5
    ):
        # One player's rows are enough to clear nearly every file.
        a, b = (np.maximum.reduce(side) if len(side) > 1 else side[0] for side in table.sides)
        player = a[np.argmax(table.kept)]
        for among in (((a == player) | (b == player)) & table.kept, table.kept):
            twice = mirror_images(table.sides, table.results, table.facts, among)
            if not (is_in_doubt := twice.sum() >= 0.45 * among.sum()):
                break
        is_in_doubt &= len(table.matches.names) > 2 and not _numbers_each_game(table)
    if twice is None or not is_in_doubt:
        return None
    return sheet.ask(
        f"{sheet.says(int(np.argmax(twice)), layout.used)} An earlier row says the same from the "
        "other side. Are they one match?",
        *either("mirrored", "Yes, so count such rows once", "No, each row is a match"),
    )


def _numbers_each_game(table: Table) -> bool:
    """Sides that swap colours look like mirror images, but each of their games has its number."""
    if "winner" not in table.stated:
        return False
    sheet, rows = table.sheet, np.flatnonzero(table.kept)
    a, b = (side[0][rows] for side in table.sides)
    pairs = pl.DataFrame({"low": np.minimum(a, b), "high": np.maximum(a, b)})
    keys = (at for at in table.unused if role_of(sheet.headers[at]) == "match")
    return any(pairs.with_columns(key=sheet.distinct(at)[0][rows]).is_unique().all() for at in keys)


def _sides_in_doubt(table: Table) -> dict[str, object]:
    """The columns that settle the two sides. Nothing if the caller has said which rows count."""
    sides = {role: table.layout.roles[role] for role in table.layout.pair}
    is_open = table.layout.detected.intersection(sides) and table.options.is_open("rated")
    return columns_for(table.sheet, sides) if is_open else {}


def both_ways_round(table: Table) -> Ambiguous | None:
    """Every winner and loser stand the other way round too, beside a flag."""
    sheet, layout, kept = table.sheet, table.layout, table.kept
    columns = [*table.unused, *layout.roles.get("result", [])]
    if "winner" not in (sides := _sides_in_doubt(table)) or not columns or len(table.matches) < 4:
        return None
    a, b = (side[0][kept].astype(np.int64) for side in table.sides)
    if a.sum() != b.sum() or not np.array_equal(np.sort(a << 32 | b), np.sort(b << 32 | a)):
        return None
    said = "Only the rows with a 1 or a yes under"
    answers = [
        answer(f"{said} {sheet.title(at)}", columns={"rated": sheet.key(at)})
        for at in columns
        if 2 * (cells.switches(sheet.column(at))[kept] == 0).sum() == len(a)
    ]
    question = f"{sheet.says(0)} Every pair stands both ways round. Which rows are matches?"
    every_row = answer("Every row", columns=sides)
    return sheet.ask(question, *answers, every_row) if answers else None


def counts_of_matches(table: Table) -> Ambiguous | None:
    sheet, sides = table.sheet, _sides_in_doubt(table)
    for at in (at for at in table.unused if sides and _COUNTS.fullmatch(sheet.headers[at].lower())):
        counts = sheet.numbers(at)
        numbers_the_rows = len(counts) > 2 and (counts[1:] == counts[:-1] + 1).all()
        if ((counts > 1) | (counts == 0)).any() and not numbers_the_rows:
            return sheet.ask(
                f"{sheet.says(0, [at, *table.layout.used])} {sheet.title(at)} may say how many "
                "matches a row stands for. Does it?",
                answer("No, each row is one match", columns=sides),
                otherwise="Give each match a row of its own.",
            )
    return None


def order_within_a_day(table: Table) -> Ambiguous | None:
    if table.options.newest_first is not None:
        return None
    steps = steps_in_time(table.matches)
    falls = np.flatnonzero(steps < 0)
    # One late row below a night's matches is no sign that the night was written backwards.
    if not len(falls) or is_newest_first(steps) or (steps > 0).any() or falls[0] == len(steps) - 1:
        return None
    return table.sheet.ask(
        f"{table.sheet.unit.title()} {table.matches.facts['line'][int(falls[0]) + 1]} has an "
        "earlier date than those above it. In what order are one day's matches listed?",
        answer("As they were played", newest_first=False),
        answer("The newest first", newest_first=True),
    )


CHECKS = (
    groups_within_matches,
    running_score,
    key_repeats,
    told_from_both_sides,
    both_ways_round,
    counts_of_matches,
    order_within_a_day,
)
