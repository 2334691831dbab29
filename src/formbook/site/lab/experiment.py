"""Everything that the lab's address says: a season, the systems that rate it, and where to look."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from formbook.analysis.league import League
from formbook.analysis.seasons import Seasons
from formbook.site.lab.controls import Query, number, system_from, whole
from formbook.systems.system import System

MOST_PLAYERS = 48
MOST_ROUNDS = 200
MOST_SIDES = 8
LARGEST_TEAM = 5
LONGEST = 25
MOST_DRAWS = 0.6
SECOND = "vs-"

_MOST_SEASONS = 200
# Many seasons are cut to about this many seats in all.
_SEATS_IN_MANY_SEASONS = 200_000


@dataclass(frozen=True)
class Experiment:
    league: League
    seed: int
    # As they were set. The first one's points are those of the spread.
    systems: tuple[System, ...]
    tell: bool
    # The round on show, and the player whose band is drawn.
    at: int
    follow: int | None

    @classmethod
    def of(cls, query: Query) -> Self:
        names = str(query.get("system") or "elo"), str(query.get("vs") or "")
        # A form that has just changed system still holds the old one's values, on the old scale.
        own, other = (
            query if query.get(f"{prefix}was", name) == name else {}
            for prefix, name in zip(("", SECOND), names, strict=True)
        )
        systems = [
            system_from(own, names[0]),
            *([system_from(other, names[1], SECOND)] if names[1] else []),
        ]
        usual = usual_spread(systems[0])
        league = League(
            players=whole(query, "players", 16, 2, MOST_PLAYERS),
            spread=number(own, "spread", usual, usual / 100, usual * 5),
            rounds=whole(query, "rounds", 60, 1, MOST_ROUNDS),
            length=whole(query, "length", 1, 1, LONGEST),
            draws=number(query, "draws", 0, 0, MOST_DRAWS),
            drift=number(own, "drift", 0, 0, usual),
            sides=whole(query, "sides", 2, 2, MOST_SIDES),
            team_size=whole(query, "team_size", 1, 1, LARGEST_TEAM),
            story=str(query.get("story", ""))[:40] or None,
        )
        # The slider's far end means the end, however long the season is made.
        at = whole(query, "at", league.rounds, 0, MOST_ROUNDS)
        at = league.rounds if query.get("at") == query.get("end") else min(at, league.rounds)
        follow = whole(query, "follow", 0, 0, MOST_PLAYERS) - 1
        seed = whole(query, "seed", 0, 0, 10**9)
        return cls(
            league,
            seed,
            tuple(systems),
            not query.get("untold"),
            at,
            follow if 0 <= follow < league.players else None,
        )

    @property
    def seasons(self) -> int:
        """How many are played for the bands."""
        return min(
            _SEATS_IN_MANY_SEASONS // (self.league.players * self.league.rounds), _MOST_SEASONS
        )

    def played(self, seasons: int = 1, *, one_pool: bool = False) -> Seasons:
        # The first system's defaults set the scale, so that no parameter changes the matches.
        return _played(self.league, type(self.systems[0])(), self.seed, seasons, one_pool)

    def as_run(self) -> list[System]:
        played = self.played()
        return [played.told(system) if self.tell else system for system in self.systems]

    def command(self) -> str:
        """The command that gives the first system's figures."""
        system, league = self.systems[0], self.league
        usual = League(16, usual_spread(system), 30, 1, 0, 0, 2, 1)
        options = {
            name: value for name, value in vars(league).items() if value != getattr(usual, name)
        }
        options |= {"spread": league.spread} | ({"seed": self.seed} if self.seed else {})
        if self.played().points_for(system) != 1:
            options["matches_of"] = system.name
        words = [
            "formbook simulate --system",
            system.name,
            *(f"--{name.replace('_', '-')} {_typed(value)}" for name, value in options.items()),
        ]
        words += [f"--set {setting}" for setting in system.settings()]
        return " ".join([*words, *["--untold"] * (not self.tell)])


def _typed(value: object) -> str:
    return str(value).removesuffix(".0")


def usual_spread(system: System) -> float:
    """A wide pool, in a system's own points."""
    return 200.0 if system.decimals == 0 else 8.0


@lru_cache(maxsize=8)
def _played(league: League, scale: System, seed: int, seasons: int, one_pool: bool) -> Seasons:
    return Seasons.play(league, scale, seed, seasons, one_pool=one_pool)
