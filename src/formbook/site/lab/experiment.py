"""Everything that the lab's address says: a season, the systems that rate it, and where to look."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from django.utils.translation import gettext, gettext_lazy

from formbook.analysis.league import League
from formbook.analysis.seasons import Seasons
from formbook.charts.plot import round_step
from formbook.site.lab.controls import NumberField, Query, SystemControls, text_in
from formbook.systems import system_named
from formbook.systems.system import System

FIRST = SystemControls("system", reserved=("drift",))
SECOND = SystemControls("vs", "vs-", gettext_lazy("The second system's %(parameter)s"))

_MOST_PLAYERS = 48
_MOST_ROUNDS = 200

PLAYERS = NumberField("players", gettext_lazy("Players"), 16, 2, _MOST_PLAYERS, whole=True)
ROUNDS = NumberField("rounds", gettext_lazy("Matches each"), 60, 1, _MOST_ROUNDS, whole=True)
DRAWS = NumberField("draws", gettext_lazy("Draws between equals"), 0, 0, 0.6, 0.05)
SIDES = NumberField("sides", gettext_lazy("Sides in a match"), 2, 2, 8, whole=True)
TEAM_SIZE = NumberField("team_size", gettext_lazy("Players a side"), 1, 1, 5, whole=True)
LENGTH = NumberField(
    "length",
    gettext_lazy("Match length"),
    1,
    1,
    25,
    1,
    gettext_lazy("It matters when the first system is FIBS or Form"),
    True,
)
FOLLOW = NumberField(
    "follow",
    gettext_lazy("Follow player"),
    0,
    0,
    _MOST_PLAYERS,
    1,
    gettext_lazy("0 leaves it to the lab"),
    True,
)
_ROUND = NumberField("at", gettext_lazy("The round"), _MOST_ROUNDS, 0, _MOST_ROUNDS, whole=True)
_SEED = NumberField("seed", gettext_lazy("The seed"), 0, 0, 10**9, whole=True)

_MOST_SEASONS = 200
# Many seasons are cut to about this many seats in all.
_SEATS_IN_MANY_SEASONS = 200_000


def spread_field(system: System) -> NumberField:
    # The limits leave room for a pool that was set on another system's scale.
    usual, help = usual_spread(system), gettext("How much true strengths differ, in points")
    step = round_step(usual / 40)
    return NumberField(
        "spread", gettext("Spread of the pool"), usual, usual / 1000, usual * 50, step, help
    )


def drift_field(system: System) -> NumberField:
    usual, help = usual_spread(system), gettext("How far a strength wanders in a round")
    return NumberField(
        "drift", gettext("Drift"), 0, 0, usual * 10, round_step(usual / 40) / 5, help
    )


def after_menu_change(query: dict[str, str]) -> dict[str, str]:
    """Return the query for the same season under the systems that the menus now name."""
    query = query.copy()
    SECOND.drop_replaced(query)
    if old := FIRST.drop_replaced(query):
        new, (league, _) = _first_system(query), _league(query, old)
        points = league.log_odds_per_point(old) / league.log_odds_per_point(new)
        for field in (spread_field(new), drift_field(new)):
            if value := getattr(league, field.name) * points:
                query[field.name] = f"{min(max(value, field.low), field.high):.6g}"
    return query


def _first_system(query: Query) -> System:
    return system_named(text_in(query, FIRST.menu) or "elo")()


def _league(query: Query, scale: System) -> tuple[League, list[str]]:
    """Return the season, and a note for each value that gave way so that it can be played.

    Any mixture of the sliders must give a season, since a reader moves them one at a time.
    """
    players, sides, team_size = (int(field.read(query)) for field in (PLAYERS, SIDES, TEAM_SIZE))
    draws, notes = DRAWS.read(query), []
    if draws and sides > 2:
        draws = 0
        notes.append(gettext("Only two sides can draw, so this season has no draws."))
    if players < sides * team_size:
        players = sides * team_size
        notes.append(
            gettext("A match needs %(players)s players, so this season has that many.")
            % {"players": players}
        )
    league = League(
        players=players,
        spread=spread_field(scale).read(query),
        rounds=int(ROUNDS.read(query)),
        length=int(LENGTH.read(query)),
        draws=draws,
        drift=drift_field(scale).read(query),
        sides=sides,
        team_size=team_size,
        story=text_in(query, "story") or None,
    )
    return league, notes


@dataclass(frozen=True)
class Experiment:
    league: League
    seed: int
    # The systems are as the reader set them. The spread is in the first one's points.
    systems: tuple[System, ...]
    tell: bool
    # The round on show, and the player whose band is drawn.
    at: int
    follow: int | None
    # These say how the season differs from what was asked for.
    notes: tuple[str, ...]

    @classmethod
    def of(cls, query: Query) -> Self:
        systems = [FIRST.with_parameters(_first_system(query), query)]
        if second := text_in(query, SECOND.menu):
            systems.append(SECOND.with_parameters(system_named(second)(), query))
        league, notes = _league(query, systems[0])
        at = min(int(_ROUND.read(query)), league.rounds)
        # The scrubber's far end means the end, however long the season is made.
        if query.get("at") == query.get("end"):
            at = league.rounds
        follow = int(FOLLOW.read(query))
        if follow > league.players:
            notes.append(
                gettext("There is no player %(number)s, so the lab chooses whom to follow.")
                % {"number": follow}
            )
        return cls(
            league,
            int(_SEED.read(query)),
            tuple(systems),
            not query.get("untold"),
            at,
            follow - 1 if 0 < follow <= league.players else None,
            tuple(notes),
        )

    @property
    def seasons(self) -> int:
        """The number of seasons that are played for the bands."""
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
        """Return the command that gives the first system's figures."""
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
    """Return the spread of a wide pool, in a system's own points."""
    return 200.0 if system.decimals == 0 else 8.0


@lru_cache(maxsize=8)
def _played(league: League, scale: System, seed: int, seasons: int, one_pool: bool) -> Seasons:
    return Seasons.play(league, scale, seed, seasons, one_pool=one_pool)
