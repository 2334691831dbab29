"""Each layout, tried on one row of headers."""

from collections.abc import Sequence
from typing import Any

from formbook.reading.detection import detect
from formbook.reading.headers import is_won_by_lowest
from formbook.reading.layout import Layout
from formbook.reading.roles import FACTS, PAIRS, SEVERAL_COLUMNS, NoLayoutError
from formbook.reading.words import words_of

SIDE_BY_SIDE = (
    "there are tables of results side by side. Put one below the other, or name one's columns."
)


class Finder:
    def __init__(
        self, headers: Sequence[str], given: dict[str, list[int]], ignored: set[int]
    ) -> None:
        self.headers, self.given = headers, given
        taken = {column for columns in given.values() for column in columns}
        self.found, doubtful, self.ranks = detect(headers, taken | ignored)
        self.doubtful = doubtful - set(given)
        sides = (side for kind, side in self.found if kind == "side" and side.isdigit())
        self.numbered_sides = sorted(sides, key=int)

    def first_that_fits(self) -> Layout:
        by_player = self.by_player()
        if self.given.get("ranking") or self.given.get("players"):
            layout = self.listed_field()
        elif by_player and any(map(self.given.get, ("match", "player", "place", "team"))):
            layout = by_player
        elif any(map(self.sides_given, PAIRS)):
            layout = self.any_two_sides() or by_player
        else:
            layout = self.ranked_field(fewest=3) or self.numbered_field(fewest=3)
            layout = layout or self.any_two_sides() or self.numbered_field(fewest=2) or by_player
            layout = layout or self.ranked_field(fewest=2) or self.listed_field()
        if layout is None:
            raise NoLayoutError("these columns don't say who played and who won.")
        return layout

    def any_two_sides(self) -> Layout | None:
        pairs = sorted(PAIRS, key=self.sides_given, reverse=True)
        return next(filter(None, map(self.two_sides, pairs)), None)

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
        if "date" not in self.given and roles.get("date", ()) == roles.get("score"):
            del roles["date"]
        return Layout(
            roles, doubtful=self.doubtful, detected=frozenset(roles.keys() - self.given), **shape
        )

    def by_player(self) -> Layout | None:
        roles = self.having("match", "player", "team", "partial-play")
        if "player" not in roles and "team" in roles:
            roles["player"] = roles.pop("team")
        standing = self.having("place", "score", "result")
        if winner := self.columns("winner", ("side", "winner"), ("side-result", "1")):
            standing["winner"] = winner[:1]
        standing = self.preferring_given(standing)
        lowest = [] if standing or "score" in self.given else self.times_or_strokes()
        standing |= {"score": lowest} if lowest else {}
        return (
            self.layout(roles | standing, lower_wins=bool(lowest))
            if standing and {"match", "player"} <= set(roles)
            else None
        )

    def times_or_strokes(self) -> list[int]:
        taken = {column for columns in self.given.values() for column in columns}
        found = [at for at, header in enumerate(self.headers) if is_won_by_lowest(header)]
        return [column for column in found if column not in taken][:1]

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
        layout = None if doubles else self.field(sides, figures)
        if layout is None and len(sides) > 2:
            raise NoLayoutError(
                f"there are {len(sides)} columns of players, but not a score or place for each. "
                "If they make two teams, say so: --column a=NAME,NAME --column b=NAME,NAME."
            )
        return layout

    def listed_field(self) -> Layout | None:
        """In columns that the caller gave, or in one cell."""
        ranking, players = self.columns("ranking"), self.columns("players")
        if ("places", "") in self.found:
            players = players or self.found.get(("team", ""), [])[:1]
        if ranking and not self.given.get("players"):
            return self.layout({"ranking": ranking}, sides=[[column] for column in ranking])
        figures = self.having("place", "score")
        figures = {role: found for role, found in figures.items() if len(found) == len(players)}
        if len(players) == 1 and self.columns("winner", ("side", "winner")):
            # One score beside a list and its winner is the winner's.
            figures = {role: found for role, found in figures.items() if role in self.given}
        return self.field([[column] for column in players], figures) if players else None

    def field(self, sides: list[list[int]], figures: dict[str, list[int]]) -> Layout | None:
        outcome = figures | {
            role: self.given[role] for role in ("place", "score") if role in self.given
        }
        outcome = {role: found for role, found in outcome.items() if len(found) == len(sides)}
        if "place" not in outcome | self.given and ("places", "") in self.found:
            outcome["place"] = self.found["places", ""][:1]
        if winner := self.columns("winner", ("side", "winner")):
            outcome["winner"] = winner
        players = {"players": [column for side in sides for column in side]}
        return (
            self.layout(players | self.preferring_given(outcome), sides=sides) if outcome else None
        )

    def two_sides(self, pair: tuple[str, str]) -> Layout | None:
        first, second = ("1", "2") if pair == ("a", "b") else pair
        # Beside an opponent, the first side may be headed just "player" or "team".
        lone = [("player", ""), ("team", "")] if pair == ("a", "b") else []
        sides = [
            self.columns(pair[0], ("side", first), *lone),
            self.columns(pair[1], ("side", second)),
        ]
        if not all(sides):
            return None
        if not self.sides_given(pair) and self.repeat_in_turn(*sides):
            raise NoLayoutError(SIDE_BY_SIDE)
        if lone and "a" not in self.given:
            sides[0] = sides[0] + self.columns("partner")
        # A chess result is White's, whichever column that is.
        away_first = (
            pair[0] == "home"
            and sides[1] < sides[0]
            and not self.sides_given(pair)
            and "white" not in words_of(self.headers[sides[0][0]])
        )
        outcome = self.scores_and_result(first, second, away_first)
        losers = self.columns("loser", ("side", "loser"))
        if pair != ("winner", "loser"):
            if winner := self.columns("winner", ("side", "winner")):
                outcome["winner"] = winner[:1]
            elif losers:
                outcome["loser"] = losers[:1]
        outcome = self.preferring_given(outcome)
        if not outcome and pair != ("winner", "loser"):
            return None
        roles = dict(zip(pair, sides, strict=True)) | outcome | self.having("draw")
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
            losers=losers,
        )

    def repeat_in_turn(self, one: list[int], other: list[int]) -> bool:
        """As "winner, loser, winner, loser" do, where teams would be "winner, winner, ..."."""
        repeats = len({self.headers[column] for column in one}) < len(one)
        return repeats and one[0] < other[-1] and other[0] < one[-1]

    def scores_and_result(self, first: str, second: str, away_first: bool) -> dict[str, list[int]]:
        outcome = self.having("result", "score")
        one, two = ("2", "1") if away_first else ("1", "2")
        a = self.columns("score-a", ("side-score", first), ("side-score", one))
        b = self.columns("score-b", ("side-score", second), ("side-score", two))
        if b and not a and "score" not in self.given:
            # As in "score" and "opponent score".
            a = outcome.pop("score", [])
        results = [self.found.get(("side-result", side), []) for side in (first, second)]
        if all(results) and not (a and b):
            a, b = results
        elif results[0] and not results[1] and "result" not in self.given:
            outcome.setdefault("result", results[0][:1])
        return outcome | ({"score-a": a, "score-b": b} if a and len(a) == len(b) else {})

    def preferring_given(self, outcome: dict[str, list[int]]) -> dict[str, list[int]]:
        """What the caller named as the outcome outranks what the headers suggest."""
        named = {role for role in outcome if self.given.get(role)}
        if named & {"score-a", "score-b"}:
            named |= {"score-a", "score-b"}
        # But a winner's name always outranks scores.
        return {
            role: columns
            for role, columns in outcome.items()
            if role in named | {"winner", "loser"} or not named
        }
