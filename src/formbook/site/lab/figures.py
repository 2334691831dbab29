"""The lab's charts and tables, from an experiment."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import log

import numpy as np
from django.utils.html import format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, gettext_lazy

from formbook.analysis.course import Course
from formbook.analysis.seasons import Seasons
from formbook.analysis.tradeoff import KS, Tradeoff
from formbook.charts.plot import Plot
from formbook.charts.season import DESCRIPTION, label_rounds, notable_players, season_plot
from formbook.site.lab.experiment import Experiment
from formbook.site.web.templatetags.formbook import percent, points
from formbook.systems.elo import Elo
from formbook.systems.system import System

_RHO_RANGE = (-0.2, 1.08)
_K_RANGE = (log(KS[0]), log(KS[-1]))
_REPLAYS = 24
# The band holds nine seasons in ten.
_BAND = (5, 95)
_NOISY = gettext_lazy(
    "The ± has grown: these ratings are noisier than the players are different. "
    "They move too fast for so tight a pack."
)
_ROW = (
    '<tr class="{}"><td class="rank">{}</td><th scope="row" class="name">{}</th><td '
    'class="rating">{}</td>'
    '<td class="quiet">{}</td><td>{}</td><td>{}</td></tr>'
)

_cached_tradeoff = lru_cache(maxsize=4)(Tradeoff.of)


@dataclass(frozen=True)
class Panel:
    """A panel holds one system's chart and table for the season on show."""

    title: str
    chart: SafeString
    rows: SafeString
    rho: str
    margin: str
    held: int
    legend: list[str]
    note: str


def svg(plot: Plot, description: str | None) -> SafeString:
    # A plot escapes all the text that it is given.
    return mark_safe(plot.svg(description))


def one_season(experiment: Experiment) -> dict[str, object]:
    played = experiment.played()
    courses = [Course.of(played, system) for system in experiment.as_run()]
    rho = Plot((0, experiment.league.rounds), _RHO_RANGE)
    rounds = np.arange(experiment.at + 1)
    for number, course in enumerate(courses):
        rho.line(rounds, course.rho[rounds, 0], f"p{number}")
    rho.grid(3)
    label_rounds(rho, experiment.league.rounds)
    cursor = Plot(_K_RANGE, (0, 1))
    if elo := _elo(experiment):
        cursor.upright(log(min(max(elo.k, KS[0]), KS[-1])))
    return {
        "panels": [
            _panel(experiment, played, course, system)
            for course, system in zip(courses, experiment.systems, strict=True)
        ],
        "rho_chart": svg(rho, gettext("Spearman's ρ round by round in this season")),
        "k_cursor": elo and svg(cursor, None),
    }


def _panel(experiment: Experiment, played: Seasons, course: Course, as_set: System) -> Panel:
    strengths, ratings, margins = course.strengths[:, 0], course.ratings[:, 0], course.margins[:, 0]
    at, story, decimals = experiment.at, experiment.league.story, course.system.decimals
    picked, names = notable_players(strengths, story, experiment.follow), _names(played)
    now, truth, reach, held = ratings[at], strengths[at], margins[at], course.held[at, 0]
    rank, true_rank = (
        (1 + (values[None, :] > values[:, None]).sum(axis=1)).tolist() for values in (now, truth)
    )
    rows = [
        (
            f"p{picked.index(player)}" if player in picked else "",
            rank[player],
            names[player],
            points(now[player], decimals),
            points(reach[player], decimals),
            points(truth[player], decimals) + ("" if held[player] else "*"),
            true_rank[player],
        )
        for player in np.argsort(-now, kind="stable").tolist()
    ]
    grew = at and reach.mean() > margins[0].mean() * 1.02 and not experiment.league.drift
    return Panel(
        as_set.label(experiment.systems),
        svg(season_plot(strengths, ratings, margins, picked, at, story), gettext(DESCRIPTION)),
        format_html_join("", _ROW, rows),
        points(course.rho[at, 0], 2),
        points(reach.mean(), decimals),
        int(held.sum()),
        [names[player] for player in picked],
        str(_NOISY) if grew else "",
    )


def _names(played: Seasons) -> list[str]:
    name = gettext("Player %(number)s")
    return [name % {"number": english.split()[-1]} for english in played.names]


def many_seasons(experiment: Experiment) -> dict[str, object]:
    """Return the figures that take many seasons. None depends on the round on show."""
    played = experiment.played(experiment.seasons)
    bands, summaries = Plot((0, experiment.league.rounds), _RHO_RANGE), []
    for number, (system, as_set) in enumerate(
        zip(experiment.as_run(), experiment.systems, strict=True)
    ):
        course = Course.of(played, system)
        low, high = np.percentile(course.rho, _BAND, axis=1)
        bands.band(np.arange(len(low)), low, high, f"band b{number}")
        summaries.append(
            {
                "title": as_set.label(experiment.systems),
                "rho": points(course.rho[-1].mean(), 2),
                "low": points(low[-1], 2),
                "high": points(high[-1], 2),
                "coverage": percent(course.held[-1].mean(), 1),
            }
        )
    figures: dict[str, object] = {
        "rho_bands": svg(bands, None),
        "summaries": summaries,
        "seasons": experiment.seasons,
    }
    if elo := _elo(experiment):
        replays = experiment.played(min(experiment.seasons, _REPLAYS), one_pool=True)
        figures |= _tradeoff(replays, replace(elo, k=0))
    return figures


def _elo(experiment: Experiment) -> Elo | None:
    return next((system for system in experiment.systems if isinstance(system, Elo)), None)


def _tradeoff(replays: Seasons, elo: Elo) -> dict[str, object]:
    tradeoff, xs = _cached_tradeoff(replays, elo), np.log(KS)
    plot = Plot(_K_RANGE, (0, 1.15 * tradeoff.error.max()))
    plot.lines(xs, np.stack([tradeoff.lag, tradeoff.wobble, tradeoff.error]), ["p2", "p1", "p0"])
    best = KS.index(tradeoff.best_k)
    plot.dot(xs[best], tradeoff.error[best])
    plot.note(xs[best], tradeoff.error[best], gettext("best K, %(k)s") % {"k": tradeoff.best_k})
    plot.grid(3)
    plot.labels((log(k), f"K {k}" if k == KS[0] else str(k)) for k in (2, 4, 8, 16, 32, 64, 128))
    at_best = {name: f"{getattr(tradeoff, name)[best]:.0f}" for name in ("lag", "wobble", "error")}
    return {
        "tradeoff_chart": svg(plot, gettext("Lag, wobble and the whole error against K")),
        "best_k": tradeoff.best_k,
        **at_best,
    }
