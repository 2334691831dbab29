"""`balance` and `pair_up`: ratings and their matches, joined to the functions in `events`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar
from uuid import UUID

import numpy as np
import polars as pl

from formbook.engine.rated import Rated
from formbook.engine.ratings import Ratings
from formbook.errors import InputError
from formbook.events import exact_teams, large_teams, queue
from formbook.events.teams import Problem, team_sizes
from formbook.interface import option
from formbook.matches import Array, Matches
from formbook.names import numbered_among
from formbook.systems.elo import Elo
from formbook.systems.parameters import check_whole
from formbook.systems.rating import Rating
from formbook.systems.system import System
from formbook.wording import did_you_mean, plural

Player = str | int
Item = TypeVar("Item")

MOST_TO_BALANCE = 1000
MOST_WAITING = 100_000
MOST_RECENT = 20
# A turn at sitting out is looked for in this many of the queue's latest matches.
_MATCHES_LOOKED_BACK = 100_000


def balance(
    ratings: Rated,
    players: Iterable[Player],
    teams: int = 2,
    *,
    together: Iterable[Iterable[Player]] = (),
    apart: Iterable[Iterable[Player]] = (),
    newcomers: bool = False,
) -> list[list[str]]:
    """Teams whose sizes differ by one at most, with the strongest and the weakest closest.

    Each list in `together` shares a team, and no two in a list in `apart` do. The answer is the
    best there is for up to 16 players, and near it for more. A name without a rating is an error,
    unless `newcomers` is true.
    """
    present = _Present(ratings, players, "players", newcomers, MOST_TO_BALANCE)
    count, teams = len(present.ratings), check_whole(teams, "teams", 2)
    if count < teams:
        raise InputError(f"{plural(count, 'player')} can't make {teams} teams.")
    problem = Problem.of(
        dict(zip(present.ratings, present.strengths().tolist(), strict=True)),
        teams,
        dict(present.lines(set(team_sizes(count, teams)))),
        present.rules(together, "together"),
        present.rules(apart, "apart"),
    )
    is_small = len(problem.heads) <= exact_teams.MOST_GROUPS
    split = exact_teams.best_split(problem) if is_small else large_teams.good_split(problem)
    names = list(present.ratings)
    numbered = (
        sorted(present.numbers[name] for group in team for name in problem.members[group])
        for team in split
    )
    return [[names[number] for number in team] for team in sorted(numbered)]


def pair_up(
    ratings: Rated,
    waiting: Iterable[Player],
    *,
    recent: int = 3,
    sat_out: Iterable[Player] = (),
    newcomers: bool = False,
) -> list[tuple[str, str]]:
    """Close pairs from a queue, avoiding each player's opponents in their `recent` last matches.

    Of an odd number, one is left out: of those named least often in `sat_out`, whoever has played
    the most rounds without a break, or else the last in the queue. A name without a rating is an
    error, unless `newcomers` is true.
    """
    present = _Present(ratings, waiting, "waiting", newcomers, MOST_WAITING)
    recent = check_whole(recent, "recent", 0, MOST_RECENT)
    names, matches = list(present.ratings), ratings.matches
    rested = [present.numbers.get(name, -1) for name in present.names_of(sat_out, "sat_out")]
    if len(names) < 2:
        return []
    seats = _positions(matches, names)
    playing = np.arange(len(names))
    if len(names) % 2:
        out = queue.sitter(playing.tolist(), rested, _newest_first(matches, seats))
        playing, seats = np.delete(playing, out), np.where(seats == out, -1, seats - (seats > out))
    pairs = queue.close_pairs(present.strengths()[playing], _repeats(matches, seats, recent))
    return [(names[playing[one]], names[playing[other]]) for one, other in pairs]


def left_out(ratings: Rated, waiting: Iterable[Player], pairs: list[tuple[str, str]]) -> list[str]:
    """Whoever is in none of the pairs, under the name that the table has for them."""
    paired = {name for pair in pairs for name in pair}
    present = _Present(ratings, waiting, "waiting", True, MOST_WAITING)
    return [name for name in present.ratings if name not in paired]


class _Present:
    """The players who are to be matched, under the names that the table has for them."""

    def __init__(
        self, rated: Rated, players: Iterable[Player], what: str, newcomers: bool, most: int
    ) -> None:
        if not isinstance(rated, Rated):
            raise InputError(
                f"ratings must come from formbook.rate or formbook.smooth, not be a "
                f"{type(rated).__name__}. For your own: formbook.rate([], system, opening=ratings)."
            )
        # A whole-history fit takes a team as its players' mean, as Elo does.
        self.system: System = rated.system if isinstance(rated, Ratings) else Elo()
        self._known = replace(rated.matches.names, shown=rated.table["player"])
        self.ratings: dict[str, Rating] = {}
        if len(given := self.names_of(players, what)) > most:
            raise InputError(f"{what} can have at most {most:,} names, not {len(given):,}.")
        new = set(given) - self._in_table(given) if newcomers else set()
        for name in given:
            if name in self.ratings:
                raise InputError(f'"{name}" is named twice.')
            try:
                self.ratings[name] = self.system.rating() if name in new else rated[name]
            except InputError as error:
                way_out = f"If they are new, pass {option(newcomers=True)}."
                raise InputError(f"{error} {way_out}") from None
        self.numbers = {name: number for number, name in enumerate(self.ratings)}

    def names_of(self, players: Iterable[Player], what: str) -> list[str]:
        typed = [_name(one, what) for one in _listed(players, what)]
        # Only another spelling is worth folding the whole table for.
        others = [name for name in typed if name not in self.ratings]
        if not others or self._in_table(others).issuperset(others):
            return typed
        wanted = replace(self._known, shown=pl.Series(typed))
        everyone, numbers = numbered_among(self._known, wanted)
        return everyone.shown.gather(numbers).to_list()

    def _in_table(self, names: list[str]) -> set[str]:
        listed = self._known.shown
        return set(listed.filter(listed.is_in(names)))

    def strengths(self) -> Array:
        return np.array(self.system.strengths(list(self.ratings.values())))

    def lines(self, sizes: set[int]) -> Iterator[tuple[int, tuple[float, float]]]:
        """For each size, a team's strength as a scale and an offset on the sum of its players'.

        The system is asked about teams of copies of one player, at two ratings.
        """
        low = max(self.ratings.values(), key=lambda rating: rating.experience)
        high = low._replace(rating=low.rating + 100)
        alone_low, alone_high = self.system.strengths([low, high])
        teams = self.system.strengths([[one] * size for size in sizes for one in (low, high)])
        for size, weak, strong in zip(sizes, teams[::2], teams[1::2], strict=True):
            scale = (strong - weak) / (size * (alone_high - alone_low))
            yield size, (scale, weak - scale * size * alone_low)

    def rules(self, rules: Iterable[Iterable[Player]], what: str) -> list[list[str]]:
        named = [self.names_of(rule, f"Each rule in {what}") for rule in _listed(rules, what)]
        for names in named:
            for name, times in Counter(names).items():
                if name not in self.ratings:
                    raise InputError(
                        f'{what} names "{name}", who is not among the players.'
                        f"{did_you_mean(name, self.ratings)}"
                    )
                if times > 1:
                    raise InputError(f'A rule in {what} names "{name}" twice.')
            if len(names) < 2:
                raise InputError(f"Each rule in {what} needs two or more players, unlike {names}.")
        return named


def _listed(items: Iterable[Item], what: str) -> list[Item]:
    if isinstance(items, (str, bytes)) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list, not {items!r}.")
    if hasattr(items, "columns"):
        raise InputError(f"{what} must be a list or one column, not a whole frame.")
    return list(items)


def _name(player: object, what: str) -> str:
    """A gap in a pandas column is NaN or NA, and turns its whole numbers into floats."""
    if isinstance(player, float) and player.is_integer():
        return str(int(player))
    if player is None or not str(player).strip():
        raise InputError(f"{what} has a blank name.")
    if not isinstance(player, (str, int, np.integer, UUID)):
        raise InputError(f"{what} has {player!r}, which is not a player's name.")
    return str(player)


def _positions(matches: Matches, names: Sequence[str]) -> Array:
    """By seat, the player's position among these names, or -1."""
    wanted = matches.names.keys_of(pl.Series(names, dtype=pl.String))
    once = wanted.is_first_distinct()
    positions = matches.names.keys.replace_strict(
        wanted.filter(once), once.arg_true(), default=-1, return_dtype=pl.Int32
    )
    seats: Array = positions.to_numpy()[matches.players]
    return seats


def _newest_first(matches: Matches, seats: Array) -> Iterator[list[int]]:
    """The waiting players in each match that had any."""
    theirs = np.flatnonzero(np.logical_or.reduceat(seats >= 0, matches.starts[:-1]))
    for match in theirs[::-1][:_MATCHES_LOOKED_BACK].tolist():
        players = seats[matches.starts[match] : matches.starts[match + 1]]
        yield players[players >= 0].tolist()


def _repeats(matches: Matches, seats: Array, recent: int) -> dict[tuple[int, int], int]:
    """Opponents in either one's last few matches of two sides. Each match later costs double."""
    taken = np.flatnonzero(seats >= 0)
    if not (recent and len(taken)):
        return {}
    match = matches.starts.searchsorted(taken, "right") - 1
    theirs = pl.DataFrame(
        {"player": seats[taken], "match": match, "side": matches.leads.cumsum()[taken]}
    )
    ago = pl.int_range(pl.len()).reverse().over("player")
    two_sided = pl.Series(matches.side_counts[match] == 2)
    met = (
        theirs.with_columns(ago=ago)
        .filter(pl.col("ago") < recent, two_sided)
        .join(theirs, on="match")
        .filter(pl.col("side") != pl.col("side_right"))
        .group_by(
            one=pl.min_horizontal("player", "player_right"),
            other=pl.max_horizontal("player", "player_right"),
        )
        .agg(pl.col("ago").min())
    )
    return {(one, other): 2 ** (recent - 1 - ago) for one, other, ago in met.rows()}
