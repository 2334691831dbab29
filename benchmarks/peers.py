"""Each peer, used as its own docs show. A function prepares the input and returns the timed work.

evalica and riix are timed from the frame, as Formbook is. The peers that take one match at a time
get their rows as ready lists.
"""

from collections import defaultdict
from collections.abc import Callable

import elote
import evalica
import glicko2
import polars as pl
import trueskill
from openskill.models import PlackettLuce
from riix.utils import MatchupDataset

Work = Callable[[], object]
# The sides, and their places.
Match = tuple[list[list[str]], list[int]]


def as_matches(log: pl.DataFrame) -> list[Match]:
    if "match" in log:
        fields = log.group_by("match", maintain_order=True).agg("player", "place").drop("match")
        return [([[name] for name in names], places) for names, places in fields.iter_rows()]
    sides = log.select(pl.concat_list(r"^a\d?$"), pl.concat_list(r"^b\d?$"), "result")
    return [([a, b], [1, 2] if result else [2, 1]) for a, b, result in sides.iter_rows()]


def with_evalica(log: pl.DataFrame) -> Work:
    winners = {1.0: evalica.Winner.X, 0.0: evalica.Winner.Y}

    def work() -> object:
        results = [winners[result] for result in log["result"].to_list()]
        return evalica.elo(
            log["a"].to_list(), log["b"].to_list(), results, initial=1500, k=32
        ).scores

    return work


def with_riix(kind: type, method: str, **settings: object) -> Callable[[pl.DataFrame], Work]:
    def prepare(log: pl.DataFrame) -> Work:
        def work() -> object:
            dataset = MatchupDataset(
                log, ["a", "b"], "result", "date", rating_period="1D", verbose=False
            )
            rater = kind(competitors=dataset.competitors, update_method=method, **settings)
            rater.fit_dataset(dataset)
            return rater

        return work

    return prepare


def with_elote(competitor: type[elote.BaseCompetitor]) -> Callable[[pl.DataFrame], Work]:
    def prepare(log: pl.DataFrame) -> Work:
        pairs = [(a, b) if result else (b, a) for a, b, result in log.drop("date").iter_rows()]

        def work() -> object:
            players = defaultdict(competitor)
            for winner, loser in pairs:
                players[winner].beat(players[loser])
            return sorted(players, key=lambda name: -players[name].rating)

        return work

    return prepare


def with_glicko2(log: pl.DataFrame) -> Work:
    rows = log.drop("date").rows()

    def work() -> object:
        players = defaultdict(glicko2.Player)
        for first, second, result in rows:
            a, b = players[first], players[second]
            rating, deviation = a.rating, a.rd
            a.update_player([b.rating], [b.rd], [result])
            b.update_player([rating], [deviation], [1 - result])
        return sorted(players, key=lambda name: -players[name].rating)

    return work


def with_openskill(log: pl.DataFrame) -> Work:
    model = PlackettLuce()
    return _by_teams(as_matches(log), model.rating, model.rate)


def with_trueskill(log: pl.DataFrame) -> Work:
    model = trueskill.TrueSkill()
    return _by_teams(as_matches(log), model.create_rating, model.rate)


def _by_teams(matches: list[Match], newcomer: Callable, rate: Callable) -> Work:
    def work() -> object:
        players = defaultdict(newcomer)
        for sides, places in matches:
            rated = rate([[players[name] for name in side] for side in sides], ranks=places)
            for side, ratings in zip(sides, rated, strict=True):
                players.update(zip(side, ratings, strict=True))
        return sorted(players, key=lambda name: -players[name].mu)

    return work
