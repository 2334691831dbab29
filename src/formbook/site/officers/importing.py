"""Importing an uploaded file of results."""

from functools import partial
from typing import Any

import numpy as np
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from formbook.errors import InputError
from formbook.matches import Matches
from formbook.site.actions.dry_run import dry_run
from formbook.site.clubs.models import Upload
from formbook.site.intake.claims import Claim
from formbook.site.intake.import_rows import check_rows, day_for_undated
from formbook.site.intake.importing import add_batch
from formbook.site.intake.refusals import NotFoundError
from formbook.site.officers.access import as_officer
from formbook.site.officers.name_choices import NamesForm
from formbook.site.officers.previews import finished, is_sent, preview_page, wants_preview
from formbook.site.officers.reading_form import ReadingForm, for_a_page
from formbook.site.officers.uploads import own_upload
from formbook.site.web.responses import form_view, game_page, posted
from formbook.site.web.result_form import in_words
from formbook.site.web.scope import scope_of

_MATCHES_SHOWN, _SKIPS_SHOWN = 3, 20

# By upload: the rows saved and in all, while this process is saving them.
_progress: dict[int, tuple[int, int]] = {}


@login_required
@form_view
def uploaded_matches(request: HttpRequest, club: str, upload: int) -> HttpResponse:
    file, scope = own_upload(request, club, upload), scope_of(request)
    context: dict[str, Any] = {"file": file}
    try:
        form = context["form"] = ReadingForm(file, posted(request))
        matches = form.matches()
        names = context["names"] = NamesForm(scope, matches.names.shown, posted(request))
        context |= _as_read(request, matches)
        # Before any names have been matched in vain.
        check_rows(matches, scope.game)
        if names.is_valid() and is_sent(request):
            return _import(request, file, matches, names, form.cleaned_data["all_new"])
    except InputError as error:
        context["fault"] = for_a_page(str(error))
    status = 422 if is_sent(request) else 200
    return game_page(request, "officers/uploaded_matches.html", status, **context)


def _import(
    request: HttpRequest, file: Upload, matches: Matches, names: NamesForm, all_new: bool
) -> HttpResponse:
    scope = scope_of(request)

    def note_progress(done: int, total: int) -> None:
        _progress[file.pk] = done, total

    job = partial(
        add_batch,
        scope.actor,
        scope.game,
        file.club,
        matches,
        names.choices,
        note_progress,
        all_new=all_new,
    )
    try:
        if not wants_preview(request):
            done = job()
            Upload.objects.filter(pk=file.pk).delete()
            return finished(request, done.change, done.summary(), scope.link("table"))
        trial = dry_run(job, [scope.game])
    finally:
        _progress.pop(file.pk, None)
    return preview_page(
        request,
        trial,
        "officers/preview_import.html",
        heading=f"Import {file.name}?",
        summary=trial.outcome.summary("to add"),
        button="Import",
        back=request.get_full_path(),
        remarks=trial.outcome.remarks,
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
            first.get("length", scope.club.length_for(scope.game)),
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
