"""The explanation's three interactive steps. Each takes a query, and returns template context."""

import numpy as np
from django.utils.translation import gettext, gettext_lazy

from formbook.analysis.course import Course
from formbook.analysis.league import League
from formbook.analysis.seasons import Seasons
from formbook.charts.plot import Plot
from formbook.charts.season import label_rounds
from formbook.site.lab.controls import NumberField, Query
from formbook.site.lab.figures import svg
from formbook.site.web.templatetags.formbook import points
from formbook.systems.elo import Elo
from formbook.wording import local_number

_WIDEST_GAP = 800
_RESULTS = {1.0: gettext_lazy("A win"), 0.5: gettext_lazy("A draw"), 0.0: gettext_lazy("A loss")}
_IMPROVER = League(16, 160, 150, 1, 0, 0, 2, 1, "improver")
_SEED = 3


def _gap(query: Query, name: str, default: float) -> NumberField:
    field = NumberField(
        name, gettext("Your lead in points"), default, -_WIDEST_GAP, _WIDEST_GAP, 10
    )
    return field.bound(query)


def _k(query: Query, name: str, default: float) -> NumberField:
    return NumberField(name, "K", default, 1, 100).bound(query)


def curve(query: Query) -> dict[str, object]:
    lead, elo = _gap(query, "lead", 400), Elo()
    gaps = np.linspace(-_WIDEST_GAP, _WIDEST_GAP, 65)
    expected = elo.predict(elo.rating(lead.value), elo.rating(0))
    plot = Plot((-_WIDEST_GAP, _WIDEST_GAP), (0, 1.1))
    plot.line(gaps, np.array([elo.expect(gap, 0, 2, 1) for gap in gaps]), "p0")
    plot.grid(2)
    plot.dot(-lead.value, 1 - expected, "dot second")
    plot.dot(lead.value, expected)
    plot.note(lead.value, expected, gettext("you"))
    plot.labels(
        (gap, f"{gap:+d}".replace("-", "−") if gap else gettext("level"))
        for gap in range(-800, 801, 400)
    )
    return {
        "sliders": [lead],
        "chart": svg(plot, gettext("Expected score against the lead in points")),
        "yours": points(expected, 3),
        "theirs": points(1 - expected, 3),
    }


def update(query: Query) -> dict[str, object]:
    lead, k = _gap(query, "edge", 100), _k(query, "k", 32)
    elo = Elo(k=k.value)
    you, them = elo.rating(lead.value), elo.rating(0)
    expected = elo.predict(you, them)
    rows = [
        (
            name,
            result,
            local_number(f"{result - expected:+.2f}"),
            elo.duel(you, them, result)[0].rating - you.rating,
        )
        for result, name in _RESULTS.items()
    ]
    return {"sliders": [lead, k], "expected": points(expected, 2), "rows": rows}


def pace(query: Query) -> dict[str, object]:
    k = _k(query, "pace", 8)
    course = Course.of(Seasons.play(_IMPROVER, Elo(), _SEED, 1), Elo(k=k.value))
    truth, rating = course.strengths[:, 0, 0], course.ratings[:, 0, 0]
    plot = Plot((0, _IMPROVER.rounds), (truth.min() - 250, truth.max() + 250))
    plot.lines(np.arange(len(truth)), np.stack([truth, rating]), ["truth p0", "p0"])
    plot.grid(3)
    label_rounds(plot, _IMPROVER.rounds)
    error = f"{np.abs(rating - truth).mean():.0f}"
    return {
        "sliders": [k],
        "chart": svg(plot, gettext("An improving player's rating against their true strength")),
        "error": error,
    }


LESSONS = {"curve": curve, "update": update, "pace": pace}
