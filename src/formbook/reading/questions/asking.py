"""What to do with a sheet whose headers give no layout: list its readings, and ask about a row."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from formbook.errors import InputError
from formbook.interface import option
from formbook.matches import Matches
from formbook.reading.ambiguous import Ambiguous, Answer, answer, located, merged
from formbook.reading.columns.choosing import SIDE_BY_SIDE, layout_if_any
from formbook.reading.columns.contents import Contents
from formbook.reading.columns.detection import has_records, marked_pairs
from formbook.reading.columns.headers import SCORE_WORDS, role_of
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.reshaping import with_owner
from formbook.reading.columns.roles import OUTCOMES, NoLayoutError, given_roles
from formbook.reading.columns.words import stem
from formbook.reading.options import Options, Outcome
from formbook.reading.questions.candidates import Candidate, who_else, who_played
from formbook.reading.questions.of_results import why_nobody_won
from formbook.reading.questions.who_won import names_a_side, who_won
from formbook.reading.questions.wording import columns_for, in_words, sides_in
from formbook.reading.rows.matches import read_table
from formbook.reading.rows.table import Table
from formbook.reading.sheet import HEADER_LIMIT, MOST_LINES_ABOVE_HEADER, Sheet, shortened

_MOST_CANDIDATES, _MOST_TRIED, _MOST_ANSWERS, _MOST_AT_ONE_GO = 6, 24, 12, 8
_ROWS_SHOWN, _COLUMNS_SHOWN, _ROWS_TO_CHOOSE_FROM = 3, 40, 40
_FACTS_OFF = dict.fromkeys(("length", "neutral", "rated", "draw", "time"))
# With these two roles turned off, every column that could hold the players is offered.
_SOMEONE_ELSE = answer("Other columns name the players", columns={"a": None, "b": None})
_LAYOUTS = """Formbook needs one of these layouts:
  winner and loser
  a and b (or home and away), with a result, a winner, a score, or score-a and score-b
  a ranking, from first place to last; or players, with a winner or a score for each
  a row per player: match, player, and a place, a score or a winner
  a column per player, headed by their name, with a score or a place
  a cross-table or a wall chart: player, and opponents or rounds"""


class Trial(NamedTuple):
    """A reading that fits the sample."""

    candidate: Candidate
    sets: dict[str, Any]
    table: Table


def plain_reading(sheet: Sheet, options: Options, cause: str) -> Options:
    """The options for a reading that headers and cells state between them. Or else a question."""
    if not sheet.is_table or SIDE_BY_SIDE in cause:
        raise InputError(_no_layout(sheet, cause))
    owned = with_owner(sheet, options)
    try:
        given = given_roles(owned.headers, options.roles)
    except NoLayoutError:
        raise InputError(_no_layout(sheet, cause)) from None
    contents = Contents(owned)
    likely = who_played(contents, given)[:_MOST_CANDIDATES]
    is_settled = bool(likely) and not likely[0].rule
    is_turned_down = given.get("a") == [] and not is_settled
    if not is_turned_down:
        found = [(who, some) for who in likely if (some := _trials(contents, options, who))]
        offered = {who.key for who, _ in found}
        others = not is_settled and any(who.key not in offered for who in who_else(contents))
        more = [_SOMEONE_ELSE] * others
        if not is_settled:
            _ask_for_the_owner(contents, options, more)
        if not is_settled and (plain := _plain_one(contents, found)):
            return _with(options, plain.sets)
        if found:
            raise _question(contents, options, found, more, _how_to_name(sheet))
    if is_turned_down or not (is_settled or has_records(sheet.headers)):
        tried = ((who, _trials(contents, options, who)) for who in who_else(contents))
        if found := list(islice(filter(itemgetter(1), tried), _MOST_ANSWERS)):
            advice = _no_layout(sheet, cause).removeprefix(f"{sheet.source}: ")
            raise _question(contents, options, found, [], advice[0].upper() + advice[1:])
    raise InputError(_no_layout(sheet, cause))


def _with(options: Options, sets: dict[str, Any]) -> Options:
    earlier = {"columns": options.roles, "means": options.means}
    return replace(options, **merged(earlier, sets))


def _sets(contents: Contents, options: Options, candidate: Candidate) -> dict[str, Any]:
    """The keywords for a candidate, which also turn off any outcome that would outrank its own."""
    sheet, given = contents.sheet, options.roles
    roles = {
        role: at for role, at in candidate.roles.items() if at or role in given or role == "match"
    }
    used = {column for columns in roles.values() for column in columns}
    dates = [at for at in contents.of_kind("date") if at not in used]
    if len(dates) == 1 and "date" not in {*given, *map(role_of, sheet.headers)}:
        roles["date"] = dates
    columns = columns_for(sheet, roles)
    for _ in range(2) if roles.keys() & OUTCOMES and candidate.pair != ("winner", "loser") else ():
        layout = layout_if_any(sheet.headers, given | columns)
        rivals = (role for role in (layout.roles if layout else given) if role in OUTCOMES)
        columns |= {role: None for role in rivals if role not in columns}
    by_position = all(isinstance(sheet.key(at), int) for at in used) and options.header is None
    header = {"header": any(sheet.headers)} if by_position and sheet.from_file else {}
    return {"columns": columns} | candidate.sets | header


def _tried(contents: Contents, options: Options, candidate: Candidate) -> Trial | None:
    sets = _sets(contents, options, candidate)
    trial = _with(options, sets)
    # Other codes and the dates can be asked about later.
    is_coded = "means" in sets and "result" in candidate.roles
    codes = contents.values[candidate.roles["result"][0]] if is_coded else ()
    columns = {**(trial.columns or {})}
    if not {"opponents", "rounds"} & columns.keys():
        columns |= _FACTS_OFF | ({} if "player" in columns else {"date": None})
    means: dict[str, Outcome] = dict.fromkeys(codes, "skip")
    trial = replace(trial, columns=columns, means=means | trial.codes)
    for order in ("dmy", "mdy") if "player" in columns else ("dmy",):
        with suppress(InputError):
            table = read_table(contents.sheet, replace(trial, dates=options.dates or order))
            bad = sum(len(fault.rows) for fault in table.verdicts.bad)
            read = len(table.sheet) - len(table.verdicts.left_out())
            fits = len(table.matches) and 3 * bad <= read and 4 * read >= contents.rows
            if fits and not why_nobody_won(table):
                return Trial(candidate, sets, table)
    return None


def _trials(contents: Contents, options: Options, who: Candidate) -> list[Trial]:
    """The readings with these players. Of two that give the same results, the likelier is kept."""
    if whole := _tried(contents, options, who):
        turned = replace(who, roles=dict(zip(who.roles, reversed(who.roles.values()), strict=True)))
        if who.pair == ("a", "b") and not who.is_marked and who.rule:
            rule = f"the results are told for {contents.sheet.title(who.roles['b'][0])}"
            return _distinct([whole, _tried(contents, options, replace(turned, rule=rule))])
        return [whole]
    readings = (
        Candidate(who.roles | how.roles, how.rule, who.sets | how.sets)
        for how in islice(who_won(contents, who), _MOST_TRIED)
    )
    return _distinct([_tried(contents, options, reading) for reading in readings])


def _distinct(trials: list[Trial | None]) -> list[Trial]:
    found: dict[object, Trial] = {}
    for trial in filter(None, trials):
        seats = trial.table.matches.seats().sort("match", "player")
        found.setdefault(tuple(seats["line", "player", "place"].rows()), trial)
    return list(found.values())[:_MOST_ANSWERS]


def _plain_one(contents: Contents, found: list[tuple[Candidate, list[Trial]]]) -> Trial | None:
    """A reading that the file states, if whatever else could name two sides names the same."""
    sided = [(who, some[0]) for who, some in found if who.pair or "fixture" in who.roles]
    plain = next((trial for who, trial in sided if _is_plain(contents, who, trial)), None)
    if plain is None or any(len(who.roles.get("players", ())) > 1 for who, _ in found):
        return None

    def players(trial: Trial) -> set[str]:
        return set(trial.table.matches.names.keys)

    return plain if all(players(trial) == players(plain) for _, trial in sided) else None


def _is_plain(contents: Contents, who: Candidate, trial: Trial) -> bool:
    """The file itself says that these are two sides, and how to read their outcome."""
    layout, roles = trial.table.layout, trial.candidate.roles
    is_by_headers = roles == who.roles
    if "fixture" in roles:
        is_versus = re.search(
            r"(?i)\svs?\.?\s|[_-]vs[_-]", contents.sheet.first(roles["fixture"][0])
        )
        # Words round a score may be a remark. Players turn up on both sides of it.
        first, second = ({*side[0].tolist()} for side in trial.table.sides)
        is_scored = "score" in who.roles and 2 * len(first & second) >= len(first)
        return (bool(is_versus) or is_scored) and is_by_headers
    if len(layout.named) != 2:
        return False
    if "winner" in layout.detected and contents.echoes(layout["winner"], layout.named):
        return is_by_headers
    if {contents.kinds[at] for at in layout.named} != {"name"}:
        return False
    if (
        who.is_marked
        and roles.keys() - who.roles.keys() == {"winner"}
        and len(roles["winner"]) == 1
    ):
        # Beside scores, a choice may be only somebody's prediction.
        said = {word for at in contents.figures for word in contents.words(at)}
        is_scored = bool(contents.of_kind("scores") or said.intersection(SCORE_WORDS))
        return not is_scored and names_a_side(contents, layout["winner"], layout.named)
    between = range(min(layout.named) + 1, max(layout.named))
    if contents.of_kind("scores") == list(between) == layout.roles.get("score"):
        return not trial.candidate.sets
    return is_by_headers and (who.is_marked or _scores_say_whose(contents, layout))


def _scores_say_whose(contents: Contents, layout: Layout) -> bool:
    """Each side's score is headed by that side's word, or a score such as 3-1 follows rivals."""
    if layout.scores:
        own = [contents.words(at) for at in layout.named]
        return all(
            any(stem(word) == stem(other) for word in mine - theirs for other in contents.words(at))
            for mine, theirs, (at, *_) in zip(own, own[::-1], layout.scores, strict=True)
        )
    at = next((layout[role] for role in ("result", "score") if role in layout), None)
    return at is not None and contents.kinds[at] == "scores" and bool(contents.pools(layout.named))


def _question(
    contents: Contents,
    options: Options,
    found: list[tuple[Candidate, list[Trial]]],
    more: list[Answer],
    otherwise: str,
) -> Ambiguous:
    trials = [trial for _, some in found for trial in some]
    if len(found) > 1 and len(trials) > _MOST_AT_ONE_GO:
        asked = "Who played?"
        choices = [
            some[0] if len(some) == 1 else Trial(who, _sets(contents, options, who), some[0].table)
            for who, some in found
        ]
    else:
        asked, choices = "Who won?", trials
    stories = [_stories(trial.table.matches) for trial in choices]
    lines = _telling_lines(stories)[: 1 + (asked == "Who won?")]
    sheet, answers = contents.sheet, []
    rows = [int(np.argmax(sheet.lines == line)) for line in lines]
    for trial, story in zip(choices, stories, strict=True):
        candidate = trial.candidate
        said = ", and ".join(story[line] for line in lines if line in story)
        if not any(trial is whole for whole in trials):
            said = sides_in(sheet, rows[0], *map(candidate.roles.__getitem__, candidate.pair or ()))
        rule = candidate.rule or "as the headers say"
        answers.append(
            Answer(f"{said}: {rule}" if said else rule[0].upper() + rule[1:], trial.sets)
        )
    read = (chain(one.table.layout.used, *one.candidate.roles.values()) for one in choices)
    used = [at for at in chain(*read) if at < len(sheet.headers)]
    says = " ".join(sheet.says(row, used) for row in rows)
    return sheet.ask(f"{says} {asked}", *answers, *more, otherwise=otherwise)


def _telling_lines(stories: list[dict[int, str]]) -> list[int]:
    """A line that most readings have and differ on, and a second if it tells more of them apart."""
    counts = Counter(line for story in stories for line in story)

    def variety(*lines: int) -> int:
        return len({tuple(map(story.get, lines)) for story in stories})

    first = max(counts, key=lambda line: (counts[line], variety(line), -line))
    second = max(counts, key=lambda line: (variety(first, line), counts[line], -line))
    return sorted([first, second]) if variety(first, second) > variety(first) else [first]


def _stories(matches: Matches) -> dict[int, str]:
    """The first matches in words, by their lines."""
    lines = matches.facts["line"].head(_ROWS_TO_CHOOSE_FROM)
    return {line: in_words(matches, index) for index, line in reversed(list(enumerate(lines)))}


def _ask_for_the_owner(contents: Contents, options: Options, more: list[Answer]) -> None:
    sheet, names = contents.sheet, contents.of_kind("name")
    opponents = [at for at in names if "opponent" in contents.words(at)]
    if not opponents or options.owner or {"player", "team"} & set(map(role_of, sheet.headers)):
        return
    has_rivals = any(opponents[0] in one and {*one} - {*opponents} for one in contents.pools(names))
    if not has_rivals and not marked_pairs(contents.headers, names):
        raise sheet.ask(
            f"{sheet.says(0, opponents)} It names only the opponent. Whose log is this?",
            answer('One player\'s, who is to be called "Me"', owner="Me"),
            *more,
            otherwise=f"Give the player's name, as in {option(owner='Ann')}.",
        )


def _no_layout(sheet: Sheet, cause: str) -> str:
    lines = [located(sheet.source, cause), _how_to_name(sheet)]
    return "\n".join([*lines, *[HEADER_LIMIT] * (len(sheet) >= MOST_LINES_ABOVE_HEADER), _LAYOUTS])


def _how_to_name(sheet: Sheet) -> str:
    rows = [row for row in sheet.top(10 * _ROWS_SHOWN) if any(row)][:_ROWS_SHOWN]
    titles = [shortened(header) for header in sheet.headers[:_COLUMNS_SHOWN]]
    width, more = max(map(len, titles), default=0), len(sheet.headers) - len(titles)
    cells = [" | ".join(shortened(row[at]) for row in rows) for at in range(len(titles))]
    lines = [
        f"  {at + 1:>2} {one:<{width}}  {cells[at]}".rstrip(" |") for at, one in enumerate(titles)
    ]
    example = option(columns={"winner": "W", "loser": 3})
    advice = f"Name the columns by header or position, as in {example}. They begin with:"
    return "\n".join([advice, *lines, *[f"  and {more:,} more"] * (more > 0)])
