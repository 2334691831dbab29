"""Each layout, tried on one row of headers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from formbook.reading.columns.detection import detect, has_records
from formbook.reading.columns.headers import NAME_WORDS, is_won_by_lowest, role_of
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import FACTS, PAIRS, SEVERAL_COLUMNS, NoLayoutError
from formbook.reading.columns.words import stem, words_of
from formbook.reading.vocabulary import phrases

_SOLOISTS = set(phrases("headers", "soloists"))
_CLOCK = re.compile("(?:start|match|game|utc|local)?time|kickoff|uhrzeit|zeit|heure|hora|ora|tijd")
_DECIDER = re.compile(
    r"(?:match |super )?(?:tie ?break(?:er)?|\b[cms]?tb\b)|decid(?:er|ing set)"
    r"|\bpen(?:s|alt(?:y|ies))(?: score)?\b|shoot ?out"
)


def _in_known_words(headers: Sequence[str], given: dict[str, list[int]]) -> list[str]:
    """The sides' headers teach the words in the others.

    Beside "deck 1" and "deck 2", "winning deck" is read as "winning player". Beside "east" and
    "west", "east points" is read as "home points", or whichever role that side has.
    """
    pair = next((pair for pair in PAIRS if all(map(given.get, pair))), None)
    if pair is None:
        return list(headers)
    first, second = (set(words_of(headers[given[role][0]])) - NAME_WORDS for role in pair)
    taught = dict.fromkeys(first & second, "player")
    own = [[*map(stem, words)] for words in (first - second, second - first)]
    is_told_apart = [*map(len, own)] == [1, 1] and own[0] != own[1]
    sides = {stems[0]: role for stems, role in zip(own, pair, strict=True) if is_told_apart}

    def known(header: str) -> str:
        said = " ".join(taught.get(word, sides.get(stem(word), word)) for word in words_of(header))
        return said if not role_of(header) and role_of(said).startswith("side") else header

    return list(map(known, headers))


class Finder:
    """A role takes the columns that the caller gave it, or else those that the headers offer."""

    def __init__(
        self, headers: Sequence[str], given: dict[str, list[int]], ignored: set[int]
    ) -> None:
        self.headers, self.given = headers, given
        # A column keeps its own role when it is the category too.
        taken = {column for role in given.keys() - {"category"} for column in given[role]}
        # So does a date that is a match's key.
        taken -= {at for at in given.get("match", ()) if role_of(headers[at]) == "date"}
        self.found, doubtful, self.ranks, self.labels = detect(
            _in_known_words(headers, given), taken | ignored
        )
        self.doubtful = doubtful - set(given)
        sides = (side for kind, side in self.found if kind == "side" and side.isdigit())
        self.numbered_sides = sorted(sides, key=int)
        self.clocks = [
            at for at, title in enumerate(headers) if _CLOCK.fullmatch("".join(words_of(title)))
        ]

    def first_that_fits(self, *, last_resort: bool = False) -> Layout:
        by_player = self.by_player()
        if self.given.get("ranking") or self.given.get("players"):
            layout = self.listed_field()
        elif any(map(self.sides_given, PAIRS)):
            layout = self.any_two_sides()
        elif by_player and any(map(self.given.get, ("match", "player", "place", "team"))):
            layout = by_player
        else:
            layout = self.ranked_field(fewest=3) or self.numbered_field(fewest=3)
            layout = layout or self.any_two_sides() or self.numbered_field(fewest=2) or by_player
            layout = layout or self.ranked_field(fewest=2) or self.listed_field()
        layout = layout or self.score_sheet() or (self.keyless() if last_resort else None)
        if layout is None:
            raise NoLayoutError("these columns don't say who played and who won.")
        return layout

    def any_two_sides(self) -> Layout | None:
        pairs = sorted(PAIRS, key=self.sides_given, reverse=True)
        return next(filter(None, map(self.two_sides, pairs)), None)

    def by_player(self, key: str = "match") -> Layout | None:
        roles = self.having("match", "player", "team", "partial-play")
        if "player" not in roles and "team" in roles:
            roles["player"] = roles.pop("team")
        if "player" in roles:
            roles["player"] = roles["player"][:1]
            if "team" not in self.given and _SOLOISTS & self.words(roles["player"][0]):
                roles.pop("team", None)
        standing = self.having("place", "score", "result")
        if winner := self.columns("winner", ("side", "winner"), ("side-result", "1")):
            standing["winner"] = winner[:1]
        standing = self.preferring_given(standing)
        lowest = [] if standing or "score" in self.given else self.times_or_strokes()
        if not standing and "score" not in self.given:
            figures = lowest or self.columns("total")
            standing = {"score": figures} if figures else {}
        fits = standing and "player" in roles and (not key or key in roles)
        return self.layout(roles | standing, lower_wins=bool(lowest)) if fits else None

    def keyless(self) -> Layout | None:
        """A row per player, with one match a day, or just one race. But no league table."""
        layout = self.by_player(key="")
        if layout is None or self.given.get("match") == []:
            return layout
        if {"result", "winner"} & layout.roles.keys():
            return None
        if any(kind.startswith("side") for kind, _ in self.found) or has_records(self.headers):
            return None
        if stages := self.columns("match", ("stage", "")):
            layout = replace(layout, roles={"match": stages} | layout.roles)
        is_one_each = {("week",), ("track",), ("circuit",)} & set(map(words_of, self.headers))
        return layout if "date" in layout or is_one_each or self.times_or_strokes() else None

    def score_sheet(self) -> Layout | None:
        """Any header may be a name, so the caller must say which are."""
        for role in ("place", "score"):
            if len(columns := self.given.get(role, [])) > 1:
                sides = [[column] for column in columns]
                winner = self.columns("winner", ("side", "winner"))
                roles = {role: columns} | ({"winner": winner} if winner else {})
                return self.layout(roles, sides=sides, names_in_header=True)
        return None

    def ranked_field(self, fewest: int) -> Layout | None:
        """Under "1st", "2nd" and so on. Beside other players, those are periods or their places."""
        ranked = [column for rank in self.ranks for column in rank]
        others = {
            side
            for (kind, side), columns in self.found.items()
            if kind in ("side", "player") and not set(columns) <= set(ranked)
        }
        if len(self.ranks) < fewest or others - {"winner"} or "ranking" in self.given:
            return None
        if others:
            # With a winner named apart, they are the order of play.
            return self.field(self.ranks, {})
        return self.layout({"ranking": ranked}, sides=self.ranks)

    def numbered_field(self, fewest: int) -> Layout | None:
        """Under "player 1", "player 2" and so on."""
        if len(self.numbered_sides) < fewest:
            return None
        sides = [self.found["side", number] for number in self.numbered_sides]
        figures = {}
        for role in ("place", "score"):
            columns = [self.found.get((f"side-{role}", side), []) for side in self.numbered_sides]
            if all(columns):
                figures[role] = [column[0] for column in columns]
        scored = any(kind in ("score", "side-score") for kind, _ in self.found)
        # Four players with two scores are two teams, whoever is named as the winner.
        doubles = len(sides) == 4 and not figures and (scored or ("side", "loser") in self.found)
        layout = None if doubles else self.field(sides, figures, self.marks(self.numbered_sides))
        if layout is None and len(sides) > 2:
            raise NoLayoutError(
                f"there are {len(sides)} columns of players, but not a score or place for each."
            )
        return layout

    def listed_field(self) -> Layout | None:
        """In columns that the caller gave, or in one cell."""
        ranking, players = self.columns("ranking"), self.columns("players")
        teams = self.found.get(("team", ""), [])[:1]
        if teams and (("places", "") in self.found or self.headers[teams[0]].lower() == "teams"):
            players = players or teams
        if ranking and not self.given.get("players"):
            return self.layout({"ranking": ranking}, sides=[[column] for column in ranking])
        figures = self.having("place", "score")
        figures = {role: found for role, found in figures.items() if len(found) == len(players)}
        if len(players) == 1 and self.columns("winner", ("side", "winner")):
            # One score beside a list and its winner is the winner's.
            figures = {role: found for role, found in figures.items() if role in self.given}
        return self.field([[column] for column in players], figures) if players else None

    def field(
        self, sides: list[list[int]], figures: dict[str, list[int]], marks: Sequence[int] = ()
    ) -> Layout | None:
        outcome = figures | {
            role: self.given[role] for role in ("place", "score") if role in self.given
        }
        outcome = {role: found for role, found in outcome.items() if len(found) == len(sides)}
        if "place" not in outcome | self.given and ("places", "") in self.found:
            outcome["place"] = self.found["places", ""][:1]
        if winner := self.columns("winner", ("side", "winner")):
            outcome["winner"] = winner
        players = {"players": [column for side in sides for column in side]}
        roles = players | self.preferring_given(outcome)
        return self.layout(roles, sides=sides, marks=list(marks)) if outcome else None

    def sides_of(self, pair: tuple[str, str]) -> list[list[int]]:
        first, second = ("1", "2") if pair == ("a", "b") else pair
        # Beside an opponent, the first side may be headed just "player" or "team".
        lone = [("player", ""), ("team", "")] if pair == ("a", "b") else []
        sides = [
            self.columns(pair[0], ("side", first), *lone),
            self.columns(pair[1], ("side", second)),
        ]
        if lone and sides[0] and "a" not in self.given:
            sides[0] = sides[0] + self.columns("partner")
        return sides

    def two_sides(self, pair: tuple[str, str]) -> Layout | None:
        first, second = ("1", "2") if pair == ("a", "b") else pair
        sides = self.sides_of(pair)
        if not all(sides):
            return None
        # A chess result is White's, whichever column that is.
        away_first = (
            pair[0] == "home"
            and sides[1] < sides[0]
            and not self.sides_given(pair)
            and "white" not in words_of(self.headers[sides[0][0]])
        )
        outcome = self.scores_and_result(first, second, away_first) | self.having("margin")
        if pair != ("winner", "loser"):
            if winner := self.columns("winner", ("side", "winner")):
                outcome["winner"] = winner[:1]
            elif losers := self.columns("loser", ("side", "loser")):
                outcome["loser"] = losers[:1]
        outcome = self.preferring_given(outcome)
        if not outcome and pair != ("winner", "loser"):
            if "score" in self.given or not self.columns("tally"):
                return None
            outcome = {"score": self.columns("tally")}
        roles = dict(zip(pair, sides, strict=True)) | outcome | self.having("draw")
        if "match" in self.given:
            roles |= self.having("match")
        if {"score", "score-a"} & outcome.keys() and (decider := self.decider(roles)):
            roles["tiebreak"] = decider
        scores = [outcome["score-a"], outcome["score-b"]] if "score-a" in outcome else []
        points = bool(scores) and "points" in words_of(self.headers[scores[0][0]])
        unsure = points and "result" in outcome and "score-a" not in self.given
        return self.layout(
            roles,
            sides=sides,
            pair=pair,
            scores=scores,
            away_first=away_first,
            may_be_standings=unsure,
            labels=[self.labels.get(side, []) for side in (first, second)],
            marks=self.marks((first, second)),
        )

    def decider(self, roles: dict[str, list[int]]) -> list[int]:
        """The column headed "tiebreak" or the like, or one such column for each side."""
        if "tiebreak" in self.given:
            return self.given["tiebreak"]
        used = {column for columns in (*roles.values(), *self.given.values()) for column in columns}
        said = {at: " ".join(words_of(title)) for at, title in enumerate(self.headers)}
        found = [at for at in said if at not in used and _DECIDER.search(said[at])]
        sided = [at for at in found if role_of(_DECIDER.sub("score", said[at])) == "side-score"]
        return sided if len(sided) == 2 else found * (len(found) == 1)

    def words(self, column: int) -> set[str]:
        return set(words_of(self.headers[column]))

    def scores_and_result(self, first: str, second: str, away_first: bool) -> dict[str, list[int]]:
        outcome = self.having("result", "score")
        if "score" in self.doubtful:
            # "Sets" and "points" are no two sets. People put what decides the match first.
            tallies = sorted(outcome["score"] + self.columns("tally"))
            tallies.sort(key=lambda at: words_of(self.headers[at]) == ("points",))
            outcome["score"] = tallies[:1]
        one, two = ("2", "1") if away_first else ("1", "2")
        a = self.columns("score-a", ("side-score", first), ("side-score", one))
        b = self.columns("score-b", ("side-score", second), ("side-score", two))
        has_plain_score = "score" in outcome and "score" not in self.doubtful
        if has_plain_score and a and "points" in self.words(a[0]) and "score-a" not in self.given:
            # Beside a plain score, these are ranking points or a league's.
            a = b = []
        if b and not a and "score" not in self.given:
            # As in "score" and "opponent score".
            a = outcome.pop("score", [])
        results = [self.found.get(("side-result", side), []) for side in (one, two)]
        if not all(results):
            results = [self.found.get(("side-result", side), []) for side in (first, second)]
        if all(results) and not (a and b) and ("score" not in outcome or "score" in self.doubtful):
            a, b = results
        elif results[0] and not results[1] and "result" not in self.given:
            outcome.setdefault("result", results[0][:1])
        elif a and not b and not outcome and {"wins", "white"} & self.words(a[0]):
            # With no count for the other side, "player 1 wins" or "White score" is a result.
            outcome = {} if {"result", "score-a"} & self.given.keys() else {"result": a[:1]}
        return outcome | ({"score-a": a, "score-b": b} if a and len(a) == len(b) else {})

    def sides_given(self, pair: tuple[str, str]) -> int:
        # A winner given alone may stand beside a and b.
        given = [role for role in pair if self.given.get(role)]
        return 0 if given == ["winner"] else len(given)

    def columns(self, role: str, *meanings: tuple[str, str]) -> list[int]:
        """As given, or else those with the first of these meanings that any header has."""
        found = next(filter(None, map(self.found.get, meanings or [(role, "")])), [])
        columns = self.given.get(role, found)
        return columns if role in SEVERAL_COLUMNS else columns[:1]

    def having(self, *roles: str) -> dict[str, list[int]]:
        return {role: self.columns(role) for role in roles if self.columns(role)}

    def layout(self, roles: dict[str, list[int]], **shape: Any) -> Layout:
        roles = roles | self.having(*FACTS)
        if len(shape.get("sides", ())) > 2 and "length" not in self.given:
            # A field plays to no number of points. That is how long it took.
            roles.pop("length", None)
        if "date" not in self.given and roles.get("date", ()) == roles.get("score"):
            del roles["date"]
        if "date" in roles and "time" not in self.given:
            used = {column for columns in roles.values() for column in columns}
            if clocks := [at for at in self.clocks if at not in used]:
                roles["time"] = clocks[:1]
        return Layout(
            roles, doubtful=self.doubtful, detected=frozenset(roles.keys() - self.given), **shape
        )

    def marks(self, sides: Sequence[str]) -> list[int]:
        """Under "player 1 won" and so on, unless the caller has named the outcome."""
        found = [self.found.get(("side-result", side), []) for side in sides]
        named = any(map(self.given.get, ("result", "score", "score-a", "place", "margin")))
        return [columns[0] for columns in found] if all(found) and not named else []

    def times_or_strokes(self) -> list[int]:
        taken = {column for columns in self.given.values() for column in columns}
        found = [at for at, header in enumerate(self.headers) if is_won_by_lowest(header)]
        return [column for column in found if column not in taken][:1]

    def preferring_given(self, outcome: dict[str, list[int]]) -> dict[str, list[int]]:
        """What the caller named as the outcome outranks what the headers suggest."""
        named = {role for role in outcome if self.given.get(role)}
        if named & {"score-a", "score-b"}:
            named |= {"score-a", "score-b"}
        # But a winner's name always outranks scores.
        kept = named | {"winner", "loser"} if named else outcome.keys()
        return {role: columns for role, columns in outcome.items() if role in kept}
