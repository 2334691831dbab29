"""Uploading a file of results, or an old table of ratings."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from formbook.site.clubs.models import Upload
from formbook.site.intake.refusals import NotFoundError
from formbook.site.officers.access import as_officer
from formbook.site.web.responses import form_view, game_page, posted
from formbook.site.web.scope import scope_of

_MOST_KEPT_FOR_A_CLUB = 5
_TOO_LARGE = "That file is too large. Split it, or ask the admin to use formbook site import."


class UploadForm(forms.Form):
    file = forms.FileField(
        max_length=255,
        help_text=f"Up to {settings.LARGEST_UPLOAD >> 20} MB.",
        widget=forms.FileInput(
            {"data-largest": settings.LARGEST_UPLOAD, "data-too-large": _TOO_LARGE}
        ),
    )
    holds = forms.ChoiceField(
        label="It holds",
        widget=forms.RadioSelect,
        initial="matches",
        choices={
            "matches": "Results of matches",
            "table": "An old table to start from: each player's rating and experience",
            "settings": "An old table whose results are here: find the settings that give it",
        },
    )

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        if file.size > settings.LARGEST_UPLOAD:
            raise forms.ValidationError(_TOO_LARGE)
        return file


@login_required
@form_view
def upload(request: HttpRequest, club: str) -> HttpResponse:
    own = as_officer(request, club)
    form = UploadForm(posted(request), request.FILES or None)
    if not form.is_valid():
        return game_page(request, "officers/upload.html", 422 if form.errors else 200, form=form)
    file = form.cleaned_data["file"]
    kept = Upload.objects.create(club=own, name=file.name, content=file.read())
    older = Upload.objects.filter(club=own).order_by("-pk")[_MOST_KEPT_FOR_A_CLUB:]
    Upload.objects.filter(pk__in=list(older.values_list("pk", flat=True))).only("pk").delete()
    return redirect(
        scope_of(request).link(f"club-upload-{form.cleaned_data['holds']}", club, kept.pk)
    )


def own_upload(request: HttpRequest, club: str, upload: int) -> Upload:
    found = Upload.objects.filter(pk=upload, club=as_officer(request, club)).first()
    if found is None:
        raise NotFoundError(
            "That file is no longer here: it has been imported, or has expired, "
            "as an upload does within a day. The log says which."
        )
    return found
