"""Finding the settings that give an uploaded table, and taking them up."""

from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse

from formbook.errors import InputError
from formbook.reading.old_table import read_old_table
from formbook.site.actions.rules import change_system
from formbook.site.officers.previews import JobText, previewed
from formbook.site.officers.reading_form import for_a_page, opened
from formbook.site.officers.uploads import own_upload
from formbook.site.standings.reproducing import settings_for
from formbook.site.web.responses import form_view, game_page
from formbook.site.web.scope import scope_of

_MOST_ROWS = 100
_PAGE = "officers/old_settings.html"


@login_required
@form_view
def old_settings(request: HttpRequest, club: str, upload: int) -> HttpResponse:
    """The search takes seconds, so it waits for the button. It finds the same each time."""
    file, scope = own_upload(request, club, upload), scope_of(request)
    game = scope.game
    context: dict[str, Any] = {"file": file}
    try:
        rows = read_old_table(opened(file))
        if request.method != "POST":
            return game_page(request, _PAGE, count=len(rows), **context)
        found = settings_for(scope.standings, file.club_id, rows)
    except InputError as error:
        status = 422 if request.method == "POST" else 200
        return game_page(request, _PAGE, status, fault=for_a_page(str(error)), **context)

    system = found.system
    settings = dict(each.split("=") for each in system.settings(list(system.parameters())))
    context |= {
        "found": found,
        "rows": found.table.head(_MOST_ROWS).to_dicts(),
        "settings": [
            (setting.replace("=", " = "), system.parameter_named(name).help)
            for name, setting in zip(system.changed(), system.settings(), strict=True)
        ],
        "query": urlencode({"system": system.name} | settings),
    }
    if found.fit == "none" or not scope.actor.is_admin:
        return game_page(request, _PAGE, **context)
    return previewed(
        request,
        lambda: change_system(scope.actor, game, system, "To match an old table"),
        JobText(
            heading=f"Rate {game} by {system.title}, as the old table was?",
            summary=f"{found.verdict} Every match is rated again"
            f"{', at every club' if scope.has_clubs else ''}.",
            button="Use these settings",
            done=f"{game} is now rated by {system.label()}.",
            nothing_to_do=f"{found.verdict} They are in use already.",
        ),
        games=[game],
        template="officers/preview_old_settings.html",
        onward=scope.link("table"),
        back=scope.link("club-upload", club),
        game=game,
        **context,
    )
