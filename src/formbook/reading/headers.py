"""What a column's header says that it holds."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple


def _table(**phrases: str) -> dict[str, str]:
    return {
        phrase: key.replace("_", "-")
        for key, text in phrases.items()
        for phrase in text.split(", ")
    }


# Whole headers, with their words run together.
_ROLES = _table(
    date="date, matchdate, gamedate, racedate, eventdate, dateplayed, playedon, playedat, "
    "played, datetime, timestamp, when, day, time, datum, fecha, data, createdat",
    length="length, matchlength, matchto",
    club="club, clubname",
    context="context",
    neutral="neutral, neutralsite, neutralvenue, isneutral",
    rated="rated, israted",
    draw="draw, drawn, tie, isdraw",
    result="result, outcome, matchresult, gameresult, ergebnis",
    score="score, scores, finalscore, points, pts, goals, playerscore, teamscore",
    match="match, matchid, matchno, matchnumber, game, gameid, gameno, gamenumber, race, raceid, "
    "racename, heat, round, table, event, eventid, contest, contestid",
    player="player, name, playername, driver, competitor, athlete, participant, playerid",
    team="team, side, teamid, teamname",
    place="place, position, pos, rank, placing, finish",
    partner="partner, teammate",
    partial_play="partialplay",
)
_SIDES = _table(
    a="a, one, first",
    b="b, two, second, opponent",
    home="home, white",
    away="away, black, visitor, visiting",
    winner="winner, winners, winning, sieger, gewinner",
    loser="loser, losers, losing, looser, verlierer",
)
# Where a side has several, the earliest decides a match: sets before games, goals before points.
_SCORE_WORDS = ("score", "goals", "runs", "sets", "wins", "games", "points", "pts")
_RESULT_WORDS = {"result", "won", "win"}
_PLACE_WORDS = {"place", "position"}
_NAME_WORDS = {"player", "p", "team", "t", "side", "name", "spieler", "id"}
_TEAM_POSITIONS = {"defense", "defence", "offense", "offence", "attack", "front", "back", "partner"}
# A header that may well mean something else.
_DOUBTFUL = {"played", "when", "day", "time", "data", "createdat", "playerid"}
_DOUBTFUL |= {"points", "pts", "goals", "rank", "position", "pos"}
_OTHER_DATES = {"birth", "born", "joined", "updated", "modified", "added", "entered"}
_LONE_RESULTS = {"won": "1", "win": "1", "lost": "2"}
_SET = re.compile(r"\b(?:set|satz|game|leg|frame) (\d+)\b")
# A side's column with this much doubt or more holds its team's name or its number, not a member.
LABEL = 3

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")


class Meaning(NamedTuple):
    role: str
    # For the roles that begin with `side`: a number, or a word such as "home".
    side: str = ""
    # Of two headers with the same meaning, the one with less doubt is used.
    doubt: int = 0
    # Which of the side's members or sets it is, if it says.
    part: str = ""


def squashed(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return "".join(_words(header))


def _words(header: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(unicodedata.normalize("NFKC", header))]


@lru_cache(maxsize=4096)
def meaning_of(header: str) -> Meaning | None:
    words = _words(re.sub(r"\(.*?\)|'s\b", "", header))
    whole = "".join(words)
    if whole in _ROLES:
        return Meaning(_ROLES[whole], doubt=2 * (whole in _DOUBTFUL))
    if whole in _LONE_RESULTS:
        return Meaning("side-result", _LONE_RESULTS[whole], doubt=1)
    if "date" in words:
        return None if _OTHER_DATES.intersection(words) else Meaning("date", doubt=1)
    phrase = " ".join(part for word in words for part in _unjoined(word))
    if not (numbered_set := _SET.search(phrase)):
        return _of_a_side(phrase.split())
    rest = _SET.sub("", phrase).split()
    if set(rest) <= {"score"}:
        return Meaning("score", part=numbered_set[1])
    meaning = _of_a_side(rest)
    if meaning is None or meaning.side in ("winner", "loser"):
        return None
    # "Game 1 player 2" could as well hold a name, but names are then refused as scores.
    return Meaning("side-score", meaning.side, part=numbered_set[1])


def _of_a_side(words: list[str]) -> Meaning | None:
    markers = [word for word in words if word in _SIDES or word.isdigit()]
    others = set(words) - set(markers)
    if not markers or len(markers) > 2 or (markers[0].isdigit() and not others):
        return None
    if others - _NAME_WORDS - _TEAM_POSITIONS - {*_SCORE_WORDS} - _PLACE_WORDS - _RESULT_WORDS:
        return None
    # In "player A1" and "winner 2" the second marker counts a team's members.
    marker = next((word for word in markers if word in _SIDES and len(word) > 1), markers[0])
    if len(markers) == 2 and words[:1] == ["player"] and "team" in words:
        marker = markers[1]
    markers.remove(marker)
    part = " ".join([*markers, *sorted(others & _TEAM_POSITIONS)])
    side = _SIDES.get(marker, marker.lstrip("0"))
    side = {"a": "1", "b": "2"}.get(side, side)
    if scores := others.intersection(_SCORE_WORDS):
        return Meaning("side-score", side, min(map(_SCORE_WORDS.index, scores)), part)
    if others & _RESULT_WORDS:
        return Meaning("side-result", side, part=part)
    if others & _PLACE_WORDS:
        return Meaning("side-place", side, part=part)
    return Meaning("side", side, _doubt_of_name(others), part)


def _doubt_of_name(words: set[str]) -> int:
    if "id" in words:
        return LABEL + 1
    if words & {"team", "side"} and words <= {"team", "side", "name"}:
        return LABEL
    return 0 if "name" in words else 1 if words else 2


_PARTS = sorted(
    {*_SIDES, *_SCORE_WORDS, *_NAME_WORDS} - {"p", "t"}, key=lambda part: (-len(part), part)
)
_TWO_PARTS = "({0})({0})({0})?".format("|".join(_PARTS))


def _unjoined(word: str) -> list[str]:
    """Such as "hometeam" and "scorea", once a change of case has lost their joins."""
    found = re.fullmatch(_TWO_PARTS, word)
    return [part for part in found.groups() if part] if found and word not in _PARTS else [word]
