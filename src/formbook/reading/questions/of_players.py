"""Checks on who played."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import polars as pl

from formbook.names import fold
from formbook.reading.ambiguous import Ambiguous, Answer, answer, either
from formbook.reading.cells.lists import team_joins
from formbook.reading.cells.values import kind_of
from formbook.reading.columns.contents import MOST_SAMPLED_COLUMNS
from formbook.reading.columns.detection import marked_pairs
from formbook.reading.columns.headers import NAME_WORDS, role_of
from formbook.reading.columns.roles import OUTCOMES, SCORE_ROLES, Roles
from formbook.reading.columns.scores_apart import AFTER_A_NAME
from formbook.reading.columns.words import words_of
from formbook.reading.questions.wording import as_read, ask_about, columns_for, in_words, sides_in
from formbook.reading.rows.matches import read_table
from formbook.reading.rows.players import without_brackets
from formbook.reading.rows.table import Table

_BYSTANDER = re.compile(
    r"(?i)ref|umpire|schieds|arbit|report|enter|submit|record|by\b|witness|judge|venue|host"
)
_PARTNERS = r"\w ?[&+/;] ?\w|\w \w+, ?\w+ \w"
# The slashes in a path or a link part no players.
_ADDRESS = r"^(?:\.{0,2}/|\w+://)[^&+;,]*$"
_MAY_BE_MARKED = r"[(\[#@*]|^(?:vs?|at|\d+) | [-+]\d|\d ?[-–:] ?\d|\d ?[pP]|^vs?\."
_THEIRS = {"their", "them", "opponent", "against"}
_MOST_ROWS_LOOKED_AT = 1000


def why_these_are_not_the_players(table: Table) -> str | None:
    sheet, layout = table.sheet, table.layout
    if not sheet.is_table or layout.is_ours or layout.names_in_header:
        return None
    if not len(table.matches):
        is_empty = not any(map(sheet.first, layout.named)) and layout.pair and table.like_players
        return f"{sheet.title(layout.named[0])} holds no names." if is_empty else None
    if not layout.sides:
        is_keyless = "match" not in layout and table.options.is_open("match")
        has_others = is_keyless and _more_players(table)
        return "these columns don't say who played whom." if has_others else None
    # "Rank 1" may head the winner's name, or the rank that side 1 holds.
    role = role_of(sheet.headers[layout["ranking"]]) if "ranking" in layout.detected else ""
    if role == "side-place" and marked_pairs(sheet.headers, table.like_players):
        return f"{sheet.title(layout['ranking'])} may hold no players."
    kinds = [sheet.kind(side[0]) for side in layout.sides]
    is_given = layout.detected.isdisjoint(layout.pair) or max(layout.named) >= MOST_SAMPLED_COLUMNS
    if is_given or "id" in sheet.headers[layout.named[0]].lower() or set(kinds) == {"name"}:
        return None
    contents = table.contents
    figures = [at for at in layout.named if contents.kinds[at] != "name"]
    if not figures:
        return None
    names = [at for at in contents.of_kind("name") if at not in layout.used]
    # Scores stand against names, as under "opponent" and "for".
    held = [set(map(kind_of, contents.values[at])) for at in layout.named]
    is_mixed = all(any(one <= {kind} for one in held) for kind in ("number", "name"))
    rivals = contents.pools(names) or marked_pairs(contents.headers, names)
    if (is_mixed and contents.rows > 3) or rivals:
        return f"{sheet.title(figures[0])} holds no names."
    return None


def _more_players(table: Table) -> list[int]:
    """Unused columns that name players who are not among their row's."""
    sheet, layout = table.sheet, table.layout
    unused = [at for at in table.like_players if not _BYSTANDER.search(sheet.headers[at])]
    if len(unused) < 1 + bool(layout.sides):
        return []
    contents = table.contents
    pool = {name for at in layout.named for name in contents.values[at] if not name.isdecimal()}

    def holds_others(column: int) -> bool:
        values = contents.values[column]
        known = sum(count for name, count in values.items() if name in pool)
        # A league table beside the results names each player once.
        is_a_list = len(values) == values.total() and role_of(sheet.headers[column])
        return (
            2 * known > values.total()
            and not is_a_list
            and all(contents.differ(column, at) for at in layout.named if contents.values[at])
        )

    return list(filter(holds_others, unused))


def partners_left_out(table: Table) -> None:
    layout = table.layout
    roles = layout.pair or (("ranking",) if "ranking" in layout else ("players",))
    is_detected = layout.sides and layout.detected.issuperset(roles)
    if not is_detected or len(more := _more_players(table)) < 2:
        return
    own, choices = {role: layout.roles[role] for role in roles}, []
    halves = more[: len(more) // 2], more[len(more) // 2 :]
    for shared in (halves, (more[::2], more[1::2]), (more[1::2], more[::2])):
        parts = zip(roles, shared if layout.pair else [more], strict=True)
        choice = {role: own[role] + some for role, some in parts}
        choices += [choice] * (choice not in choices)
    raise _who_played(table, [*choices, own], *more)


def partners_or_rivals(table: Table) -> None:
    """Under A1, B1, A2 and B2, scores headed 1 and 2 suggest that the figures mark the teams."""
    sheet, layout = table.sheet, table.layout
    if not {"a", "b", "score-a"} <= layout.detected or [*map(len, layout.sides)] != [2, 2]:
        return
    (a1, a2), (b1, b2) = layout.sides
    is_lettered = sheet.words(a1) - sheet.words(b1) == {"a"}
    if not (a1 < b1 < a2 < b2 and is_lettered) or "a" in sheet.words(layout["score-a"]):
        return
    raise _who_played(table, [{"a": [a1, b1], "b": [a2, b2]}, {"a": [a1, a2], "b": [b1, b2]}])


def opponent_left_unused(table: Table) -> None:
    """Beside an opponent, "player 1" and "player 2" may be partners."""
    sheet, layout = table.sheet, table.layout
    if not {"a", "b"} <= layout.detected or layout.has_opponents(sheet.headers):
        return
    theirs = [at for at in table.like_players if sheet.words(at) - NAME_WORDS == {"opponent"}]
    if not theirs or not all(table.contents.differ(theirs[0], at) for at in layout.named):
        return
    choices = [{"a": layout.named, "b": theirs}, dict(zip("ab", layout.sides, strict=True))]
    raise _who_played(table, choices, *theirs)


def opponents_not_named(table: Table) -> None:
    """Beside "our score" and "their score", "player 1" and "player 2" may be partners."""
    sheet, layout = table.sheet, table.layout
    if not {"a", "b", "score-b"} <= layout.detected or layout.has_opponents(sheet.headers):
        return
    if not _THEIRS & sheet.words(layout["score-b"]) or _THEIRS & sheet.words(layout["b"]):
        return
    sides = sides_in(sheet, int(np.argmax(table.kept)), *layout.sides)
    answers = [answer(sides, columns=as_read(table, "a", "b"))]
    way_out = "If those are partners, add a column that names their opponents."
    ask_about(table, table.kept, "Who played?", answers, otherwise=way_out)


def _who_played(table: Table, choices: list[Roles], *more: int) -> Ambiguous:
    """About the first match with a name in the first of any further columns."""
    sheet = table.sheet
    is_named = sheet.column(more[0]).is_not_null().to_numpy() if more else True
    row = int(np.argmax(table.kept & is_named))
    answers = (
        answer(sides_in(sheet, row, *one.values()), columns=columns_for(sheet, one))
        for one in choices
    )
    return sheet.ask(f"{sheet.says(row, [*table.layout.named, *more])} Who played?", *answers)


def two_names_for_one(table: Table) -> None:
    """Each side has two columns under one header, and a name always has the same companion."""
    sheet, layout = table.sheet, table.layout
    if not (layout.pair and layout.detected.issuperset(layout.pair)):
        return
    for side in layout.sides:
        if len(side) != 2 or words_of(sheet.headers[side[0]]) != words_of(sheet.headers[side[1]]):
            return
    rows = np.flatnonzero(table.kept)[:_MOST_ROWS_LOOKED_AT].tolist()
    pairs = [tuple(sheet.cell(row, at) for at in side) for row in rows for side in layout.sides]
    companions = {frozenset(pair) for pair in pairs}
    names = {name for pair in pairs for name in pair}
    # A slip or two in the spelling must not hide it.
    if len(companions) == len(pairs) or sum(map(len, companions)) > 1.2 * len(names):
        return
    parts = (slice(1), slice(1, 2), slice(2))
    choices = [{role: layout.roles[role][part] for role in layout.pair} for part in parts]
    raise _who_played(table, choices)


def several_names_in_a_cell(table: Table) -> None:
    sheet, layout, options, names = table.sheet, table.layout, table.options, table.matches.names
    if options.groups or options.exact_names or not sheet.is_table or not layout.sides:
        return
    if names.shown.str.contains(_ADDRESS).all():
        return
    is_ranked = "ranking" in layout
    joins = team_joins(names.shown, fewest=1 if is_ranked else 2)
    if not joins:
        # Partners need not change. But under "player", a comma is as in "Lee, Ann".
        is_team = {"team", "players"}.intersection(words_of(sheet.headers[layout.named[0]]))
        joins = _PARTNERS + "|," * bool(is_team)
        first = names.shown.head(_MOST_ROWS_LOOKED_AT)
        if 2 * first.str.contains(joins).sum() <= len(first):
            return
    # If someone would then often stand on both sides, they are whole names.
    if len(read_table(sheet, replace(options, groups="teams")).matches) < 0.9 * len(table.matches):
        return
    name = names.shown.filter(names.shown.str.contains(f"(?i){joins}"))[0]
    answers = [answer("A team of players", groups="teams"), answer("One name", groups="names")]
    answers += [answer("Players who tied", groups="ties")] * (is_ranked or layout.winner_first)
    raise sheet.ask(f'Some cells are like "{name}". What is that?', *answers)


def teams_or_ties(table: Table) -> None:
    """Several mostly share a place, or the one column of winners stands against several."""
    layout, matches = table.layout, table.matches
    if table.options.groups or matches.all_duels or "team" in layout or "ranking" in layout:
        return
    top = matches.take(np.arange(min(len(matches), _MOST_ROWS_LOOKED_AT)))
    best = np.repeat(np.minimum.reduceat(top.places, top.starts[:-1]), top.sizes)
    winners = np.add.reduceat(top.places == best, top.starts[:-1], dtype=int)
    if layout.pair:
        is_lone = layout.winner_first and len(table.sides[0]) == 1 and not table.options.literal
        suspects = (top.sizes > 2) & is_lone & ("loser" in layout.detected)
    else:
        suspects = (winners > 1) & (winners < top.sizes) & top.leads.all()
    # In a field, a shared first place now and then is only a tie.
    if 2 * np.count_nonzero(suspects) <= (0 if layout.pair else len(top)):
        return
    index, who = int(np.argmax(suspects)), "losers" if layout.pair else "winners"
    raise table.sheet.ask(
        f"{table.sheet.unit.title()} {top.facts['line'][index]} has several {who}: "
        f"{in_words(top, index)}. Did they play as a team?",
        answer("Yes, it was one team against another", groups="teams"),
        answer("No, each played alone", groups="ties"),
    )


def spellings_that_meet(table: Table) -> None:
    sheet, layout = table.sheet, table.layout
    if table.options.exact_names is not None or layout.names_in_header or table.kept.all():
        return
    spellings: dict[object, dict[str, str]] = defaultdict(dict)
    for row in np.flatnonzero(~table.kept)[:_MOST_ROWS_LOOKED_AT].tolist():
        keys = (sheet.cell(row, at) for at in layout.columns("match"))
        match = row if layout.sides else tuple(keys)
        for name in (" ".join(sheet.cell(row, at).split()) for at in layout.named):
            other = spellings[match].setdefault(name.casefold(), name)
            if other != name and table.matches.names.number_of(name) is not None:
                said = f'{sheet.line(row)} has "{other}" and "{name}" in one match.'
                yes, no = "Yes: capitals tell players apart", "No, they are one player"
                raise sheet.ask(f"{said} Are they two players?", *either("exact_names", yes, no))


def figures_in_brackets(table: Table) -> None:
    shown = table.matches.names.shown
    if not _may_hold_figures(table) or not shown.str.contains(_MAY_BE_MARKED).any():
        return
    yes = "Yes: the rest is a seed, a rating, a score or the like"
    _ask_if_alike(table, without_brackets(shown), *either("drop_brackets", yes, "No, they are two"))


def scores_in_names(table: Table) -> None:
    layout, shown = table.layout, table.matches.names.shown
    is_open = table.options.is_open("score") and not layout.roles.keys() & SCORE_ROLES
    if not (is_open and layout.sides and _may_hold_figures(table)) or layout.names_in_header:
        return
    # Where only some names end in a figure, they are like "Schalke 04".
    seats = shown.gather(table.matches.players[:_MOST_ROWS_LOOKED_AT])
    if seats.str.contains(AFTER_A_NAME).sum() <= 0.6 * len(seats):
        return
    if not without_brackets(seats).str.contains(AFTER_A_NAME).any():
        # Seeds and ratings have a question of their own.
        return
    scores = dict(zip(("score-a", "score-b"), layout.sides, strict=False))
    columns = columns_for(table.sheet, scores if layout.pair else {"score": layout.named})
    columns |= as_read(table, *layout.pair, "players", "ranking", *OUTCOMES)
    yes = answer("Yes: the figure is their score", columns=columns)
    no = answer("No, they are two", columns={"score": None})
    _ask_if_alike(table, shown.str.replace(AFTER_A_NAME, "$2"), yes, no)


def _may_hold_figures(table: Table) -> bool:
    options = table.options
    return options.drop_brackets is None and not options.exact_names and table.sheet.is_table


def _ask_if_alike(table: Table, bare: pl.Series, *answers: Answer) -> None:
    """Asks about two names whose bare forms are the same, unless any such meet as players do."""
    matches, bare = table.matches, fold(bare)
    if bare.is_unique().all():
        return
    numbers = bare.rank("dense").to_numpy()
    # A heading that was skipped is no player.
    has_played = np.bincount(matches.players, minlength=len(bare)) > 0
    shown, bare = matches.names.shown.filter(has_played), bare.filter(has_played)

    def meet_within(count: int) -> bool:
        sizes = np.diff(matches.starts[: count + 1])
        match_of = np.repeat(np.arange(len(sizes)), sizes)
        seats = pl.Series(match_of << 32 | numbers[matches.players[: len(match_of)]])
        return seats.n_unique() < len(seats)

    # Numbered players meet at once, which spares a long file the whole search.
    if not (bare.is_unique().all() or any(map(meet_within, (_MOST_ROWS_LOOKED_AT, len(matches))))):
        alike = shown.filter(bare == bare.filter(bare.is_duplicated()).min()).sort()
        raise table.sheet.ask(f'Are "{alike[0]}" and "{alike[1]}" one player?', *answers)


CHECKS = (
    partners_left_out,
    partners_or_rivals,
    opponent_left_unused,
    opponents_not_named,
    two_names_for_one,
    scores_in_names,
    several_names_in_a_cell,
    teams_or_ties,
    spellings_that_meet,
    figures_in_brackets,
)
