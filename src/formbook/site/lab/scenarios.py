"""The lab's ready-made seasons, which its page calls stories."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy

from formbook.site.lab.experiment import Experiment
from formbook.systems.elo import Elo

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Condition = Callable[[Experiment], bool]

# This is in Elo's points, where a lead of 60 wins 59% of matches.
_WIDEST_PACK = 60


@dataclass(frozen=True)
class Scenario:
    """A reader can move any control, so each sentence is shown only while it is true."""

    title: "StrOrPromise"
    query: str
    premise: "StrOrPromise"
    advice: "StrOrPromise" = ""
    advice_applies: Condition = lambda experiment: True

    def description(self, experiment: Experiment) -> str:
        return (
            f"{self.premise} {self.advice}"
            if self.advice_applies(experiment)
            else str(self.premise)
        )


def _first_is_elo(experiment: Experiment) -> bool:
    return isinstance(experiment.systems[0], Elo)


def _second_triples_k(experiment: Experiment) -> bool:
    first, *others = experiment.systems
    return isinstance(first, Elo) and first.boost == 1 and others == [Elo(k=first.k, boost=3)]


def _is_tight(experiment: Experiment) -> bool:
    league = experiment.league
    spread = league.spread * experiment.played().points_for(Elo())
    # The tolerance is for a spread that was rounded on its way from another scale.
    return spread <= _WIDEST_PACK * 1.001


SCENARIOS = {
    "improver": Scenario(
        gettext_lazy("An improving player"),
        "story=improver&rounds=120&k=12",
        gettext_lazy(
            "Player 01 gets much better in mid-season. The others seem to dip, since the "
            "mean is held."
        ),
        gettext_lazy("A small K is steady, and slow to notice. Raise it and watch the gap close."),
        _first_is_elo,
    ),
    "newcomer": Scenario(
        gettext_lazy("A strong newcomer"),
        "story=newcomer&rounds=80&k=16&vs=elo&vs-k=16&vs-boost=3",
        gettext_lazy("Player 01 joins halfway and is far above the start rating."),
        gettext_lazy(
            "The second chart triples K for a player's first 30 matches, and gets there sooner."
        ),
        _second_triples_k,
    ),
    "pack": Scenario(
        gettext_lazy("A tight pack"),
        "spread=40&k=48&tale=pack",
        gettext_lazy(
            "These players are nearly equal, so luck has a large say in the table's order."
        ),
        gettext_lazy("Here a small K does better than a large one."),
        _first_is_elo,
    ),
    "two-clubs": Scenario(
        gettext_lazy("Two clubs that rarely meet"),
        "story=two-clubs&spread=120&rounds=90",
        gettext_lazy(
            "The first half of the players are a much stronger club, and the clubs meet "
            "once in 15 rounds."
        ),
        gettext_lazy(
            "Each club's own order comes out well, but both hover round the start "
            "rating: points cross only in matches between them. The ± doesn't know that."
        ),
    ),
}


def scenario_of(experiment: Experiment, asked_for: str) -> Scenario | None:
    """Return the scenario that the season is an example of, if any."""
    if experiment.league.story:
        return SCENARIOS.get(experiment.league.story)
    return SCENARIOS["pack"] if asked_for == "pack" and _is_tight(experiment) else None
