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
    result="result, outcome, result1, resulta, matchresult, gameresult, ergebnis",
    score="score, scores, finalscore, points, set1, set2, set3, set4, set5",
    match="match, matchid, matchno, matchnumber, game, gameid, gameno, gamenumber, race, raceid, "
    "racename, heat, round, table, event, eventid, contest, contestid",
    player="player, name, playername, driver, competitor, athlete, participant, playerid",
    team="team, side, teamid, teamname",
    place="place, position, pos, rank, placing, finish",
    partial_play="partialplay",
)
_SIDES = _table(
    a="a, one, first",
    b="b, two, second, opponent",
    home="home, white",
    away="away, black, visitor, visiting",
    winner="winner, winners, winning, won, sieger, gewinner",
    loser="loser, losers, losing, lost, looser, verlierer",
)
_SCORE_WORDS = {"score", "goals", "points", "pts", "wins", "games", "sets", "runs"}
_PLACE_WORDS = {"place", "position"}
_NAME_WORDS = {"player", "p", "team", "side", "name", "spieler", "id"}
_TEAM_POSITIONS = {"defense", "defence", "offense", "offence", "attack", "front", "back", "partner"}
# A header that may well mean something else.
_DOUBTFUL = {"played", "when", "day", "time", "data", "createdat", "playerid", "points"}

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")


class Meaning(NamedTuple):
    role: str
    # For `side`, `side-score` and `side-place`: a number, or a word such as "home".
    side: str = ""
    # It is used only if no plainer header has the same meaning.
    doubtful: bool = False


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
        return Meaning(_ROLES[whole], doubtful=whole in _DOUBTFUL)
    words = [part for word in words for part in _unjoined(word)]
    markers = [word for word in words if word in _SIDES or word.isdigit()]
    others = set(words) - set(markers)
    if not markers or len(markers) > 2 or (markers[0].isdigit() and not others):
        return None
    if others - _NAME_WORDS - _TEAM_POSITIONS - _SCORE_WORDS - _PLACE_WORDS:
        return None
    # In "player A1" and "winner 2" the second marker counts a team's members.
    marker = next((word for word in markers if word in _SIDES and len(word) > 1), markers[0])
    if len(markers) == 2 and words[:1] == ["player"] and "team" in words:
        marker = markers[1]
    side = _SIDES.get(marker, marker.lstrip("0"))
    side = {"a": "1", "b": "2"}.get(side, side)
    if others & _SCORE_WORDS:
        return Meaning("side-score", side, doubtful="score" not in others)
    if others & _PLACE_WORDS:
        return Meaning("side-place", side)
    return Meaning("side", side, doubtful="id" in others)


_PARTS = sorted({*_SIDES, *_SCORE_WORDS, *_NAME_WORDS} - {"p"}, key=len, reverse=True)
_TWO_PARTS = re.compile("({0})({0})({0})?".format("|".join(_PARTS)))


def _unjoined(word: str) -> list[str]:
    """Such as "hometeam" and "scorea", once a change of case has lost their joins."""
    found = _TWO_PARTS.fullmatch(word)
    return [part for part in found.groups() if part] if found and word not in _PARTS else [word]
