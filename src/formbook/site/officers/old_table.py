"""Bringing in an uploaded table as opening ratings."""

from typing import Any

import polars as pl
from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.utils.translation import ngettext

from formbook.errors import InputError
from formbook.reading.opening import NoExperienceError, far_centre, read_opening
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
from formbook.systems.rating import Rating


class ExperienceForm(forms.Form):
    experience = forms.IntegerField(
        label="Experience, where the table gives none",
        required=False,
        min_value=0,
        max_value=10**7,
        help_text="The total length of the matches played. In FIBS, 400 or more is a settled "
        "player, and 0 a newcomer whose rating moves five times as fast.",
    )


class CentreForm(forms.Form):
    """What to do about a table whose middle is far from where newcomers start."""

    def __init__(self, data: Any, centre: float, start: float, *, is_admin: bool) -> None:
        super().__init__(data)
        self.centre, self.start = centre, start
        way, side = ("down", "below") if centre > start else ("up", "above")
        answers = {
            "start": f"Start newcomers at {centre:g}. Any who began at {start:g} move too.",
            "move": f"Move every rating in the table {way} by {abs(centre - start):g}.",
            "keep": f"Change nothing: newcomers really are far {side} these players.",
        }
        if not is_admin:
            del answers["start"]
        self.fields["centre"] = forms.ChoiceField(
            label=f"This table centres on about {centre:g}, but newcomers start at {start:g}. "
            "What should happen?",
            choices=answers,
            widget=forms.RadioSelect,
            help_text="" if is_admin else "Or ask the site's admin to change the start first.",
            error_messages={"required": "Choose one."},
        )

    def applied_to(self, ratings: dict[str, Rating]) -> tuple[dict[str, Rating], float | None]:
        """Return the ratings to bring in, and the game's new start if it has one."""
        answer = self.cleaned_data["centre"]
        shift = self.start - self.centre if answer == "move" else 0
        moved = {name: each._replace(rating=each.rating + shift) for name, each in ratings.items()}
        return moved, self.centre if answer == "start" else None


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

        system, question = scope.game.system, None
        if (centre := far_centre(ratings.values(), system)) is not None:
            is_admin = scope.actor.is_admin
            question = CentreForm(posted(request), centre, system.start, is_admin=is_admin)
        has_results = bool((scope.standings.log.matches["club"] == file.club_id).any())
        context |= {"question": question, "has_results": has_results}

        def job() -> Change | None:
            given, start = question.applied_to(ratings) if question else (ratings, None)
            change = set_openings(scope.actor, scope.game, file.club, given, names.choices, start)
            Upload.objects.filter(pk=file.pk).delete()
            return change

        is_answered = question is None or question.is_valid()
        if form.is_valid() and names.is_valid() and is_answered and is_sent(request):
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
