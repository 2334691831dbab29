"""Moving in: a file of results, or an old table of ratings."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl
from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from formbook.errors import InputError, plural
from formbook.matches import Matches
from formbook.reading.opening import read_opening
from formbook.site.clubs.models import Upload
from formbook.site.desk.access import as_officer
from formbook.site.desk.name_choices import NamesForm
from formbook.site.desk.previews import finished, preview_page, previewed, wants_preview
from formbook.site.desk.reading_form import ReadingForm, for_a_page, opened
from formbook.site.jobs.openings import set_openings
from formbook.site.jobs.rehearsal import rehearse
from formbook.site.ledger.models import Change
from formbook.site.reporting.claims import Claim
from formbook.site.reporting.import_rows import check_rows, day_for_undated
from formbook.site.reporting.importing import add_batch
from formbook.site.reporting.refusals import NotFoundError
from formbook.site.web.responses import form_view, game_page, posted
from formbook.site.web.result_form import in_words
from formbook.site.web.scope import scope_of

_MOST_KEPT_FOR_A_CLUB = 5
_TOO_LARGE = "That file is too large. Split it, or ask the admin to use formbook site import."
_MATCHES_SHOWN, _SKIPS_SHOWN = 3, 20

# By upload: the rows saved and in all, while this process is saving them.
_progress: dict[int, tuple[int, int]] = {}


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
            "table": "An old table: each player's rating and experience",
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
        return game_page(request, "desk/upload.html", 422 if form.errors else 200, form=form)
    file = form.cleaned_data["file"]
    kept = Upload.objects.create(club=own, name=file.name, content=file.read())
    older = Upload.objects.filter(club=own).order_by("-pk")[_MOST_KEPT_FOR_A_CLUB:]
    Upload.objects.filter(pk__in=list(older.values_list("pk", flat=True))).only("pk").delete()
    return redirect(
        scope_of(request).link(f"club-upload-{form.cleaned_data['holds']}", club, kept.pk)
    )


def _own_upload(request: HttpRequest, club: str, upload: int) -> Upload:
    found = Upload.objects.filter(pk=upload, club=as_officer(request, club)).first()
    if found is None:
        raise NotFoundError(
            "That file is no longer here: it has been imported, or has expired. The log says which."
        )
    return found


@login_required
@form_view
def uploaded_matches(request: HttpRequest, club: str, upload: int) -> HttpResponse:
    file, scope = _own_upload(request, club, upload), scope_of(request)
    context: dict[str, Any] = {"file": file}
    try:
        form = context["form"] = ReadingForm(file, posted(request))
        matches = form.matches()
        names = context["names"] = NamesForm(scope, matches.names.shown, posted(request))
        context |= _as_read(request, matches)
        # Before any names have been matched in vain.
        check_rows(matches, scope.game)
        if names.is_valid() and "again" not in request.POST:
            return _import(request, file, matches, names)
    except InputError as error:
        context["fault"] = for_a_page(str(error))
    status = 422 if request.method == "POST" and "again" not in request.POST else 200
    return game_page(request, "desk/uploaded_matches.html", status, **context)


def _import(request: HttpRequest, file: Upload, matches: Matches, names: NamesForm) -> HttpResponse:
    scope = scope_of(request)

    def note_progress(done: int, total: int) -> None:
        _progress[file.pk] = done, total

    job = partial(
        add_batch, scope.actor, scope.game, file.club, matches, names.choices, note_progress
    )
    try:
        if not wants_preview(request):
            done = job()
            Upload.objects.filter(pk=file.pk).delete()
            return finished(request, done.change, done.summary(), scope.link("table"))
        rehearsal = rehearse(job, [scope.game])
    finally:
        _progress.pop(file.pk, None)
    return preview_page(
        request,
        rehearsal,
        "desk/preview_import.html",
        heading=f"Import {file.name}?",
        summary=rehearsal.outcome.summary("to add"),
        button="Import",
        back=request.get_full_path(),
        remarks=rehearsal.outcome.remarks,
        file=file,
    )


def _as_read(request: HttpRequest, matches: Matches) -> dict[str, Any]:
    """The first and last matches in words, since a wrong column shows there at a glance."""
    scope, rows = scope_of(request), np.arange(len(matches))
    assert scope.club
    ends = matches.take(np.union1d(rows[:_MATCHES_SHOWN], rows[-_MATCHES_SHOWN:]))
    samples = []
    for seats in ends.seats().partition_by("match"):
        sides, first = seats.partition_by("side"), seats.row(0, named=True)
        claim = Claim(
            first.get("date") or day_for_undated(matches, scope.club),
            tuple(tuple(side["player"]) for side in sides),
            tuple(side["place"][0] for side in sides),
            first.get("length", 1),
        )
        samples.append((first["line"], in_words(scope, claim)))
    return {
        "matches": matches,
        "samples": samples,
        "notes": [for_a_page(note) for note in matches.notes if not note.startswith("Columns:")],
        "skipped": matches.skipped[:_SKIPS_SHOWN],
    }


@login_required
@require_safe
def progress(request: HttpRequest, club: str, upload: int) -> HttpResponse:
    own = as_officer(request, club)
    if not Upload.objects.filter(pk=upload, club=own).exists():
        raise NotFoundError("That file is no longer here.")
    done, total = _progress.get(upload, (0, 0))
    return JsonResponse({"done": done, "total": total})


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
    file, scope = _own_upload(request, club, upload), scope_of(request)
    form = ExperienceForm(posted(request))
    context: dict[str, Any] = {"file": file, "form": form}
    try:
        experience = form.cleaned_data["experience"] if form.is_valid() else None
        ratings = read_opening(opened(file), scope.game.system, experience=experience)
        names = NamesForm(scope, pl.Series(list(ratings), dtype=pl.String), posted(request))
        context |= {"names": names, "ratings": list(ratings.items())[:5], "count": len(ratings)}

        def job() -> Change | None:
            change = set_openings(scope.actor, scope.game, file.club, ratings, names.choices)
            Upload.objects.filter(pk=file.pk).delete()
            return change

        if form.is_valid() and names.is_valid() and "again" not in request.POST:
            players = plural(len(ratings), "player")
            return previewed(
                request,
                job,
                games=[scope.game],
                heading=f"Start {players} from this table?",
                summary="These ratings will stand before every match on the site.",
                button="Bring them in",
                done=f"{players} brought in.",
                onward=scope.link("table"),
                back=request.get_full_path(),
            )
    except InputError as error:
        # What follows is advice for a programmer.
        context["fault"] = for_a_page(str(error).partition(" Give each player's")[0])
    status = 422 if request.method == "POST" and "again" not in request.POST else 200
    return game_page(request, "desk/uploaded_table.html", status, **context)
