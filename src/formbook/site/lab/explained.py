"""How this site's ratings work."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from formbook.site.clubs.models import Game
from formbook.site.intake.refusals import NotFoundError
from formbook.site.lab.lessons import LESSONS
from formbook.site.lab.turns import QUICK, lab_view
from formbook.site.web.scope import scope_of
from formbook.systems.fibs import Fibs
from formbook.systems.system import System

_LENGTHS = (1, 3, 5, 7, 11)
_LEADS = (100, 200, 400)


def _game_and_system(request: HttpRequest) -> tuple[Game | None, System]:
    """Where there is no game, FIBS is explained."""
    if settings.HAS_CLUBS and scope_of(request).games:
        game = scope_of(request).choose().game
        return game, game.system
    return None, Fibs()


@lab_view(QUICK)
def explained(request: HttpRequest) -> HttpResponse:
    game, system = _game_and_system(request)
    parameters = [
        (name.replace("_", " "), getattr(system, name), each.help)
        for name, each in system.parameters().items()
    ]
    context = {
        "game": game,
        "system": system,
        "decimals": system.decimals,
        "summary": system.summary(),
        "parameters": parameters,
        "fibs": _worked_figures(system) if isinstance(system, Fibs) else None,
        **{name: lesson(request.GET, system) for name, lesson in LESSONS.items()},
    }
    return render(request, "lab/explained.html", context)


@lab_view(QUICK)
def explained_part(request: HttpRequest, part: str) -> HttpResponse:
    if part not in LESSONS:
        raise NotFoundError("There is no such part.")
    _, system = _game_and_system(request)
    return render(
        request,
        f"lab/lesson_{part}.html",
        {part: LESSONS[part](request.GET, system), "decimals": system.decimals},
    )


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
