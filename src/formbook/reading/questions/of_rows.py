"""Checks on which rows make a match, and on their order."""

import re

import numpy as np
import polars as pl

from formbook.reading.ambiguous import Ambiguous, answer, either
from formbook.reading.cells import values as cells
from formbook.reading.cells.numbering import as_text
from formbook.reading.columns.headers import role_of
from formbook.reading.columns.roles import OUTCOMES, SCORE_ROLES
from formbook.reading.columns.side_by_side import runs_of_matches
from formbook.reading.columns.words import words_of
from formbook.reading.options import Options
from formbook.reading.questions.wording import as_read, ask_about, columns_for
from formbook.reading.rows.matches import is_newest_first, read_again, steps_in_time
from formbook.reading.rows.repeats import joined_above, keys_of, mirror_images
from formbook.reading.rows.table import Table
from formbook.reading.sheet import Sheet

_KEY = re.compile("(?:match|game|fixture|bout|series)?(?:id|key)|(?:match|game)number|match")
_COUNTS = re.compile("count|times|frequency|freq")
_MOST_ROWS_COMPARED, _MOST_MATCHES_COMPARED, _MOST_KEYS_TRIED = 50_000, 20, 12
_MOST_GAMES_IN_A_MATCH = 24
_ONE_PART = ({"set"}, {"leg"}, {"frame"}, {"map"})


def several_in_a_row(sheet: Sheet, options: Options) -> None:
    """This comes before any layout, since it changes the columns."""
    if options.side_by_side is not None or not len(sheet) or not (runs := runs_of_matches(sheet)):
        return
    # Whoever names the sides or the outcome has said where the one match is.
    if any(map(options.roles.get, (*OUTCOMES, "a", "home", "players"))):
        return
    row = sheet.column(runs[1].start).is_not_null().arg_max() or 0
    raise sheet.ask(
        f"{sheet.says(row, range(runs[1].stop))} Is that one match, or several?",
        *either("side_by_side", "Several matches, side by side", "One match"),
    )


def key_too_wide(table: Table) -> None:
    """With a row for each player, many are in their match twice. Another column may part them."""
    sheet, layout = table.sheet, table.layout
    faults = [fault for fault in table.verdicts.bad if fault.role == "match"]
    if not table.seating or not faults or table.options.blocks:
        return
    if table.options.skip_bad and table.kept.mean() > 0.75:
        return
    answers, contents = [], table.contents
    runs = {at: len(contents.runs(at)) for at in table.unused}
    keys = sorted((at for at in runs if 1 < runs[at] <= contents.rows / 2), key=runs.__getitem__)
    choices = [
        (f"{sheet.title(at)} does", {"match": [*layout.columns("match"), at]}) for at in keys
    ][:_MOST_KEYS_TRIED]
    if role_of(sheet.headers[layout["player"]]) == "team":
        team = {"team": layout.roles["player"]}
        choices += [
            (f"Nothing: a row is a team's player, under {sheet.title(at)}", team | {"player": [at]})
            for at in table.like_players[:_MOST_KEYS_TRIED]
        ]
    for text, roles in choices:
        trial = read_again(table, columns := columns_for(sheet, roles))
        if (
            trial
            and trial.kept.mean() > 0.8
            and all(one.role != "match" for one in trial.verdicts.bad)
        ):
            answers.append(answer(text, columns=columns))
    answers.append(answer("A new match begins when a player comes again", blocks=True))
    question = f"{table.verdicts.cause_of(faults)} What tells one match from another?"
    if table.kept.mean() > 0.75:
        answers.append(answer("Nothing: skip the matches that have a player twice", skip_bad=True))
    raise sheet.ask(question, *answers)


def groups_within_matches(table: Table) -> None:
    """With a row for each player, an unused column gathers a match's rows into runs."""
    sheet, layout, seating = table.sheet, table.layout, table.seating
    if not seating or "team" in layout or not table.options.is_open("team") or table.options.groups:
        return
    starts = seating.starts[: _MOST_MATCHES_COMPARED + 1]
    if len(starts) < 2 or np.median(np.diff(starts)) < 4 or starts[-1] > _MOST_ROWS_COMPARED:
        return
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
            key = [*layout.columns("match"), at]
            raise sheet.ask(
                f"{sheet.says(int(rows[0]), [*layout.used, at])} Some rows of that match have the "
                f"same under {sheet.title(at)}. What are those?",
                answer("A match of their own", columns=columns_for(sheet, {"match": key})),
                answer("A team", columns=columns_for(sheet, {"team": [at]})),
                answer("Neither: all played one another", columns={"team": None}),
            )


def key_repeats(table: Table) -> None:
    """Between two sides, rows may be a match's sets, or its players, and not matches."""
    sheet, layout = table.sheet, table.layout
    if not layout.pair or not table.unused or not table.options.is_open("match"):
        return
    rows = np.flatnonzero(table.kept[:_MOST_ROWS_COMPARED])
    a, b = (side[0][rows] for side in table.sides)
    for key in (at for at in table.unused if _KEY.fullmatch("".join(words_of(sheet.headers[at])))):
        keys = keys_of([key], table.facts, sheet)[rows]
        seats = pl.DataFrame({"key": np.tile(keys, 2), "player": np.append(a, b)})
        is_keyed = sheet.column(key).is_not_null().to_numpy()[rows]
        again = seats.is_duplicated().to_numpy().reshape(2, -1) & is_keyed
        follows = np.append(False, keys[1:] == keys[:-1]) & again.any(axis=0)
        # Numbers may begin again each season, where an id stands for one match only.
        if 5 * follows.sum() >= len(rows) > 0:
            raise _one_match_or_more(table, int(rows[np.argmax(follows)]), [key])
        if "id" in sheet.words(key) and (twice := again.all(axis=0)).any():
            raise _one_match_or_more(table, int(rows[np.flatnonzero(twice)[-1]]), [key])
    for at in (at for at in table.unused if sheet.words(at) - {"number"} in _ONE_PART):
        follows = np.append(False, (a[1:] == a[:-1]) & (b[1:] == b[:-1]))
        # Otherwise two sides met twice on one day, and nothing tells those matches apart.
        is_once = len(set(keys_of([*layout.named, at], table.facts, sheet)[rows]))
        if 3 * follows.sum() > len(rows) == is_once:
            raise _one_match_or_more(table, int(rows[np.argmax(follows)]), layout.named, "sides")
    has_details = "date" in table.facts and "score_a" in table.facts
    if has_details and len(table.matches.names) > 2 and (a[1:] == a[:-1]).mean() > 0.3:
        same = keys_of(sorted(layout.used), table.facts, sheet)[rows]
        follows = np.append(False, same[1:] == same[:-1])
        if 3 * follows.sum() > len(rows) > 3:
            row, what = int(rows[np.argmax(follows)]), "sides, date and score"
            raise _one_match_or_more(table, row, layout.named, what)


def merged_rows(table: Table) -> None:
    """Rows that share their sides may be sets. Those that share their outcome may be partners."""
    sheet, layout = table.sheet, table.layout
    if not (sheet.merged and layout.pair and table.options.is_open("match")):
        return
    answers = [answer("Yes, and the side that won more of its rows won it", blocks=True)]
    answers.append(answer("No, each row is a match", columns={"match": None}))
    question = "It is merged with the row above. Are they one match?"
    ask_about(table, table.kept & joined_above(layout, sheet), question, answers)


def running_score(table: Table) -> None:
    """A log of goals or points has a row for each, with the score so far."""
    sheet, layout = table.sheet, table.layout
    if "score-a" not in layout.detected or "score_a" not in table.facts or table.stated:
        return
    rows = np.flatnonzero(table.kept[:_MOST_ROWS_COMPARED])
    follows = np.all([np.diff(side[0][rows]) == 0 for side in table.sides], axis=0)
    gains = np.diff(table.facts["score_a", "score_b"][rows].to_numpy(), axis=0)
    climbs = follows & (gains.min(axis=1) == 0) & (gains.max(axis=1) > 0)
    if climbs.sum() < max(3, 0.8 * follows.sum(), len(rows) / 3):
        return
    raise sheet.ask(
        f"{sheet.says(int(rows[np.argmax(climbs) + 1]), layout.used)} The row above has the same "
        "sides, and a lower score for one. Is each row a whole match?",
        answer("Yes, these are final scores", columns=as_read(table, *SCORE_ROLES)),
        otherwise="Keep only the last row of each match.",
    )


def _one_match_or_more(table: Table, row: int, key: list[int], what: str = "") -> Ambiguous:
    sheet, layout = table.sheet, table.layout
    merged = columns_for(sheet, {"match": key}) | as_read(table, *layout.pair)
    what = what or sheet.title(key[0])
    return sheet.ask(
        f"{sheet.says(row, [*key, *layout.used])} An earlier row has the same {what}. "
        "Are they one match?",
        answer("Yes, and the side that won more of its rows won it", columns=merged),
        answer("No, each row is a match", columns={"match": None}),
    )


def told_from_both_sides(table: Table) -> None:
    sheet, layout, twice = table.sheet, table.layout, table.mirror_images
    if not layout.pair or layout.winner_first or table.options.mirrored is not None:
        return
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
        return
    question = "An earlier row says the same from the other side. Are they one match?"
    answers = either("mirrored", "Yes, so count such rows once", "No, each row is a match")
    ask_about(table, twice, question, answers, *layout.used)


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
    is_open = table.layout.detected.intersection(table.layout.pair) and table.options.is_open(
        "rated"
    )
    return as_read(table, *table.layout.pair) if is_open else {}


def both_ways_round(table: Table) -> None:
    """Every winner and loser stand the other way round too, beside a flag."""
    sheet, layout, kept = table.sheet, table.layout, table.kept
    columns = [*table.unused, *layout.columns("result")]
    if "winner" not in (sides := _sides_in_doubt(table)) or not columns or len(table.matches) < 4:
        return
    a, b = (side[0][kept].astype(np.int64) for side in table.sides)
    if a.sum() != b.sum() or not np.array_equal(np.sort(a << 32 | b), np.sort(b << 32 | a)):
        return
    said = "Only the rows with a 1 or a yes under"
    answers = [
        answer(f"{said} {sheet.title(at)}", columns={"rated": sheet.key(at)})
        for at in columns
        if 2 * (cells.switches(sheet.column(at))[kept] == 0).sum() == len(a)
    ]
    question = f"{sheet.says(0)} Every pair stands both ways round. Which rows are matches?"
    if answers:
        raise sheet.ask(question, *answers, answer("Every row", columns=sides))


def counts_of_matches(table: Table) -> None:
    sheet, sides = table.sheet, _sides_in_doubt(table)
    for at in (at for at in table.unused if sides and _COUNTS.fullmatch(sheet.headers[at].lower())):
        counts = sheet.numbers(at)
        numbers_the_rows = len(counts) > 2 and (counts[1:] == counts[:-1] + 1).all()
        rows = ((counts > 1) | (counts == 0)) & (not numbers_the_rows)
        question = f"{sheet.title(at)} may say how many matches a row stands for. Does it?"
        answers = [answer("Yes", columns=sides | {"counts": sheet.key(at)})]
        answers.append(answer("No, each row is one match", columns=sides))
        ask_about(table, rows, question, answers, at)


def counts_of_wins(table: Table) -> None:
    """Each side's wins may be games of one match. Beside draws, or by the dozen, they are not."""
    sheet, layout = table.sheet, table.layout
    if "score-a" not in layout.detected or not table.is_by_scores or "score_a" not in table.facts:
        return
    if "wins" not in sheet.words(layout["score-a"]) or len(layout.scores[0]) > 1:
        return
    draws = [at for at in table.unused if sheet.words(at) & {"draws", "ties"}][:1]
    total = (table.facts["score_a"] + table.facts["score_b"]).fill_null(0).to_numpy()
    counts = columns_for(sheet, {"counts": [layout["score-a"], *draws, layout["score-b"]]})
    answers = [answer("Each win is a match", columns=counts)]
    answers.append(answer("They are the score of one match", columns=as_read(table, *SCORE_ROLES)))
    rows = table.kept & (total > (1 if draws else _MOST_GAMES_IN_A_MATCH))
    ask_about(table, rows, "What are those wins?", answers, *draws)


def order_within_a_day(table: Table) -> None:
    if table.options.newest_first is not None:
        return
    steps = steps_in_time(table.matches)
    falls = np.flatnonzero(steps < 0)
    # One late row below a night's matches is no sign that the night was written backwards.
    if not len(falls) or is_newest_first(steps) or (steps > 0).any() or falls[0] == len(steps) - 1:
        return
    raise table.sheet.ask(
        f"{table.sheet.unit.title()} {table.matches.facts['line'][int(falls[0]) + 1]} has an "
        "earlier date than those above it. In what order are one day's matches listed?",
        answer("As they were played", newest_first=False),
        answer("The newest first", newest_first=True),
    )


CHECKS = (
    groups_within_matches,
    merged_rows,
    running_score,
    key_repeats,
    told_from_both_sides,
    both_ways_round,
    counts_of_matches,
    counts_of_wins,
    order_within_a_day,
)
