"""The overall table, and each club's."""

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from formbook.site.standings.ranks import table_with_movement
from formbook.site.standings.tables import SORTS, row_of, rows_of, searched_and_sorted
from formbook.site.web.forms import SearchForm, date_field
from formbook.site.web.responses import game_page, page_of_frame
from formbook.site.web.scope import scope_of
from formbook.spreadsheet import for_excel


class TableForm(SearchForm):
    as_of = date_field(gettext_lazy("As of"), required=False)


@require_safe
def table(request: HttpRequest, club: str | None = None) -> HttpResponse:
    scope, form = scope_of(request).choose(club), TableForm(request.GET)
    status = 200 if form.is_valid() else 400
    search, day = form.cleaned_data.get("q", ""), form.cleaned_data.get("as_of")
    sort = request.GET.get("sort", "")
    sort = sort if sort in SORTS else "rating"
    standings = scope.standings.as_of(day) if day else scope.standings
    everyone = standings.ranking(scope.table_club.pk if scope.table_club else None)
    playing = table_with_movement(standings, scope.table_club)
    # Whoever is searched for should be found, idle or not.
    shows_idle = len(everyone) > len(playing) and (search or request.GET.get("everyone") == "true")
    listed = (
        table_with_movement(standings, scope.table_club, everyone=True) if shows_idle else playing
    )
    rows = searched_and_sorted(standings, listed, search, sort)

    if request.GET.get("format") == "csv" and form.is_valid():
        name = f"{(scope.club or scope.game).slug}-{standings.day}.csv"
        return HttpResponse(
            for_excel(standings.frame(rows)),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )
    page, on_page = page_of_frame(request, rows, 100)
    shown = rows_of(standings, on_page)
    return game_page(
        request,
        "pages/table.html",
        status,
        form=form,
        page=page,
        rows=shown,
        ranked=[row for row in shown if row["rank"]],
        unranked=[row for row in shown if not row["rank"]],
        players=len(listed),
        idle=0 if search else len(everyone) - len(playing),
        place=None if day else row_of(standings, listed, scope.me),
        has_draws=scope.game.has_ties or any(row["draws"] for row in shown),
        has_movement=any(row["moved"] or row["is_new"] for row in shown),
        day=day,
        sort=sort,
    )
