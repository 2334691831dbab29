"""Roles that a sheet's cells suggest, whatever its headers say. They are only ever offered."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations, groupby, pairwise

from formbook.reading.cells.lists import holds_lists
from formbook.reading.cells.values import is_result
from formbook.reading.sheet import Rows

Guess = dict[str, list[int]]

# In fewer, a column of ones and twos may as well be scores.
_FEWEST_ROWS_TO_TELL = 8
_MOST_FIGURES_TO_CHOOSE_FROM = 2
_KINDS = {
    "date": r"(?i)(\d{1,4}[-/. ]+(\d\d?|[a-z]{3,})|[a-z]{3,} \d\d?)[-/., ]+\d{2,4}\b.*",
    "time": r"[012]?\d:[0-5][05]",
    "number": r"[-+]?[\d.,]*[\d½]",
    "scores": r"([\d½]+(\.5|/2)?(\(\d+\))? *[-–:] *[\d½]+(\.5|/2)?(\(\d+\))?[ ,;]*)+",
    "name": r"(?!\d+[-: ]).*[^\W\d_].*",
}


def guesses(rows: Rows, unknown: set[int]) -> Iterator[Guess]:
    """The likeliest first. `unknown` are the columns whose headers may be names."""
    columns = [[cell.casefold() for cell in column] for column in zip(*rows, strict=True)]
    of_kind: dict[str, list[int]] = {kind: [] for kind in (*_KINDS, "result", "")}
    for index, column in enumerate(columns):
        of_kind[_kind([cell for cell in column if cell.strip("-–")])].append(index)
    numbers = [at for at in of_kind["number"] if not _counts_up(columns[at])]
    if len(rows) < _FEWEST_ROWS_TO_TELL:
        numbers = sorted(numbers + [at for at in of_kind["result"] if columns[at][0].isdigit()])
    date = {"date": of_kind["date"][:1]} if of_kind["date"] else {}
    names = _sharing_names(columns, of_kind["name"])
    if names:
        found = _by_match(columns, names, numbers, of_kind)
    else:
        found = _by_player_or_list(columns, numbers, of_kind)
    for guess in chain(found, _by_header(columns, of_kind, unknown)):
        yield from [guess | date, guess] if date else [guess]


def _kind(cells: list[str]) -> str:
    if not cells:
        return ""
    if all(map(is_result, cells)):
        return "result"
    for kind, pattern in _KINDS.items():
        if sum(bool(re.fullmatch(pattern, cell[:100])) for cell in cells) >= 0.8 * len(cells):
            return kind
    return ""


def _counts_up(column: list[str]) -> bool:
    numbers = [int(cell) for cell in column if cell.isdecimal() and len(cell) < 15]
    return len(numbers) > 3 and all(one < other for one, other in pairwise(numbers))


def _sharing_names(columns: list[list[str]], texts: list[int]) -> list[int]:
    """The columns that draw on one pool of names."""
    pools = {at: set(columns[at]) - {""} for at in texts[:40]}
    shared = {
        at
        for pair in combinations(pools, 2)
        if 4 * len(pools[pair[0]] & pools[pair[1]]) >= min(len(pools[one]) for one in pair)
        and columns[pair[0]] != columns[pair[1]]
        for at in pair
    }
    if shared or len(texts) not in (2, 4) or len(columns[0]) > 5:
        return sorted(shared)
    # In a few rows nobody need play twice. But a place repeats, and a code is short.
    varied = all(len(pool) > (len(columns[0]) > 1) for pool in pools.values())
    return texts if varied and all(max(map(len, pool)) > 1 for pool in pools.values()) else []


def _by_match(
    columns: list[list[str]], names: list[int], numbers: list[int], of_kind: dict[str, list[int]]
) -> Iterator[Guess]:
    def echoes(at: int) -> bool:
        rows = zip(columns[at], *(columns[other] for other in names if other != at), strict=True)
        said = [cell in others for cell, *others in rows if cell]
        return sum(said) >= 0.8 * len(said)

    winner = [at for at in names if echoes(at)][-1:] if len(names) > 2 else []
    names = [at for at in names if at not in winner]
    half = len(names) // 2
    sides = {"a": names[:half], "b": names[half:]} if len(names) == 2 * half else {}
    # A score stands after its player more often than before.
    numbers = sorted(numbers, key=lambda at: at < names[0])
    numbered = [at for at in numbers if set(columns[at]) <= {"1", "2", ""}]
    few = len(columns[0]) < _FEWEST_ROWS_TO_TELL
    if winner:
        yield (sides if half == 1 and sides else {"players": names}) | {"winner": winner}
    if len(numbers) >= len(names) > 2:
        yield {"players": names, "score": sorted(numbers[: len(names)])}
    if sides:
        if of_kind["scores"]:
            yield sides | {"score": of_kind["scores"]}
        if len(scores := [at for at in numbers if at not in numbered or few]) > 1:
            yield sides | {"score-a": [min(scores[:2])], "score-b": [max(scores[:2])]}
        yield from (sides | {"result": [at]} for at in of_kind["result"])
        others = [at for at in of_kind["name"] if at not in names and len(set(columns[at])) <= 4]
        yield from (sides | {"winner": [at]} for at in (*numbered, *others)[:4])
        # Backgammon is played to an odd number of points.
        lengths = [at for at in numbers if set(columns[at]) <= {*map(str, range(1, 26, 2))}]
        length = {"length": lengths} if len(lengths) == 1 else {}
        yield {"winner": names[:half], "loser": names[half:]} | length
    if len(names) > 2:
        yield {"ranking": names}


def _by_player_or_list(
    columns: list[list[str]], numbers: list[int], of_kind: dict[str, list[int]]
) -> Iterator[Guess]:
    texts = of_kind["name"][:10]
    lists = [at for at in texts if sum(map(holds_lists, columns[at])) >= 0.8 * len(columns[at])]
    for at in lists[:1]:
        for other in texts:
            named = [one in cell for one, cell in zip(columns[other], columns[at], strict=True)]
            if other != at and sum(named) >= 0.8 * len(named):
                yield {"players": [at], "winner": [other]}
    keys = sorted(range(min(len(columns), 40)), key=lambda at: -len(_runs(columns[at])))
    keys = [at for at in keys if Counter(_runs(columns[at]))[1] < 0.2 * len(_runs(columns[at]))]
    for key in keys[:2]:
        figures = [at for at in numbers if at != key]
        places = [
            at for at in figures if columns[at].count("1") >= max(len(_runs(columns[key])) - 1, 2)
        ]
        role, standing = ("place", places) if places else ("score", figures)
        players = [at for at in texts if at != key and len(set(columns[at])) < len(columns[at])]
        # Among many columns of figures, any choice would be blind.
        for player in players[:2] if 0 < len(standing) <= _MOST_FIGURES_TO_CHOOSE_FROM else []:
            yield {"match": [key], "player": [player], role: standing[:1]}
    yield from ({"ranking": [at]} for at in lists[:1] if _may_be_rankings(columns[at]))


def _by_header(
    columns: list[list[str]], of_kind: dict[str, list[int]], unknown: set[int]
) -> Iterator[Guess]:
    """A column for each player, as on a score pad."""
    figures = sorted(unknown.intersection(of_kind["number"] + of_kind["result"]))
    figures = [at for at in figures if not _counts_up(columns[at])]
    if len(figures) > 1 and len(unknown.intersection(of_kind["name"])) < 2:
        rows = zip(*(columns[at] for at in figures), strict=True)
        placed = sum("1" in row and "0" not in row for row in rows) >= 0.8 * len(columns[0])
        yield {"place" if placed else "score": figures}


def _may_be_rankings(column: list[str]) -> bool:
    """ "Lee, Ann" is a name, and "Ann v Bob" a fixture."""
    return not all(cell.count(",") == 1 or re.search(r" vs?\.? ", cell) for cell in column)


def _runs(column: list[str]) -> list[int]:
    """The lengths of the runs of equal cells."""
    return [len(list(run)) for _, run in groupby(column)]
