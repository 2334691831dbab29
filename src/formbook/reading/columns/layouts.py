"""Each layout, tried on one row of headers."""

from collections.abc import Sequence
from dataclasses import replace

from formbook.reading.columns.candidates import Candidates
from formbook.reading.columns.detection import has_records
from formbook.reading.columns.layout import Layout
from formbook.reading.columns.roles import PAIRS, NoLayoutError
from formbook.reading.columns.words import words_of

SIDE_BY_SIDE = (
    "there are tables of results side by side. Put one below the other, or name one's columns."
)


class Finder(Candidates):
    def first_that_fits(self, *, last_resort: bool = False) -> Layout:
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
        standing = self.having("place", "score", "result")
        if winner := self.columns("winner", ("side", "winner"), ("side-result", "1")):
            standing["winner"] = winner[:1]
        standing = self.preferring_given(standing)
        lowest = [] if standing or "score" in self.given else self.times_or_strokes()
        if not standing and "score" not in self.given:
            figures = lowest or self.columns("total")
            standing = {"score": figures} if figures else {}
        return (
            self.layout(roles | standing, lower_wins=bool(lowest))
            if standing and "player" in roles and (not key or key in roles)
            else None
        )

    def keyless(self) -> Layout | None:
        """A row per player, with one match a day, or just one race. But no league table."""
        layout = self.by_player(key="")
        if layout is None or {"result", "winner"} & layout.roles.keys():
            return None
        if any(kind.startswith("side") for kind, _ in self.found) or has_records(self.headers):
            return None
        if stages := self.columns("match", ("stage", "")):
            layout = replace(layout, roles={"match": stages} | layout.roles)
        weekly = ("week",) in map(words_of, self.headers)
        return layout if "date" in layout or weekly or self.times_or_strokes() else None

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
            if "score" in self.given or not self.columns("tally"):
                return None
            outcome = {"score": self.columns("tally")}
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
            marks=self.marks((first, second)),
        )

    def repeat_in_turn(self, one: list[int], other: list[int]) -> bool:
        """As "winner, loser, winner, loser" do, where teams would be "winner, winner, ..."."""
        repeats = len({self.headers[column] for column in one}) < len(one)
        return repeats and one[0] < other[-1] and other[0] < one[-1]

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
        if b and not a and "score" not in self.given:
            # As in "score" and "opponent score".
            a = outcome.pop("score", [])
        results = [self.found.get(("side-result", side), []) for side in (one, two)]
        if not all(results):
            results = [self.found.get(("side-result", side), []) for side in (first, second)]
        if all(results) and not (a and b):
            a, b = results
        elif results[0] and not results[1] and "result" not in self.given:
            outcome.setdefault("result", results[0][:1])
        return outcome | ({"score-a": a, "score-b": b} if a and len(a) == len(b) else {})
