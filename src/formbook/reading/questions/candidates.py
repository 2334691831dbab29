"""The readings that a sheet's contents allow: first who played, and then who won.

They are only ever offered, since contents can't tell a winner from a loser.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise, permutations
from typing import Any

from formbook.reading.cells.lists import FIXTURE, holds_lists
from formbook.reading.cells.values import DRAW_WORDS, ORDINAL, TIME, is_result
from formbook.reading.columns.choosing import figures_beside_names
from formbook.reading.columns.contents import Contents
from formbook.reading.columns.detection import has_records, marked_pairs
from formbook.reading.columns.headers import SCORE_WORDS, is_won_by_lowest, player_over, role_of
from formbook.reading.columns.layouts import Finder
from formbook.reading.columns.reshaping import ROUND
from formbook.reading.columns.roles import PAIRS
from formbook.reading.questions.codes import FIRST, readings_of
from formbook.reading.vocabulary import phrases
from formbook.wording import listing

Roles = dict[str, list[int]]

_NOT_SCORES, _OUTCOMES = (set(phrases("headers", key)) for key in ("not-scores", "outcomes"))
_MOST_PAIRED, _BEFORE_SCORE_PADS = 10, 4


@dataclass(frozen=True)
class Candidate:
    roles: Roles
    # Why, in words.
    rule: str
    # Further keywords of `read`.
    sets: dict[str, Any] = field(default_factory=dict)
    # The headers mark these columns as the two sides.
    is_marked: bool = False

    @property
    def pair(self) -> tuple[str, str] | None:
        return next((pair for pair in PAIRS if self.roles.keys() >= set(pair)), None)

    @property
    def key(self) -> object:
        """Two sides are the same players, whichever is the first."""
        return frozenset(map(tuple, self.roles.values())) if self.pair else str(self.roles)


def who_played(contents: Contents, given: Roles) -> list[Candidate]:
    """The likeliest first."""
    finder = Finder(contents.headers, {}, set(figures_beside_names(contents.sheet)))
    for roles in (*PAIRS, ("players",), ("ranking",), ("fixture",), ("match", "player")):
        if all(map(given.get, roles)):
            return [Candidate({role: given[role] for role in roles}, "")]
    found = [*_grids(contents)]
    if len(finder.numbered_sides) <= 2:
        for pair in PAIRS:
            if all(sides := finder.sides_of(pair)) and max(map(max, sides)) < len(contents.cells):
                found.append(_two_sides(contents, sides[0], sides[1], pair, is_marked=True))
    found += (*_in_columns(contents, finder), *_in_one_cell(contents))
    if not any(one.pair and one.is_marked for one in found):
        players = finder.columns("player")[:1] + finder.columns("team")
        players = players or _names(contents)[:_MOST_PAIRED]
        found += _row_by_row(contents, players, finder.columns("match"))
        # Only the first few are tried, and nothing else in the list could offer these.
        found[_BEFORE_SCORE_PADS:_BEFORE_SCORE_PADS] = _score_pads(contents)
    return _each_once(found)


def who_else(contents: Contents) -> list[Candidate]:
    """Whatever else could be the players, however little speaks for it."""
    names, ids = _names(contents)[:_MOST_PAIRED], _ids(contents)[:_MOST_PAIRED]

    def promise(pair: tuple[int, int]) -> tuple[int, ...]:
        a, b = (contents.values[at].keys() for at in pair)
        marks = sum(role_of(contents.headers[at]) in ("side", "player", "team") for at in pair)
        return pair[0] in names, len(a & b) > 1, marks, len(a | b), pair[0] - pair[1]

    pairs = sorted([*combinations(names, 2), *combinations(ids, 2)], key=promise, reverse=True)
    found = [_two_sides(contents, [a], [b]) for a, b in pairs if contents.differ(a, b, but_for=0.5)]
    runs = (some[at : at + 4] for some in (names, ids) for at in range(len(some) - 3))
    teams = [
        _two_sides(contents, run[:2], run[2:])
        for run in runs
        if all(contents.differ(*pair) for pair in combinations(run, 2))
    ]
    by_row = list(_row_by_row(contents, names + ids, []))
    return _each_once([*found[:6], *teams[:2], *by_row[:3], *found[6:]])


def _each_once(found: list[Candidate]) -> list[Candidate]:
    seen: dict[object, Candidate] = {}
    for one in found:
        seen.setdefault(one.key, one)
    return list(seen.values())


def _names(contents: Contents) -> list[int]:
    names = [at for at in contents.of_kind("name") if not all(map(is_result, contents.values[at]))]
    names = [at for at in names if not all(map(ORDINAL.fullmatch, contents.values[at]))]
    return [at for at in names if role_of(contents.headers[at]) not in ("status", "date")]


def _ids(contents: Contents) -> list[int]:
    ids = [at for at in contents.figures if all(map(str.isdecimal, contents.values[at]))]
    ids = [at for at in ids if role_of(contents.headers[at]) in ("", "side", "player", "team")]
    return [at for at in ids if len(contents.values[at]) > 2]


def _titles(contents: Contents, columns: list[int]) -> str:
    return listing([contents.sheet.title(column) for column in columns], 6)


def _two_sides(
    contents: Contents,
    a: list[int],
    b: list[int],
    roles: tuple[str, ...] = ("a", "b"),
    *,
    is_marked: bool = False,
) -> Candidate:
    rule = f"{_titles(contents, a)} played against {_titles(contents, b)}"
    return Candidate(dict(zip(roles, (a, b), strict=True)), rule, is_marked=is_marked)


def _in_columns(contents: Contents, finder: Finder) -> Iterator[Candidate]:
    names = _names(contents)
    # A deck or a character may well meet itself.
    marked = [
        one
        for one in marked_pairs(contents.headers, names)
        if contents.differ(*one[:2], but_for=0.5)
    ]
    for a, b, roles in marked_pairs(contents.headers, ids := _ids(contents)):
        marked += [(a, b, roles)] * any(contents.echoes(at, [a, b]) for at in {*ids} - {a, b})
    numbered = [finder.found["side", number][0] for number in finder.numbered_sides]
    groups = [numbered] if len(numbered) > 2 else contents.pools(names)
    if not groups and not marked:
        # In a few rows, or in a first round, nobody need play twice.
        varied = [at for at in names if 2 * len(contents.values[at]) > contents.values[at].total()]
        varied = [
            at for at in varied if not contents.echoes(at, [one for one in varied if one < at])
        ]
        groups = [varied] * (len(varied) in (2, 4)) or [list(pair) for pair in pairwise(varied)][:2]
    if not groups and not marked and not has_records(contents.headers):
        groups = [group for group in contents.pools(ids) if len(group) in (2, 4)]
    for a, b, roles in marked:
        if not any(a in group and len(group) > 2 for group in groups):
            yield _two_sides(contents, [a], [b], roles, is_marked=True)
    yield from _numbered_teams(contents, names)
    for group in groups:
        half, titles = len(group) // 2, _titles(contents, group)
        if len(group) == 2:
            yield from _vouched_for(contents, *group)
        if len(group) == 2 * half:
            yield _two_sides(contents, group[:half], group[half:])
            yield _two_sides(contents, group[::2], group[1::2])
        if len(group) > 2:
            yield Candidate({"players": group}, f"{titles} each played for themselves")
        if len(group) == 3:
            yield from (_two_sides(contents, [a], [b]) for a, b in combinations(group, 2))


def _numbered_teams(contents: Contents, names: list[int]) -> Iterator[Candidate]:
    """Two runs of headers that differ only in their numbers, such as w1 to w4 and l1 to l4."""
    stems = {at: re.sub(r"\d+", "#", contents.headers[at]) for at in names}
    runs = [[at for at in names if stems[at] == stem] for stem in dict.fromkeys(stems.values())]
    teams = [run for run in runs if len(run) > 1 and "#" in stems[run[0]]]
    for a, b in combinations(teams[:_MOST_PAIRED], 2):
        ours, theirs = ({name for at in team for name in contents.values[at]} for team in (a, b))
        if len(a) == len(b) and ours & theirs:
            yield _two_sides(contents, a, b)


def _vouched_for(contents: Contents, a: int, b: int) -> Iterator[Candidate]:
    """Two columns that the file shows to be the sides, though their headers are no known pair."""
    is_beaten = (contents.words(a), contents.words(b)) == ({"winner"}, {"opponent"})
    if is_beaten and contents.differ(a, b, but_for=0):
        yield _two_sides(contents, [a], [b], ("winner", "loser"), is_marked=True)
    # As where a winner is "east" or "west", and those head the names.
    titles = {contents.headers[at].casefold() for at in (a, b)}
    for at, values in enumerate(contents.values):
        if {"winner", "win", "result"} & contents.words(
            at
        ) and values.keys() - DRAW_WORDS == titles:
            yield _two_sides(contents, [a], [b], is_marked=True)


def _in_one_cell(contents: Contents) -> Iterator[Candidate]:
    for at in contents.of_kind("name"):
        cells, title = contents.values[at], contents.sheet.title(at)
        if sum(len(re.findall(FIXTURE, cell)) == 1 for cell in cells) > 0.8 * len(cells):
            yield Candidate({"fixture": [at]}, f"{title} names the two sides")
        elif not all(map(is_result, cells)) and sum(map(holds_lists, cells)) > 0.8 * len(cells):
            yield Candidate({"players": [at]}, f"{title} lists the players")
            if "players" in contents.words(at) and all(cell.count(",") == 1 for cell in cells):
                yield Candidate({"fixture": [at]}, f"{title} names the two sides")


def _row_by_row(contents: Contents, players: list[int], headed: list[int]) -> Iterator[Candidate]:
    """A row for each player, with a key that stands on each of a match's rows."""
    keys = [at for at in range(len(contents.headers))[:40] if contents.values[at]]
    keys.sort(key=lambda at: (at not in headed, -len(contents.runs(at))))
    for player in players:
        cells, title = contents.cells[player], contents.sheet.title(player)
        if len(contents.values[player]) == contents.rows and not has_records(contents.headers):
            yield Candidate(
                {"match": [], "player": [player]},
                f"each row is a player, under {title}, in one match",
            )
        elif len(contents.sheet) - contents.rows > 1:
            rule = f"each row is a player, under {title}, and blank rows part the matches"
            yield Candidate({"match": [], "player": [player]}, rule, {"blocks": True})
        for key in keys:
            runs = contents.runs(key)
            is_match = [len({cells[row] for row in run}) == len(run) > 1 for run in runs]
            if (
                key != player
                and len(runs) > 1
                and sum(is_match) >= 0.8 * len(runs) - 0.2 * (len(runs) > 2)
            ):
                rule = f"{title} is a player, and {contents.sheet.title(key)} the match"
                # Keys may begin again, as with each tournament.
                sets = {"blocks": True} if len(runs) > len(contents.values[key]) else {}
                yield Candidate({"match": [key], "player": [player]}, rule, sets)
                break


def _score_pads(contents: Contents) -> Iterator[Candidate]:
    def may_be_a_name(title: str) -> bool:
        return title[:1].isalpha() and not role_of(title) and not any(map(str.isdigit, title))

    places = [
        at for at in contents.of_kind("name") if all(map(ORDINAL.fullmatch, contents.values[at]))
    ]
    columns = [at for at in places or contents.figures if may_be_a_name(contents.headers[at])]
    columns = [at for at in columns if not _NOT_SCORES & contents.words(at)]
    # Under "Ann score" and "Bob score", other figures are no players'.
    said = [at for at in contents.figures if player_over(title := contents.headers[at]) != title]
    columns = said if len(set(said).intersection(columns)) > 1 else columns
    if len(columns) > 1 and not {"player", "team"} & set(map(role_of, contents.headers)):
        rule = f"each player has a column, as {_titles(contents, columns)} do, and the"
        yield Candidate({"score": columns}, f"{rule} highest score wins")
        yield Candidate({"place": columns}, f"{rule} lowest figure wins")


def _grids(contents: Contents) -> Iterator[Candidate]:
    """Cross-tables, where the players stand along the top too, and wall charts."""
    texts = contents.of_kind("name")
    player = next((at for at in texts if len(contents.values[at]) >= 0.9 * contents.rows), None)
    if player is None:
        return
    count, right = contents.rows, range(player + 1, len(contents.headers))
    columns = [at for at in right if contents.headers[at].casefold() in contents.values[player]]
    for start in right[: max(len(right) - count + 1, 0)] if len(columns) < 2 < count else ():
        if not any(re.search(r"[\d½]", contents.cells[start + row][row]) for row in range(count)):
            columns = list(range(start, start + count))
            if sum(contents.values[at].total() for at in columns) >= count:
                break
            columns = []
    if len(columns) > 1:
        rule = "it is a cross-table, and a cell is the result of its {}'s player"
        yield Candidate({"player": [player], "opponents": columns}, rule.format("row"))
    rounds = [
        at for at in right if 2 * sum(map(bool, map(ROUND.fullmatch, contents.cells[at]))) > count
    ]
    for names in ([player], [player, player + 1]) if len(rounds) > 1 else ():
        if names[-1] in texts:
            rule = f"it is a wall chart of rounds, with names under {_titles(contents, names)}"
            yield Candidate({"player": names, "rounds": rounds}, rule, {"mirrored": True})


def who_won(contents: Contents, who: Candidate) -> Iterator[Candidate]:
    """What may say who won, among these players. The likeliest come first."""
    named = [column for columns in who.roles.values() for column in columns]
    free = [at for at in range(len(contents.headers)) if at not in named and contents.values[at]]
    free = [at for at in free if contents.kinds[at] != "date"]
    free.sort(key=lambda at: not (_OUTCOMES | set(SCORE_WORDS)) & contents.words(at))
    figures = [at for at in free if at in contents.figures and not _NOT_SCORES & contents.words(at)]
    if "player" in who.roles:
        yield from _of_each_player(contents, who, free, figures)
        return
    title = contents.sheet.title
    is_named = any({"winner", "loser"} & contents.words(at) for at in free)
    for at in free:
        within = map(str.__contains__, contents.cells[named[0]], contents.cells[at])
        is_listed = len(named) == 1 and sum(within) > 0.8 * contents.rows
        if (is_listed and contents.kinds[at] == "name") or contents.echoes(at, named):
            free, is_named = [other for other in free if other != at], True
            if "loser" not in contents.words(at):
                yield Candidate({"winner": [at]}, f"{title(at)} names the winner")
            if "players" not in who.roles and "winner" not in contents.words(at):
                yield Candidate({"loser": [at]}, f"{title(at)} names the loser")
    if "players" in who.roles:
        yield from _of_a_field(contents, named, sorted(figures))
        return
    coded = [at for at in free if contents.has_codes(at)]
    hinted = [at for at in free if _OUTCOMES & contents.words(at)]
    hinted += [at for at in coded if at not in hinted and all(map(is_result, contents.values[at]))]
    yield from _by_codes(contents, hinted)
    yield from _by_scores(contents, who, free, figures)
    is_named |= any(_OUTCOMES & contents.words(at) for at in coded)
    if who.pair == ("a", "b") and not is_named:
        for sides in permutations(who.roles.values()):
            roles: Roles = {"winner": sides[0], "loser": sides[1], "a": [], "b": []}
            yield Candidate(roles, f"the winner is always under {_titles(contents, sides[0])}")
    others = [at for at in free if at not in hinted and not _NOT_SCORES & contents.words(at)]
    yield from _by_codes(contents, others)
    for at in figures:
        if any(cell.startswith("-") for cell in contents.values[at]):
            yield Candidate({"margin": [at]}, f"{title(at)} is the first side's lead")


def _by_codes(contents: Contents, columns: list[int], whose: str = FIRST) -> Iterator[Candidate]:
    for at in columns:
        codes = [contents.spellings[code] for code, _ in contents.values[at].most_common()]
        rule = f"under {contents.sheet.title(at)}, "
        if contents.has_codes(at):
            for means, said in readings_of(codes, whose):
                yield Candidate({"result": [at]}, rule + said, {"means": means})
        elif contents.kinds[at] != "scores" and 2 * sum(map(is_result, codes)) > len(codes):
            yield Candidate({"result": [at]}, f"{rule}the result is the first side's")


def _by_scores(
    contents: Contents, who: Candidate, free: list[int], figures: list[int]
) -> Iterator[Candidate]:
    def with_lower(roles: Roles, columns: list[int], also_lower: bool) -> Iterator[Candidate]:
        what = "score" if len(columns) <= len(roles) else "scores, set by set,"
        rule = f"{what} under {_titles(contents, columns)} win{'s' * (what == 'score')}"
        yield Candidate(roles, f"the higher {rule}")
        if also_lower:
            yield Candidate(roles, f"the lower {rule}", {"lower_wins": True})

    clock = r"([01]?\d|2[0-3]):[0-5][05](:00)?"
    cells = [at for at in free if contents.kinds[at] == "scores"]
    cells = [at for at in cells if not all(re.fullmatch(clock, one) for one in contents.values[at])]
    for at in cells[:3]:
        yield from with_lower({"score": [at]}, [at], len(cells) == 1)
    if len(cells) > 1:
        yield from with_lower({"score": sorted(cells)}, sorted(cells), False)
    starts = [min(columns) for columns in who.roles.values()]
    turned = starts[0] > starts[-1]
    pairs = [(a, b) for a, b, _ in marked_pairs(contents.headers, figures)]
    gaps = (abs(starts[0] - starts[-1]), 1, 2)
    near = [(a, b) for a, b in combinations(sorted(figures), 2) if b - a in gaps]
    # A score stands after its player more often than before, and two stand side by side.
    near.sort(key=lambda at: (at[0] < min(starts), not contents.pools([*at]), at[1] - at[0] == 2))
    pairs += [pair[::-1] if turned else pair for pair in near if not pairs or len(figures) < 6]
    pairs.sort(key=lambda pair: not set(SCORE_WORDS) & contents.words(pair[0]))
    # Once the players are settled, there is room to offer more.
    pairs = pairs[:4] if who.rule else [*pairs, *combinations(sorted(figures), 2)][:10]
    for index, (a, b) in enumerate(dict.fromkeys(pairs)):
        yield from with_lower({"score-a": [a], "score-b": [b]}, [a, b], not index)
    sets = sorted(at for at in figures if at > min(starts))
    if len(sets) in (4, 6, 10) and sets[-1] - sets[0] < len(sets):
        yield from with_lower({"score-a": sets[::2], "score-b": sets[1::2]}, sets, False)


def _of_a_field(contents: Contents, named: list[int], figures: list[int]) -> Iterator[Candidate]:
    beside = [[at + step for at in named] for step in (1, len(named), -1, 2)]
    for columns in (one for one in beside if len(named) > 1 and set(one) <= set(figures)):
        titles = _titles(contents, columns)
        yield Candidate({"score": columns}, f"the highest score under {titles} wins")
        yield Candidate({"place": columns}, f"the lowest figure under {titles} wins")
    # "Lee, Ann" is one name.
    if len(named) > 1 or any(cell.count(",") != 1 for cell in contents.values[named[0]]):
        rule = "they are listed from first place to last"
        yield Candidate({"ranking": named, "players": []}, rule)


def _of_each_player(
    contents: Contents, who: Candidate, free: list[int], figures: list[int]
) -> Iterator[Candidate]:
    key, title = who.roles.get("match"), contents.sheet.title
    runs = contents.runs(key[0]) if key else [range(contents.rows)]

    def varies(cells: list[str]) -> bool:
        return 2 * sum(len({cells[row] for row in run}) > 1 for run in runs) > len(runs)

    def holds_places(values: Counter[str]) -> bool:
        return "0" not in values and 1.25 * (values["1"] + values["1st"] + values["1."]) >= len(
            runs
        )

    def lowest(at: int) -> Candidate:
        return Candidate(
            {"score": [at]}, f"the lowest under {title(at)} wins", {"lower_wins": True}
        )

    free = [at for at in free if varies(contents.cells[at])]
    places = [at for at in free if holds_places(contents.values[at])]
    yield from (Candidate({"place": [at]}, f"{title(at)} gives the places") for at in places)
    for at in free:
        is_time = sum(map(bool, map(TIME.fullmatch, contents.cells[at]))) > 0.6 * contents.rows
        if is_time or (at in figures and is_won_by_lowest(contents.headers[at])):
            yield lowest(at)
    free = [at for at in free if at not in places and (key or who.sets)]
    coded = [at for at in free if len(contents.values[at]) <= 2 + (at not in figures)]
    yield from _by_codes(contents, coded, "its row's player")
    for at in (at for at in figures if at in free):
        yield Candidate({"score": [at]}, f"the highest under {title(at)} wins")
        yield lowest(at)
