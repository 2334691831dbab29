"""The lab's page, and the parts of it that are redrawn."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from formbook.charts.plot import round_step
from formbook.site.lab import experiment as limits
from formbook.site.lab.controls import Slider, sliders_for
from formbook.site.lab.experiment import SECOND, Experiment, usual_spread
from formbook.site.lab.figures import many_seasons, one_season
from formbook.site.lab.turns import QUICK, SLOW, lab_view
from formbook.systems import all_systems


class Tale(NamedTuple):
    title: str
    query: str
    moral: str


TALES = {
    "improver": Tale(
        "An improving player",
        "story=improver&rounds=120&k=12",
        "Player 01 gets much better in mid-season. A small K is steady, and slow to notice. "
        "Raise it and watch the gap close. The others seem to dip, since the mean is held.",
    ),
    "newcomer": Tale(
        "A strong newcomer",
        "story=newcomer&rounds=80&k=16&vs=elo&vs-k=16&vs-boost=3",
        "Player 01 joins halfway and is far above the start rating. "
        "The second chart triples K for a player's first 30 matches, and gets there sooner.",
    ),
    "pack": Tale(
        "A tight pack",
        "spread=40&k=48&tale=pack",
        "These players are nearly equal, so most of the table's order is luck. "
        "Here a smaller K does better.",
    ),
    "two-clubs": Tale(
        "Two clubs that rarely meet",
        "story=two-clubs&spread=120&rounds=90",
        "The first half of the players are a much stronger club, and the clubs meet once in "
        "15 rounds. Each club's own order comes out well, but both hover round the start "
        "rating: points cross only in matches between them. The ± doesn't know that.",
    ),
}


@lab_view(QUICK)
def lab(request: HttpRequest) -> HttpResponse:
    experiment = Experiment.of(request.GET)
    context = {
        **_parts(experiment),
        **_controls(experiment),
        "tales": TALES,
        "systems": all_systems().values(),
    }
    context["tale"] = TALES.get(experiment.league.story or request.GET.get("tale", ""))
    # A script fetches these after the page is up.
    if "whole" in request.GET:
        context |= many_seasons(experiment)
    return render(request, "lab/lab.html", context)


@lab_view(QUICK)
def season(request: HttpRequest) -> HttpResponse:
    return render(request, "lab/season_parts.html", _parts(Experiment.of(request.GET)))


@lab_view(SLOW)
def seasons(request: HttpRequest) -> HttpResponse:
    return render(request, "lab/seasons_parts.html", many_seasons(Experiment.of(request.GET)))


def _parts(experiment: Experiment) -> dict[str, object]:
    return {"experiment": experiment, **one_season(experiment)}


def _controls(experiment: Experiment) -> dict[str, object]:
    league, usual = experiment.league, usual_spread(experiment.systems[0])
    sliders = []
    for system, prefix in zip(experiment.systems, ("", SECOND), strict=False):
        # A parameter that the system is told has no slider.
        told = system.suited_to(1.234, 1.234, 0.1234) if experiment.tell else system
        free = [
            name for name in system.parameters() if getattr(told, name) == getattr(system, name)
        ]
        sliders.append(
            [
                slider
                for slider in sliders_for(system, prefix)
                if slider.name.removeprefix(prefix) in free
            ]
        )
    step = round_step(usual / 40)
    spread = Slider(
        "spread",
        "Spread of the pool",
        league.spread,
        min(2 * step, league.spread),
        max(2 * usual, league.spread),
        step,
        "How much true strengths differ, in points",
    )
    return {
        "first_sliders": [*sliders[0][:1], spread],
        "own_sliders": sliders[0][1:],
        "second_sliders": sliders[1] if len(sliders) > 1 else [],
        "season_sliders": [
            Slider("players", "Players", league.players, 2, limits.MOST_PLAYERS, 1),
            Slider("rounds", "Matches each", league.rounds, 1, limits.MOST_ROUNDS, 1),
            Slider("draws", "Draws between equals", league.draws, 0, limits.MOST_DRAWS, 0.05),
            Slider(
                "length",
                "Match length",
                league.length,
                1,
                limits.LONGEST,
                1,
                "It matters when the first system is FIBS or Form",
            ),
            Slider(
                "drift",
                "Drift",
                league.drift,
                0,
                max(usual / 10, league.drift),
                step / 5,
                "How far a strength wanders in a round",
            ),
            Slider("sides", "Sides in a match", league.sides, 2, limits.MOST_SIDES, 1),
            Slider("team_size", "Players a side", league.team_size, 1, limits.LARGEST_TEAM, 1),
            Slider(
                "follow",
                "Follow player",
                (experiment.follow if experiment.follow is not None else -1) + 1,
                0,
                limits.MOST_PLAYERS,
                1,
                "0 leaves it to the lab",
            ),
        ],
    }
