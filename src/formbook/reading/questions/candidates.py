"""The readings that a sheet's contents allow, as to who played.

They are only ever offered, since contents can't tell a winner from a loser.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Any

from formbook.reading.cells.lists import FIXTURE, holds_lists
from formbook.reading.cells.values import DRAW_WORDS, ORDINAL, is_result
from formbook.reading.columns.choosing import figures_beside_names
from formbook.reading.columns.contents import Contents
from formbook.reading.columns.detection import has_records, marked_pairs
from formbook.reading.columns.headers import NOT_SCORES, player_over, role_of
from formbook.reading.columns.layouts import Finder
from formbook.reading.columns.reshaping import ROUND
from formbook.reading.columns.roles import PAIRS, Roles
from formbook.reading.columns.scores_apart import BETWEEN_NAMES
from formbook.wording import listing

_SENTENCE = (
    r"\S (?:beats?|defeat(?:s|ed)|def\.?|d\.|(?:lost|loses) to|won against|drew(?: with)?) \S"
)
_MAY_HEAD_IDS = ("", "side", "player", "team", "side-result")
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
    in_one_cell = list(_in_one_cell(contents))
    found += (one for one in in_one_cell if one.roles == {"players": finder.columns("players")})
    found += (*_in_columns(contents, finder), *in_one_cell)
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
    others = ("status", "date", "side-result")
    return [at for at in names if role_of(contents.headers[at]) not in others]


def _ids(contents: Contents) -> list[int]:
    ids = [at for at in contents.figures if all(map(str.isdecimal, contents.values[at]))]
    ids = [at for at in ids if role_of(contents.headers[at]) in _MAY_HEAD_IDS]
    ids = [at for at in ids if player_over(title := contents.headers[at]) == title]
    return [at for at in ids if len(contents.values[at]) > 2]


def titles_of(contents: Contents, columns: list[int]) -> str:
    return listing([contents.sheet.title(column) for column in columns], 6)


def _two_sides(
    contents: Contents,
    a: list[int],
    b: list[int],
    roles: tuple[str, ...] = ("a", "b"),
    *,
    is_marked: bool = False,
) -> Candidate:
    rule = f"{titles_of(contents, a)} played against {titles_of(contents, b)}"
    return Candidate(dict(zip(roles, (a, b), strict=True)), rule, is_marked=is_marked)


def _in_columns(contents: Contents, finder: Finder) -> Iterator[Candidate]:
    names = _names(contents)
    # A deck or a character may well meet itself.
    marked = marked_pairs(contents.headers, names)
    marked = [one for one in marked if contents.differ(*one[:2], but_for=0.5)]
    for a, b, roles in marked_pairs(contents.headers, ids := _ids(contents)):
        marked += [(a, b, roles)] * any(contents.echoes(at, [a, b]) for at in {*ids} - {a, b})
    numbered = [finder.found["side", number][0] for number in finder.numbered_sides]
    groups = [numbered] if len(numbered) > 2 else contents.pools(names)
    if not groups and not marked:
        groups = _named_as_winners(contents, names)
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
        half, titles = len(group) // 2, titles_of(contents, group)
        if len(group) == 2:
            yield from _vouched_for(contents, *group)
        if len(group) == 2 * half:
            yield _two_sides(contents, group[:half], group[half:])
            yield _two_sides(contents, group[::2], group[1::2])
        if len(group) > 2:
            yield Candidate({"players": group}, f"{titles} each played for themselves")
        if len(group) == 3:
            yield from (_two_sides(contents, [a], [b]) for a, b in combinations(group, 2))


def _named_as_winners(contents: Contents, names: list[int]) -> list[list[int]]:
    """The columns whose names turn up, row by row, under "winner"."""
    for winner in (at for at in names if contents.words(at) == {"winner"}):
        sides = [at for at in names if at != winner and contents.repeats(winner, [at]).any()]
        if len(sides) == 2 and contents.echoes(winner, sides):
            return [sides]
    return []


def _numbered_teams(contents: Contents, names: list[int]) -> Iterator[Candidate]:
    """Two runs of headers that differ only in their numbers, such as w1 to w4 and l1 to l4."""
    stems = {at: re.sub(r"\d+", "#", contents.headers[at]) for at in names}
    runs = [[at for at in names if stems[at] == stem] for stem in dict.fromkeys(stems.values())]
    teams = [run for run in runs if len(run) > 1 and "#" in stems[run[0]]]
    for a, b in combinations(teams[:_MOST_PAIRED], 2):
        ours, theirs = ({name for at in team for name in contents.values[at]} for team in (a, b))
        if len(a) == len(b) and ours & theirs:
            marks = marked_pairs(contents.headers, [a[0], b[0]])
            is_ordered = (a[0], b[0], ("winner", "loser")) in marks
            yield _two_sides(contents, a, b, ("winner", "loser") if is_ordered else ("a", "b"))


def _vouched_for(contents: Contents, a: int, b: int) -> Iterator[Candidate]:
    """Two columns that the file shows to be the sides, though their headers are no known pair."""
    is_beaten = (contents.words(a), contents.words(b)) == ({"winner"}, {"opponent"})
    if is_beaten and contents.differ(a, b, but_for=0):
        yield _two_sides(contents, [a], [b], ("winner", "loser"), is_marked=True)
    # As where a winner is "east" or "west", and those head the names.
    titles = {contents.headers[at].casefold() for at in (a, b)}
    for at, values in enumerate(contents.values):
        is_headed = {"winner", "win", "result"} & contents.words(at)
        if is_headed and values.keys() - DRAW_WORDS == titles:
            yield _two_sides(contents, [a], [b], is_marked=True)


def _in_one_cell(contents: Contents) -> Iterator[Candidate]:
    for at in contents.of_kind("name"):
        cells, title = contents.values[at], contents.sheet.title(at)
        if contents.mostly(at, rf"\S{BETWEEN_NAMES}\W?[^\W\d]"):
            yield Candidate(
                {"fixture": [at], "score": [at]}, f"{title} has the sides and the score"
            )
        elif contents.mostly(at, _SENTENCE):
            yield Candidate({"sentence": [at]}, f"{title} says so")
        elif sum(len(re.findall(FIXTURE, cell)) == 1 for cell in cells) > 0.8 * len(cells):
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
        keyless: Roles = {"match": [], "player": [player]}
        if len(contents.values[player]) == contents.rows and not has_records(contents.headers):
            yield Candidate(keyless, f"each row is a player, under {title}, in one match")
        elif len(contents.sheet) - contents.rows > 1:
            rule = f"each row is a player, under {title}, and blank rows part the matches"
            yield Candidate(keyless, rule, {"blocks": True})
        for key in keys:
            runs = contents.runs(key)
            is_match = [len({cells[row] for row in run}) == len(run) > 1 for run in runs]
            is_key = len(runs) > 1 and sum(is_match) >= 0.8 * len(runs) - 0.2 * (len(runs) > 2)
            if is_key and key != player:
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
    columns = [at for at in columns if not NOT_SCORES & contents.words(at)]
    # Under "Ann score" and "Bob score", other figures are no players'.
    said = [at for at in contents.figures if player_over(title := contents.headers[at]) != title]
    figure = {
        at: contents.headers[at].replace(player_over(contents.headers[at]), "") for at in said
    }
    said = [at for at in said if [*figure.values()].count(figure[at]) > 1] or said
    columns = said if len(set(said).intersection(columns)) > 1 else columns
    winners = (
        contents.values[at] for at in contents.of_kind("name") if "winner" in contents.words(at)
    )
    for named in winners:
        # A winner's name shows whose the columns are, even if that is "Player".
        if any(player_over(contents.headers[at]).casefold() in named for at in said):
            columns = said
    if len(columns) > 1 and not {"player", "team"} & set(map(role_of, contents.headers)):
        rule = f"each player has a column, as {titles_of(contents, columns)} do, and the"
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
            rule = f"it is a wall chart of rounds, with names under {titles_of(contents, names)}"
            yield Candidate({"player": names, "rounds": rounds}, rule, {"mirrored": True})
