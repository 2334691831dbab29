"""What a column's header says that it holds."""

import re
from functools import lru_cache
from typing import NamedTuple

from formbook.reading.columns.words import squashed, words_of
from formbook.reading.vocabulary import keys_by_phrase, phrases

_ROLES = keys_by_phrase("roles")
_DOUBTS = {word: doubt for doubt in (1, 2, 3) for word in phrases("headers", f"doubtful-{doubt}")}
_SIDES = dict.fromkeys(("a", "one", "first", "you", "your", "me", "my", "us", "our", "for"), "1")
_SIDES |= dict.fromkeys(("b", "two", "second", "opponent", "them", "their", "against"), "2")
_SIDES |= {"home": "home", "white": "home", "away": "away", "black": "away"}
_SIDES |= {"winner": "winner", "loser": "loser"}
_COUNTING = (("three", "four", "five", "six", "seven", "eight"), "cdefgh")
_FURTHER_SIDES = {word: str(side) for words in _COUNTING for side, word in enumerate(words, 3)}
_SIDES |= _FURTHER_SIDES
NICKNAMES, NAME_WORDS, _LABELS, _TEAM_POSITIONS, _OTHER_DATES, _EXEMPTIONS = (
    set(phrases("headers", key))
    for key in ("nicknames", "names", "labels", "positions", "other-dates", "exemptions")
)
SCORE_WORDS, _ORDINALS = phrases("headers", "scores"), phrases("headers", "ordinals")
NOT_SCORES = set(phrases("headers", "not-scores"))
_RESULT_WORDS = {"result", "won", "win"}
_PLACE_WORDS = {"place", "position"}
_OF_A_SIDE = {*SCORE_WORDS, *_RESULT_WORDS, *_PLACE_WORDS, *NAME_WORDS, *_LABELS, *_TEAM_POSITIONS}
_STAMPS = set(phrases("headers", "stamps"))
_PLAINER = keys_by_phrase("plainer")
_SIDE_WON = re.compile("|".join(phrases("headers", "side-won")))
_SET = re.compile(
    r"\b(?:set|game|g|leg|frame) (\d+)\b"
    r"|^(\d+) (?:(?:st|nd|rd|th|er|e|o) )?(?:set|game|leg|frame)\b"
)
_RANK = re.compile(
    r"(?:place|position) (\d+)|(\d+) (?:(?:st|nd|rd|th|er|re|e|eme|o|ste) ?)?(?:place|position)?"
)
_LOWEST_WINS = re.compile(
    "(?:finish|race|chip|gun|net|elapsed|lap)?time|elapsed|sec(?:ond)?s|strokes"
    "|zeit|temps|tiempo|tempo|tijd"
)
_FIGURE = "(?i:score|points|pts|place|placement|position|rank|total|wins?|won)"
_WHAT_FIGURE = re.compile(
    rf"^{_FIGURE}[ _.:-]+|(?:['’]s)?(?:[ _.-]+|(?<=[a-z])(?=[A-Z]))\(?{_FIGURE}\)?$"
)
# Such a length is how long the match took.
_IN_UNITS_OF_TIME = re.compile(
    r"(?i)length.*[(\[] ?(?:min\w*|sec\w*|h(?:ou)?rs?|[hms]|[hms]+:\w+)\b"
)
# A side's column with this much doubt or more holds its team's name or its number, not a member.
LABEL = 4


class Meaning(NamedTuple):
    role: str
    # For the roles that begin with `side`: a number, or a word such as "home".
    side: str = ""
    # Of two headers with the same meaning, the one with less doubt is used.
    doubt: int = 0
    # Which of the side's members or sets it is, if it says.
    part: str = ""


def flag_in(header: str) -> str:
    """What a column of yeses and noes says of a match: "ranked", under "Is ranked game?"."""
    return " ".join(word for word in words_of(header) if word not in ("is", "match", "game"))


def marks_void(header: str) -> bool:
    """A yes in its column, and not a no, would keep a match out of the ratings."""
    roles = _ROLES.get(squashed(header)), _ROLES.get("".join(words_of(header)))
    return "void" in roles or flag_in(header) in _EXEMPTIONS


def is_a_stamp(header: str) -> bool:
    return squashed(header) in _STAMPS


def is_won_by_lowest(header: str) -> bool:
    return bool(_LOWEST_WINS.fullmatch("".join(words_of(header))))


def player_over(header: str) -> str:
    """Whose column of figures it is: Ann's, under "Ann", "Ann's score" or "points_Ann"."""
    return _WHAT_FIGURE.sub("", header) or header


def role_of(header: str) -> str:
    meaning = meaning_of(header)
    return meaning.role if meaning else ""


@lru_cache(maxsize=4096)
def meaning_of(header: str) -> Meaning | None:
    if _IN_UNITS_OF_TIME.search(header):
        return None
    words = words_of(header)
    # In "nom du joueur" the words come the other way round.
    for whole in (squashed(header), "".join(words), "".join(reversed(words))):
        if whole in _ROLES:
            return Meaning(_ROLES[whole].replace("void", "rated"), doubt=_DOUBTS.get(whole, 0))
        if whole in _PLAINER:
            return _of_a_side(_PLAINER[whole].split("-"))
    if "date" in words:
        return None if _OTHER_DATES.intersection(words) else Meaning("date", doubt=1)
    if {"team", "player"}.intersection(words):
        # The "1st team" need not have come first.
        words = tuple(word for word in words if word not in ("st", "nd"))
    phrase = " ".join(words)
    if not (numbered_set := _SET.search(phrase)):
        return _of_a_side(list(words))
    rest, number = _SET.sub("", phrase).split(), numbered_set[1] or numbered_set[2]
    if set(rest) <= {"score"}:
        return Meaning("score", part=number)
    meaning = _of_a_side(rest)
    if meaning is None or meaning.side in ("winner", "loser"):
        return None
    # "Game 1 player 2" could as well hold a name, but names are then refused as scores.
    return Meaning("side-score", meaning.side, part=number)


def rank_of(header: str) -> int | None:
    """The place whose holder the column may name, as under "2nd" and "Platz 2"."""
    words = [word for word in words_of(header.replace("°", "º")) if word not in ("name", "team")]
    if words[:2] in (["runner", "up"], ["runners", "up"]) or words == ["runnerup"]:
        return 2
    if words and words[0] in _ORDINALS and set(words[1:]) <= _PLACE_WORDS:
        return _ORDINALS.index(words[0]) + 1
    found = _RANK.fullmatch(" ".join(words) + " " * bool(re.fullmatch(r"\d+\.", header)))
    return int(found[1] or found[2]) if found else None


def _of_a_side(words: list[str]) -> Meaning | None:
    markers = [word for word in words if word in _SIDES or word in NICKNAMES or word.isdigit()]
    if len(markers) > 1 and "defender" in markers:
        markers.remove("defender")
    others = set(words) - set(markers)
    if "won" in others:
        others.discard("by")
    if len(markers) > 1 and "for" in markers:
        markers.remove("for")
    sides = {_SIDES.get(word) for word in markers}
    if sides in ({"home", "winner"}, {"away", "winner"}) or _SIDE_WON.fullmatch(" ".join(words)):
        # It says whether that side won.
        markers.remove("winner")
        others.add("won")
    # "Home/away" heads no side, but says where a match was.
    if not markers or len(markers) > 2 or others - _OF_A_SIDE or sides == {"home", "away"}:
        return None
    first = markers[0]
    if not others and (first.isdigit() or first == "x" or first in _FURTHER_SIDES):
        return None
    # In "player A1" and "winner 2" the second marker counts a team's members.
    named = (word for word in markers if not _counts(word))
    marker = next(named, markers[0])
    if len(markers) == 2 and words[0] in ("player", "p") and {"team", "t"} & others:
        marker = markers[1]
    markers.remove(marker)
    part = " ".join([*markers, *sorted(others & _TEAM_POSITIONS)])
    side = _SIDES.get(marker, marker.lstrip("0") or "0")
    if others & _PLACE_WORDS and others.intersection(SCORE_WORDS):
        # Such as a player's ranking points.
        return None
    if scores := others.intersection(SCORE_WORDS):
        return Meaning("side-score", side, min(map(SCORE_WORDS.index, scores)), part)
    if others & _RESULT_WORDS:
        # Beside "win 1", "result 1" may be a record so far.
        return Meaning("side-result", side, int("result" in others), part)
    if others & _PLACE_WORDS:
        return Meaning("side-place", side, part=part)
    # "Player 1 team" is the club that they played for.
    theirs = words[0] in ("player", "p") and words[-1] in ("team", "side")
    return Meaning("side", side, LABEL if theirs else _doubt_of_name(others), part)


def _counts(marker: str) -> bool:
    return marker in ("one", "two", "a", "b", *_FURTHER_SIDES) or marker.isdigit()


def _doubt_of_name(words: set[str]) -> int:
    if words & _LABELS:
        return LABEL + 1 + ("id" in words)
    if words & {"team", "side"} and words <= {"team", "side", "name"}:
        return LABEL
    if words & {"user", "username"}:
        return 1
    return 0 if "name" in words else 2 if words else 3
