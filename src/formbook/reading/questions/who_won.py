"""The ways in which a sheet may say who won, among a candidate's players."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

from formbook.reading.cells.results import LETTER_BEFORE_A_SCORE
from formbook.reading.cells.values import DRAW_WORDS, TIME, is_result
from formbook.reading.columns.contents import Contents
from formbook.reading.columns.detection import marked_pairs
from formbook.reading.columns.headers import NOT_SCORES, SCORE_WORDS, is_won_by_lowest
from formbook.reading.columns.remarks import marked_results
from formbook.reading.columns.roles import Roles
from formbook.reading.columns.scores_apart import AFTER_A_NAME
from formbook.reading.columns.words import words_of
from formbook.reading.questions.candidates import Candidate, titles_of
from formbook.reading.questions.codes import FIRST, readings_of
from formbook.reading.vocabulary import phrases

_OUTCOMES = set(phrases("headers", "outcomes"))
_COUNTED = ("wins", "draws", "losses")
_FIGURES = r"^\[?-?[\d.]+(?: ?[,;|] ?-?[\d.]+)+\]?$"


def who_won(contents: Contents, who: Candidate) -> Iterator[Candidate]:
    """What may say who won, among these players. The likeliest come first."""
    named = [column for columns in who.roles.values() for column in columns]
    free = [at for at in range(len(contents.headers)) if at not in named and contents.values[at]]
    free = [at for at in free if contents.kinds[at] != "date"]
    free.sort(key=lambda at: not (_OUTCOMES | set(SCORE_WORDS)) & contents.words(at))
    figures = [at for at in free if at in contents.figures and not NOT_SCORES & contents.words(at)]
    if "player" in who.roles:
        yield from _of_each_player(contents, who, free, figures)
        return
    title = contents.sheet.title
    if len(named) == len(who.roles) or "players" in who.roles:
        yield from _in_their_cells(contents, who, named)
    is_named = any({"winner", "loser"} & contents.words(at) for at in free)
    for at in free:
        if _is_a_part_of(contents, at, named) or contents.echoes(at, named):
            free, is_named = [other for other in free if other != at], True
            if "loser" not in contents.words(at):
                yield Candidate({"winner": [at]}, f"{title(at)} names the winner")
            if "players" not in who.roles and "winner" not in contents.words(at):
                yield Candidate({"loser": [at]}, f"{title(at)} names the loser")
    if "players" in who.roles:
        lists = [at for at in free if len(named) == 1 and contents.mostly(at, _FIGURES)]
        yield from _of_a_field(contents, named, sorted(figures), lists)
        return
    yield from _by_counts(contents, figures)
    coded = [at for at in free if contents.has_codes(at)]
    hinted = [at for at in free if _OUTCOMES & contents.words(at)]
    hinted += [at for at in coded if at not in hinted and all(map(is_result, contents.values[at]))]
    for at in (at for at in hinted if who.pair and names_a_side(contents, at, named)):
        yield Candidate({"winner": [at]}, f"{title(at)} names the winner's side")
    yield from _by_flags(
        contents, [at for at in hinted if contents.values[at].keys() <= {"0", "1"}]
    )
    yield from _by_codes(contents, hinted)
    yield from _by_scores(contents, who, free, figures)
    if not (is_named or any(_OUTCOMES & contents.words(at) for at in coded)):
        yield from _by_position(contents, who)
    others = [at for at in free if at not in hinted and not NOT_SCORES & contents.words(at)]
    yield from _by_codes(contents, others)
    for at in figures:
        if any(cell.startswith("-") for cell in contents.values[at]):
            yield Candidate({"margin": [at]}, f"{title(at)} is the first side's lead")


def names_a_side(contents: Contents, column: int, named: list[int]) -> bool:
    """As "left" under "choice" does, beside "left model" and "right model"."""
    if not _OUTCOMES & contents.words(column):
        return False
    headers = [contents.words(at) for at in named]
    said = [set(words_of(cell)) for cell in contents.values[column].keys() - DRAW_WORDS]
    fitting = [sum(words <= header for header in headers) for words in said]
    is_worded = not any(word.isdigit() for words in said for word in words)
    return is_worded and set(fitting) == {1}


def _is_a_part_of(contents: Contents, column: int, named: list[int]) -> bool:
    """Its cell is nearly always one of a list of players, or a word of one player's name."""
    gap = " " * (len(named) > 1)
    if contents.kinds[column] != "name" or (gap and "winner" not in contents.words(column)):
        return False
    rows = zip(contents.cells[column], *(contents.cells[at] for at in named), strict=True)
    within = (f"{gap}{cell}{gap}" in f" {' '.join(names)} " for cell, *names in rows)
    return sum(within) > 0.8 * contents.rows


def _in_their_cells(contents: Contents, who: Candidate, named: list[int]) -> Iterator[Candidate]:
    if who.pair and 2 * (marked_results(contents.sheet, named) >= 0).sum() > contents.rows:
        yield Candidate({"winner": named}, "the mark after a name says who won")
    if all(contents.mostly(at, AFTER_A_NAME) for at in named):
        roles = {"score-a": named[:1], "score-b": named[1:]} if who.pair else {"score": named}
        yield Candidate(roles, "the highest figure after a name wins")
        yield Candidate(roles, "the lowest figure after a name wins", {"lower_wins": True})


def _by_counts(contents: Contents, figures: list[int]) -> Iterator[Candidate]:
    counts = {word: at for word in _COUNTED for at in figures if contents.words(at) == {word}}
    if {"wins", "losses"} <= counts.keys():
        columns = list(counts.values())
        yield Candidate({"counts": columns}, f"{titles_of(contents, columns)} count matches")


def _by_position(contents: Contents, who: Candidate) -> Iterator[Candidate]:
    for sides in permutations(who.roles.values()) if who.pair == ("a", "b") else ():
        roles: Roles = {"winner": sides[0], "loser": sides[1], "a": [], "b": []}
        if all(contents.words(at) != {"winner"} for at in sides[1]):
            yield Candidate(roles, f"the winner is always under {titles_of(contents, sides[0])}")


def _by_flags(contents: Contents, flags: list[int]) -> Iterator[Candidate]:
    """A column for each side's win. Where neither has a 1, one column alone would hide a draw."""
    for a, b in pairwise(sorted(flags)):
        if ("1", "1") not in zip(contents.cells[a], contents.cells[b], strict=True):
            rule = f"{titles_of(contents, [a, b])} mark each side's wins, and neither marks a draw"
            yield Candidate({"score-a": [a], "score-b": [b]}, rule, {"means": {"0-0": "draw"}})


def _by_codes(contents: Contents, columns: list[int], whose: str = FIRST) -> Iterator[Candidate]:
    for at in columns:
        codes = [contents.spellings[code] for code, _ in contents.values[at].most_common()]
        rule = f"under {contents.sheet.title(at)}, "
        if contents.mostly(at, rf"^{LETTER_BEFORE_A_SCORE}\d"):
            yield Candidate({"result": [at]}, f"{rule}the letter is the first side's result")
        elif contents.has_codes(at):
            for means, said in readings_of(codes, whose):
                yield Candidate({"result": [at]}, rule + said, {"means": means})
        elif contents.kinds[at] != "scores" and 2 * sum(map(is_result, codes)) > len(codes):
            yield Candidate({"result": [at]}, f"{rule}the result is the first side's")


def _by_scores(
    contents: Contents, who: Candidate, free: list[int], figures: list[int]
) -> Iterator[Candidate]:
    def with_lower(roles: Roles, columns: list[int], also_lower: bool) -> Iterator[Candidate]:
        what = "score" if len(columns) <= len(roles) else "scores, set by set,"
        rule = f"{what} under {titles_of(contents, columns)} win{'s' * (what == 'score')}"
        yield Candidate(roles, f"the higher {rule}")
        if also_lower:
            yield Candidate(roles, f"the lower {rule}", {"lower_wins": True})

    clock = r"([01]?\d|2[0-3]):[0-5][05](:00)?"
    cells = [at for at in free if contents.kinds[at] == "scores"]
    cells = [at for at in cells if not all(re.fullmatch(clock, one) for one in contents.values[at])]
    alone = [one for at in cells[:3] for one in with_lower({"score": [at]}, [at], len(cells) == 1)]
    together = [_added_up(contents, [at]) for at in cells[:1] if contents.mostly(at, r"\d[ ,;]+\d")]
    if len(cells := sorted(cells)) > 1:
        together = [_added_up(contents, cells), *with_lower({"score": cells}, cells, False)]
    # Under "Q1" to "Q4", no one column is likely to decide.
    titles = {re.sub(r"\d+", "", contents.headers[at]) for at in cells}
    is_a_run = len(cells) > len(titles) == 1 and all(titles)
    yield from (*together, *alone) if is_a_run else (*alone, *together)
    starts = [min(columns) for columns in who.roles.values()]
    turned = starts[0] > starts[-1]
    pairs = [(a, b) for a, b, _ in marked_pairs(contents.headers, figures)]
    if periods := _periods(contents, pairs, starts) or _repeated(contents, figures, turned):
        yield _added_up(contents, periods)
        yield from with_lower({"score-a": periods[::2], "score-b": periods[1::2]}, periods, False)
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


def _periods(contents: Contents, pairs: list[tuple[int, int]], sides: list[int]) -> list[int]:
    """Numbered pairs of figures, such as "home q1" and "away q1", with the first side's first."""
    own = contents.words(sides[0]) - contents.words(sides[-1])
    pairs = [(a, b) for a, b in pairs if contents.words(a) - contents.words(b) <= own]
    stems = [re.sub(r"\d+(?:st|nd|rd|th)?", "#", contents.headers[a]) for a, _ in pairs]
    run = [pair for pair, stem in zip(pairs, stems, strict=True) if stems.count(stem) > 1]
    return [at for pair in run for at in pair]


def _repeated(contents: Contents, figures: list[int], turned: bool) -> list[int]:
    """A run of figures for each side, under the same headers, as in "Q1, Q2" twice."""
    titles = dict.fromkeys(filter(None, contents.headers))
    headed = ([at for at in figures if contents.headers[at] == title] for title in titles)
    pairs = [sorted(pair, reverse=turned) for pair in headed if len(pair) == 2]
    return [at for pair in pairs for at in pair] * (len(pairs) > 1)


def _added_up(contents: Contents, periods: list[int]) -> Candidate:
    rule = f"the scores under {titles_of(contents, periods)} add up, and the higher total wins"
    return Candidate({"periods": periods}, rule)


def _of_a_field(
    contents: Contents, named: list[int], figures: list[int], lists: list[int]
) -> Iterator[Candidate]:
    beside = [[at + step for at in named] for step in (1, len(named), -1, 2)]
    beside = [one for one in beside if len(named) > 1 and set(one) <= set(figures)]
    for columns in (*beside, *([at] for at in lists)):
        titles = titles_of(contents, columns)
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
        firsts = values["1"] + values["1st"] + values["1."]
        return "0" not in values and 1.25 * firsts >= len(runs)

    def lowest(at: int) -> Candidate:
        return Candidate(
            {"score": [at]}, f"the lowest under {title(at)} wins", {"lower_wins": True}
        )

    def names_one(cells: list[str]) -> bool:
        players = contents.cells[who.roles["player"][0]]
        named = (
            any(f"{cells[row]} ".startswith(f"{players[row]} ") for row in run) for run in runs
        )
        return not varies(cells) and 2 * sum(named) > len(runs)

    for at in (at for at in free if names_one(contents.cells[at])):
        yield Candidate({"winner": [at]}, f"{title(at)} names the winner")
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
