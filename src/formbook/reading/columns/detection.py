"""The columns that a row of headers offers for each role."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from formbook.reading.columns.headers import (
    LABEL,
    NAME_WORDS,
    NICKNAMES,
    SCORE_WORDS,
    Meaning,
    meaning_of,
    rank_of,
    role_of,
)
from formbook.reading.columns.words import words_of
from formbook.reading.vocabulary import keys_by_phrase, phrases

_SAID_OF_EACH_SIDE, _RECORDS = (set(phrases("headers", key)) for key in ("repeated", "records"))
_MARKERS = {
    tuple(pair.split()): tuple(roles.split("-"))
    for pair, roles in keys_by_phrase("markers").items()
}
_INITIALS = {
    ("w", "l"): ("winner", "loser"),
    ("h", "a"): ("home", "away"),
    ("h", "v"): ("home", "away"),
    ("w", "b"): ("white", "black"),
    ("r", "b"): ("red", "blue"),
}


class Detected(NamedTuple):
    # Columns by their headers' role and side.
    found: dict[tuple[str, str], list[int]]
    # The roles that only a doubtful header fills.
    doubtful: frozenset[str]
    # The columns of first place, second place and so on.
    ranks: list[list[int]]
    # Every column that names a side, such as its id beside its name.
    labels: dict[str, list[int]]


def detect(headers: Sequence[str], taken: set[int]) -> Detected:
    headers = ["" if column in taken else header for column, header in enumerate(headers)]
    meanings = {
        column: meaning
        for column, header in enumerate(_repeats_numbered(initials_spelled(headers)))
        if (meaning := meaning_of(header))
    }
    if {("player", "1"), ("first", "player")} <= set(map(words_of, headers)):
        # That says who began.
        meanings.pop(list(map(words_of, headers)).index(("first", "player")), None)
    meanings = _with_like_scores(_with_opponents(meanings, headers))
    rivals: dict[tuple[str, str], dict[int, Meaning]] = defaultdict(dict)
    for column, meaning in _with_partners(_nicknames_numbered(meanings)).items():
        rivals[meaning.role, meaning.side][column] = meaning
    found = {key: _plainest(key[0], meanings) for key, meanings in rivals.items()}
    doubtful = [key[0] for key, columns in found.items() if rivals[key][columns[0]].doubt]
    if ("date", "") in found:
        # A form's own timestamp is when it was filled in, and may stand beside the day of play.
        found["date", ""].sort(key=lambda column: "date" not in words_of(headers[column]))
    if ("match", "") in found:
        found["match", ""] += found.get(("stage", ""), [])
    # Under "played" may stand a date, or yes and no.
    if played := [at for at, header in enumerate(headers) if words_of(header) == ("played",)]:
        found.setdefault(("status", ""), played)
    labels = {side: list(columns) for (role, side), columns in rivals.items() if role == "side"}
    return Detected(found, frozenset(doubtful), _ranks(headers, found), labels)


def initials_spelled(headers: Sequence[str]) -> Sequence[str]:
    """Where "W team" stands beside "L team", W is the winner in every header."""
    words = list(map(words_of, headers))

    def beside_both(initials: tuple[str, str], known: set[str]) -> bool:
        a, b = ({frozenset(said) - {one} for said in words if one in said} for one in initials)
        return any(rest & known and all(map(str.isdigit, rest - known)) for rest in a & b)

    for initials, sides in _INITIALS.items():
        # So it is where "H score" and "A score" stand beside "home" and "away".
        is_scored = all(any(side in said for said in words) for side in sides)
        beside = NAME_WORDS.union(SCORE_WORDS if is_scored else ())
        if beside_both(initials, beside):
            spelled = dict(zip(initials, sides, strict=True))
            return [" ".join(spelled.get(word, word) for word in said) for said in words]
    return headers


def _repeats_numbered(headers: Sequence[str]) -> list[str]:
    """Such as "Player, Score, Player, Score"."""
    # pandas saves a second "Score" as "Score.1".
    bare = (one[:-2] if one.endswith(".1") and one[:-2] in headers else one for one in headers)
    words = ["".join(words_of(header)) for header in bare]
    words = [{"g": "goals", "r": "runs"}.get(word, word) for word in words]
    counts, seen = Counter(words), Counter[str]()
    numbered = []
    for header, word in zip(headers, words, strict=True):
        seen[word] += 1
        repeats = counts[word] > 1 and word in _SAID_OF_EACH_SIDE
        numbered.append(f"{word} {seen[word]}" if repeats else header)
    return numbered


def _nicknames_numbered(meanings: dict[int, Meaning]) -> dict[int, Meaning]:
    """Red and blue are the first and second side, from the left. So are red and black."""
    sides = list(dict.fromkeys(one.side for one in meanings.values() if one.role == "side"))
    sides = [side for side in sides if side not in ("winner", "loser")]
    if len(sides) != 2 or not NICKNAMES.intersection(sides):
        return meanings
    if "2" in sides and "challenger" not in sides:
        # Beside an opponent, "red" counts cards.
        return meanings
    numbers = dict(zip(sides, "12", strict=True))
    return {
        column: meaning._replace(side=numbers.get(meaning.side, meaning.side))
        for column, meaning in meanings.items()
    }


def _with_opponents(meanings: dict[int, Meaning], headers: Sequence[str]) -> dict[int, Meaning]:
    """Against "opponent 1" and "opponent 2", "player 1" and "player 2" are a team."""
    sides = {at: one for at, one in meanings.items() if one.role == "side" and one.side.isdigit()}
    theirs = [at for at in sides if "opponent" in words_of(headers[at])]
    if not any(sides[at].part.isdigit() for at in theirs):
        return meanings
    ours = {
        at: one._replace(side="1", part=one.side) for at, one in sides.items() if at not in theirs
    }
    return meanings | ours


def _with_like_scores(meanings: dict[int, Meaning]) -> dict[int, Meaning]:
    """One side's wins are not set against the other's points, if both have points."""
    scores = {(one.doubt, one.side) for one in meanings.values() if one.role == "side-score"}
    shared = {doubt for doubt, count in Counter(doubt for doubt, _ in scores).items() if count > 1}
    return {
        at: one
        for at, one in meanings.items()
        if one.role != "side-score" or not shared or one.doubt in shared
    }


def _with_partners(meanings: dict[int, Meaning]) -> dict[int, Meaning]:
    """A column headed just "partner" belongs to the side on its left."""
    return {
        column: left._replace(part="partner")
        if meaning.role == "partner" and (left := meanings.get(column - 1)) and left.role == "side"
        else meaning
        for column, meaning in meanings.items()
    }


def _plainest(role: str, meanings: dict[int, Meaning]) -> list[int]:
    """Of the columns that claim a role, those that fill it."""
    parts = {meaning.part for meaning in meanings.values()}
    whole = [meaning.doubt for meaning in meanings.values() if not meaning.part]
    if len(parts) > 1 and whole:
        if role != "side":
            # A match's score outranks those of its halves or sets.
            parts = {""}
        elif min(whole) >= LABEL and len(parts) > 2:
            parts.remove("")
    least: dict[str, int] = {}
    for meaning in meanings.values():
        least[meaning.part] = min(meaning.doubt, least.get(meaning.part, meaning.doubt))
    return [
        column
        for column, meaning in meanings.items()
        if meaning.part in parts and meaning.doubt == least[meaning.part]
    ]


def _ranks(headers: Sequence[str], found: dict[tuple[str, str], list[int]]) -> list[list[int]]:
    """Nothing unless they run from first place without a gap."""
    ranks: dict[int, list[int]] = defaultdict(list)
    for column, header in enumerate(headers):
        if rank := rank_of(header):
            ranks[rank].append(column)
    if not ranks:
        return []
    if 1 not in ranks:
        ranks[1] = found.get(("side", "winner"), [])
        ranks[max(ranks) + 1] = found.get(("side", "loser"), [])
    ordered = [ranks.get(rank, []) for rank in range(1, len(ranks) + 1)]
    ordered += [[column] for column, header in enumerate(headers) if words_of(header) == ("last",)]
    if not all(ordered[: max(rank for rank in ranks if ranks[rank])]):
        return []
    return [columns for columns in ordered if columns]


def marked_pairs(
    headers: Sequence[str], columns: list[int]
) -> list[tuple[int, int, tuple[str, ...]]]:
    """Two columns whose headers differ only in the mark of a side, and those sides' roles."""
    found, words = [], {at: set(words_of(headers[at])) for at in columns}
    for one, other in sorted(permutations(columns, 2), key=sorted):
        a, b = words[one], words[other]
        if len(a) == len(b) and (roles := _MARKERS.get((*(a - b), *(b - a)))):
            found.append((one, other, roles))
        elif a and b == a | {"opponent"} != a:
            found.append((one, other, ("a", "b")))
    return found


def blocks(headers: Sequence[str]) -> list[range]:
    """Runs of headers between blank ones. Tables that stand side by side are kept apart so."""
    gaps = [-1, *(column for column, header in enumerate(headers) if not header), len(headers)]
    return [range(a + 1, b) for a, b in pairwise(gaps) if b > a + 1]


def has_records(headers: Sequence[str]) -> bool:
    """Columns that sum up many matches."""
    return any("".join(words_of(header)) in _RECORDS for header in headers)


def is_league_table(headers: Sequence[str]) -> bool:
    return len(headers) > 1 and any(role_of(header) in ("player", "team") for header in headers)
