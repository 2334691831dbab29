"""Recent results, and the recap of one night."""

from datetime import date

from django.http import HttpRequest, HttpResponse
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from formbook.site.clubs.models import Club
from formbook.site.intake.refusals import NotFoundError
from formbook.site.standings import lists, named_match, night
from formbook.site.web.recap import recap as in_words
from formbook.site.web.responses import game_page, page_of
from formbook.site.web.scope import Scope, scope_of


@require_safe
def results(request: HttpRequest, club: str | None = None) -> HttpResponse:
    scope = scope_of(request).choose(club)
    page = page_of(request, lists.results(scope.standings, scope.club_id))
    evenings: dict[tuple[date, int], list[named_match.NamedMatch]] = {}
    for match in page:
        evenings.setdefault((match.date, match.club), []).append(match)
    listed = [(day, scope.clubs_by_id[club], matches) for (day, club), matches in evenings.items()]
    return game_page(request, "pages/results.html", page=page, evenings=listed)


def night_or_404(scope: Scope, club: Club, day: date) -> night.Night:
    found = night.night(scope.standings, club.pk, day)
    if not len(found.matches):
        words = {"club": club, "date": date_format(day)}
        raise NotFoundError(_("%(club)s has no results on %(date)s.") % words)
    return found


@require_safe
def recap(request: HttpRequest, club: str, day: date) -> HttpResponse:
    scope = scope_of(request).choose(club)
    assert scope.club
    found = night_or_404(scope, scope.club, day)
    address = scope.absolute(scope.link("club-night", club, day))
    sentences = in_words(scope.standings, scope.club, found)
    return game_page(
        request,
        "pages/night.html",
        night=found,
        page=page_of(request, found.matches, 100),
        count=sentences[0],
        news=sentences[1:],
        summary=" ".join(sentences),
        has_draws=scope.game.has_ties or any(mover.draws for mover in found.movers),
        address=address,
    )
