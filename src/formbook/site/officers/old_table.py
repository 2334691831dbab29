"""Bringing in an uploaded table as opening ratings."""

from typing import Any

import polars as pl
from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.utils.translation import ngettext

from formbook.errors import InputError
from formbook.reading.opening import NoExperienceError, read_opening
from formbook.site.actions.openings import set_openings
from formbook.site.clubs.models import Upload
from formbook.site.intake.batch import NameBatch
from formbook.site.ledger.models import Change
from formbook.site.officers.previews import JobText, is_sent, previewed
from formbook.site.officers.reading_form import for_a_page, opened
from formbook.site.officers.uploads import own_upload
from formbook.site.web.name_choices import NameChoices
from formbook.site.web.responses import form_view, game_page, posted
from formbook.site.web.scope import scope_of


class ExperienceForm(forms.Form):
    experience = forms.IntegerField(
        label="Experience, where the table gives none",
        required=False,
        min_value=0,
        max_value=10**7,
        help_text="The total length of the matches played. In FIBS, 400 or more is a settled "
        "player, and 0 a newcomer whose rating moves five times as fast.",
    )


@login_required
@form_view
def uploaded_table(request: HttpRequest, club: str, upload: int) -> HttpResponse:
    file, scope = own_upload(request, club, upload), scope_of(request)
    form = ExperienceForm(posted(request))
    context: dict[str, Any] = {"file": file, "form": form}
    try:
        experience = form.cleaned_data["experience"] if form.is_valid() else None
        ratings = read_opening(opened(file), scope.game.system, experience=experience)
        batch = NameBatch(pl.Series(list(ratings), dtype=pl.String))
        names = NameChoices(scope, batch, posted(request), offers_all=True)
        context |= {"names": names, "ratings": list(ratings.items())[:5], "count": len(ratings)}

        def job() -> Change | None:
            change = set_openings(scope.actor, scope.game, file.club, ratings, names.choices)
            Upload.objects.filter(pk=file.pk).delete()
            return change

        if form.is_valid() and names.is_valid() and is_sent(request):
            count = len(ratings)
            heading = ngettext(
                "Start {:,} player from this table?", "Start {:,} players from this table?", count
            )
            done = ngettext("{:,} player brought in.", "{:,} players brought in.", count)
            return previewed(
                request,
                job,
                JobText(
                    heading=heading.format(count),
                    summary="These opening ratings will stand before every match on the site.",
                    button="Bring them in",
                    done=done.format(count),
                ),
                games=[scope.game],
                onward=scope.link("table"),
                back=request.get_full_path(),
            )
    except InputError as error:
        context["lacks_experience"] = isinstance(error, NoExperienceError)
        # What follows is advice for a programmer.
        context["fault"] = for_a_page(str(error).partition(" Give each player's")[0])
    status = 422 if is_sent(request) else 200
    return game_page(request, "officers/uploaded_table.html", status, **context)
