"""The page that explains how this site's ratings work."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from formbook.site.clubs.models import Game
from formbook.site.intake.refusals import NotFoundError
from formbook.site.lab.calculator import Calculation
from formbook.site.lab.concurrency import REDRAW_SLOTS, lab_view
from formbook.site.lab.controls import label_of, text_in
from formbook.site.web.scope import scope_of
from formbook.systems.fibs import Fibs
from formbook.systems.system import System

_LENGTHS = (1, 3, 5, 7, 11)
_LEADS = (100, 200, 400)


def _game(request: HttpRequest) -> Game | None:
    has_games = settings.HAS_CLUBS and scope_of(request).games
    return scope_of(request).choose().game if has_games else None


def _system(game: Game | None) -> System:
    """FIBS is explained where there is no game."""
    return game.system if game else Fibs()


def _calculation(request: HttpRequest, game: Game | None) -> Calculation:
    if game and text_in(request.GET, "match"):
        return Calculation.of_match(scope_of(request).standings, request.GET)
    return Calculation.of_newcomers(_system(game), request.GET)


@lab_view(REDRAW_SLOTS)
def explained(request: HttpRequest) -> HttpResponse:
    # Publishing usually keeps this page, and need not load the simulations.
    from formbook.site.lab.lessons import LESSONS

    game = _game(request)
    system = _system(game)
    parameters = [
        (label_of(name), getattr(system, name), gettext(each.help))
        for name, each in system.parameters().items()
    ]
    context = {
        "game": game,
        "system": system,
        "decimals": system.decimals,
        "summary": gettext(system.summary()),
        "parameters": parameters,
        "fibs": _worked_figures(system) if isinstance(system, Fibs) else None,
        "calculator": _calculation(request, game),
        **{name: lesson(request.GET) for name, lesson in LESSONS.items()},
    }
    return render(request, "lab/explained.html", context)


@lab_view(REDRAW_SLOTS)
def explained_part(request: HttpRequest, part: str) -> HttpResponse:
    from formbook.site.lab.lessons import LESSONS

    context: dict[str, object]
    if part == "calculator":
        game = _game(request)
        context = {part: _calculation(request, game), "decimals": _system(game).decimals}
    elif part in LESSONS:
        context = {part: LESSONS[part](request.GET)}
    else:
        raise NotFoundError(gettext("There is no such part."))
    return render(request, f"lab/lesson_{part}.html", context)


def _worked_figures(fibs: Fibs) -> dict[str, object]:
    def settled(lead: float) -> tuple[float, float]:
        favourite, other = (
            fibs.rating(fibs.start + points, experience=int(fibs.settled) + 1)
            for points in (lead, 0)
        )
        win, loss = (
            fibs.duel(favourite, other, result, length=5)[0].rating - favourite.rating
            for result in (1, 0)
        )
        return win, -loss

    newcomer = fibs.rating()
    return {
        "lengths": _LENGTHS,
        "upsets": [
            (
                lead,
                [
                    fibs.predict(newcomer, fibs.rating(fibs.start + lead), length=length)
                    for length in _LENGTHS
                ],
            )
            for lead in _LEADS
        ],
        "newcomers": fibs.duel(newcomer, newcomer, length=5)[0].rating - fibs.start,
        "level": settled(0)[0],
        "far_ahead": settled(300),
        "low": fibs.start - 300,
        "high": fibs.start + 300,
        "floor": fibs.rating(experience=10**6).margin,
    }
