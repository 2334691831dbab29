"""The lab's page, and the parts of it that are redrawn."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from formbook.site.lab import experiment as fields
from formbook.site.lab.concurrency import MANY_SEASONS_SLOTS, REDRAW_SLOTS, lab_view
from formbook.site.lab.controls import NumberField, Query, SystemControls, text_in
from formbook.site.lab.experiment import FIRST, SECOND, Experiment, after_menu_change
from formbook.site.lab.figures import many_seasons, one_season
from formbook.site.lab.scenarios import SCENARIOS, scenario_of
from formbook.systems import all_systems
from formbook.systems.system import System

# Sliders that can override another come last, beside the note that says when they have.
_SEASON_FIELDS = (
    fields.ROUNDS,
    fields.LENGTH,
    fields.FOLLOW,
    fields.PLAYERS,
    fields.DRAWS,
    fields.SIDES,
    fields.TEAM_SIZE,
)


@lab_view(REDRAW_SLOTS)
def lab(request: HttpRequest) -> HttpResponse:
    query = request.GET.dict()
    if query.keys() & {"was", "vs-was"}:
        return redirect(f"{reverse('lab')}?{urlencode(after_menu_change(query))}")
    experiment = Experiment.of(query)
    context = {
        **_parts(experiment, query),
        **_sliders(experiment, query),
        "scenarios": SCENARIOS,
        "systems": all_systems().values(),
    }
    # Otherwise a script fetches these after the page is up.
    if "whole" in query:
        context |= many_seasons(experiment)
    return render(request, "lab/lab.html", context)


@lab_view(REDRAW_SLOTS)
def season(request: HttpRequest) -> HttpResponse:
    query = request.GET.dict()
    return render(request, "lab/season_parts.html", _parts(Experiment.of(query), query))


@lab_view(MANY_SEASONS_SLOTS)
def seasons(request: HttpRequest) -> HttpResponse:
    return render(request, "lab/seasons_parts.html", many_seasons(Experiment.of(request.GET)))


def _parts(experiment: Experiment, query: Query) -> dict[str, object]:
    scenario = scenario_of(experiment, text_in(query, "tale"))
    return {
        "experiment": experiment,
        "scenario": scenario,
        "description": scenario and scenario.description(experiment),
        **one_season(experiment),
    }


def _sliders(experiment: Experiment, query: Query) -> dict[str, object]:
    league, (first, *others) = experiment.league, experiment.systems
    own = _system_sliders(FIRST, first, experiment.tell)
    spread, drift = fields.spread_field(first), fields.drift_field(first)
    # A pool that came from another system's scale can still be made wider.
    widest = min(max(2 * spread.value, round(1.5 * league.spread)), spread.high)
    return {
        "first_sliders": [*own[:1], spread.as_slider(league.spread, 2 * spread.step, widest)],
        "own_sliders": own[1:],
        "second_sliders": others and _system_sliders(SECOND, others[0], experiment.tell),
        "season_sliders": [
            drift.as_slider(league.drift, 0, spread.value / 10),
            *(field.bound(query) for field in _SEASON_FIELDS),
        ],
    }


def _system_sliders(controls: SystemControls, system: System, tell: bool) -> list[NumberField]:
    """A parameter that the system is told has no slider."""
    told = system.suited_to(1.234, 1.234, 0.1234) if tell else system
    return [
        slider
        for name, slider in controls.sliders(system).items()
        if getattr(told, name) == getattr(system, name)
    ]
