"""Each peer, given the input that suits it best. A function prepares that, and returns the work.

evalica rates the whole log, from names to a sorted table, as Formbook does. The others are too slow
for that, and rate the first part. There, newcomers and a table would be an unfair share of the
time, so they are charged for their updates alone.
"""

import sys
from collections.abc import Callable

import elote
import evalica
import glicko2
import numpy as np
import polars as pl
import trueskill
from openskill.models import PlackettLuce
from riix.utils import MatchupDataset

Work = Callable[[], object]
# The sides, in the order in which they finished.
Match = list[list[str]]


def as_matches(log: pl.DataFrame) -> list[Match]:
    if "match" in log:
        fields = log.group_by("match", maintain_order=True).agg(pl.col("player").sort_by("place"))
        return [[[sys.intern(name)] for name in names] for names in fields["player"].to_list()]
    sides = log.select(pl.concat_list(r"^a\d?$"), pl.concat_list(r"^b\d?$"), "result")
    return [
        [[*map(sys.intern, side)] for side in ((a, b) if result else (b, a))]
        for a, b, result in sides.iter_rows()
    ]


def _newcomers(matches: list[Match], newcomer: Callable[[], object]) -> dict[str, object]:
    names = {name for sides in matches for side in sides for name in side}
    return {name: newcomer() for name in names}


def evalica_lists(log: pl.DataFrame) -> tuple[list[str], list[str], list[evalica.Winner]]:
    """The three lists that its manual shows."""
    winners = {1.0: evalica.Winner.X, 0.0: evalica.Winner.Y}
    return log["a"].to_list(), log["b"].to_list(), [winners[result] for result in log["result"]]


def evalica_arrays(log: pl.DataFrame) -> tuple[np.ndarray, np.ndarray, list[evalica.Winner]]:
    """The quickest form of names that we have found for it: equal names are one Python object."""
    first, second, winners = evalica_lists(log)
    a, b = (np.array([*map(sys.intern, names)], object) for names in (first, second))
    return a, b, winners


def with_evalica(form: Callable[[pl.DataFrame], tuple]) -> Callable[[pl.DataFrame], Work]:
    def prepare(log: pl.DataFrame) -> Work:
        ready = form(log)
        return lambda: evalica.elo(*ready, initial=1500, k=32).scores

    return prepare


def with_riix(kind: type, method: str, **settings: object) -> Callable[[pl.DataFrame], Work]:
    def prepare(log: pl.DataFrame) -> Work:
        dataset = MatchupDataset(
            log, ["a", "b"], "result", "date", rating_period="1D", verbose=False
        )

        def work() -> None:
            # A rater can't go back in time, so each run needs its own. It is a few empty arrays.
            rater = kind(competitors=dataset.competitors, update_method=method, **settings)
            rater.fit_dataset(dataset)

        return work

    return prepare


def with_elote(competitor: type[elote.BaseCompetitor]) -> Callable[[pl.DataFrame], Work]:
    def prepare(log: pl.DataFrame) -> Work:
        pairs = _pairs(log, competitor)

        def work() -> None:
            for winner, loser in pairs:
                winner.beat(loser)

        return work

    return prepare


def with_glicko2(log: pl.DataFrame) -> Work:
    pairs = _pairs(log, glicko2.Player)

    def work() -> None:
        for winner, loser in pairs:
            rating, deviation = winner.rating, winner.rd
            winner.update_player([loser.rating], [loser.rd], [1])
            loser.update_player([rating], [deviation], [0])

    return work


def _pairs(log: pl.DataFrame, newcomer: Callable[[], object]) -> list[tuple]:
    """Each duel's winner and loser, for a peer whose players change in place."""
    matches = as_matches(log)
    players = _newcomers(matches, newcomer)
    return [(players[winner], players[loser]) for (winner,), (loser,) in matches]


def with_openskill(log: pl.DataFrame) -> Work:
    model = PlackettLuce()
    return _by_teams(as_matches(log), model.rating, model.rate)


def with_trueskill(log: pl.DataFrame) -> Work:
    model = trueskill.TrueSkill()
    return _by_teams(as_matches(log), model.create_rating, model.rate)


def _by_teams(matches: list[Match], newcomer: Callable, rate: Callable) -> Work:
    players = _newcomers(matches, newcomer)

    def work() -> None:
        for sides in matches:
            rated = rate([[players[name] for name in side] for side in sides])
            for side, ratings in zip(sides, rated, strict=True):
                players.update(zip(side, ratings, strict=True))

    return work
