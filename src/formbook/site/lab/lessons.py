"""The explanation's moving parts. Each takes a query, and gives what its template shows."""

import numpy as np

from formbook.analysis.course import Course
from formbook.analysis.league import League
from formbook.analysis.seasons import Seasons
from formbook.charts.plot import Plot
from formbook.charts.season import label_rounds
from formbook.site.intake.claims import LONGEST_LENGTH
from formbook.site.lab.controls import Query, Slider, number, whole
from formbook.site.lab.figures import svg
from formbook.systems.elo import Elo
from formbook.systems.system import System

_WIDEST_GAP = 800
_RESULTS = {"A win": 1.0, "A draw": 0.5, "A loss": 0.0}
_IMPROVER = League(16, 160, 150, 1, 0, 0, 2, 1, "improver")
_SEED = 3


def _gap(query: Query, name: str, default: float) -> Slider:
    value = number(query, name, default, -_WIDEST_GAP, _WIDEST_GAP)
    return Slider(name, "Your lead in points", value, -_WIDEST_GAP, _WIDEST_GAP, 10)


def _k(query: Query, name: str, default: float) -> Slider:
    return Slider(name, "K", number(query, name, default, 1, 100), 1, 100, 1)


def curve(query: Query, system: System) -> dict[str, object]:
    lead, elo = _gap(query, "lead", 400), Elo()
    gaps = np.linspace(-_WIDEST_GAP, _WIDEST_GAP, 65)
    expected = elo.predict(elo.rating(lead.value), elo.rating(0))
    plot = Plot((-_WIDEST_GAP, _WIDEST_GAP), (0, 1.1))
    plot.line(gaps, np.array([elo.expect(gap, 0, 2, 1) for gap in gaps]), "p0")
    plot.grid(2)
    plot.dot(-lead.value, 1 - expected, "dot second")
    plot.dot(lead.value, expected)
    plot.note(lead.value, expected, "you")
    plot.labels(
        (gap, f"{gap:+d}".replace("-", "−") if gap else "level") for gap in range(-800, 801, 400)
    )
    return {
        "sliders": [lead],
        "chart": svg(plot, "Expected score against the lead in points"),
        "yours": f"{expected:.3f}",
        "theirs": f"{1 - expected:.3f}",
    }


def update(query: Query, system: System) -> dict[str, object]:
    lead, k = _gap(query, "edge", 100), _k(query, "k", 32)
    elo = Elo(k=k.value)
    you, them = elo.rating(lead.value), elo.rating(0)
    expected = elo.predict(you, them)
    rows = [
        (
            name,
            result,
            f"{result - expected:+.2f}".replace("-", "−"),
            elo.duel(you, them, result)[0].rating - you.rating,
        )
        for name, result in _RESULTS.items()
    ]
    return {"sliders": [lead, k], "expected": f"{expected:.2f}", "rows": rows}


def pace(query: Query, system: System) -> dict[str, object]:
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
        "chart": svg(plot, "An improving player's rating against their true strength"),
        "error": error,
    }


def calculator(query: Query, system: System) -> dict[str, object]:
    players = []
    for side in "ab":
        experience = whole(query, f"experience-{side}", 0, 0, 10**8)
        rating = number(query, f"rating-{side}", system.start, -1e6, 1e6)
        deviation = number(query, f"deviation-{side}", system.usual_deviation(experience), 0, 1e6)
        made = system.rating(rating, deviation, experience=experience)
        if made.volatility:
            made = made._replace(
                volatility=number(query, f"volatility-{side}", made.volatility, 1e-6, 2)
            )
        players.append(made)
    result = number(query, "result", 1, 0, 1)
    length = whole(query, "length", 5 if system.name == "fibs" else 1, 1, LONGEST_LENGTH)
    workings = system.explain(players, scores=[result, 1 - result], length=length, neutral=True)
    return {
        "sides": list(zip("ab", ("First player", "Second player"), workings, strict=True)),
        "result": result,
        "length": length,
        "has_deviation": "deviation" in system.parameters(),
    }


LESSONS = {"curve": curve, "update": update, "pace": pace, "calculator": calculator}
