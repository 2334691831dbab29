"""Importing an uploaded file of results."""

from typing import Any

import numpy as np
import polars as pl
from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from formbook.errors import InputError
from formbook.matches import Matches
from formbook.reading.ambiguous import Ambiguous
from formbook.site.clubs.models import Upload
from formbook.site.intake.batch import NameBatch
from formbook.site.intake.import_report import ImportReport
from formbook.site.intake.import_rows import spelled_rows, usable_matches
from formbook.site.intake.importing import ImportOptions, add_batch
from formbook.site.intake.lengths import lengths_of
from formbook.site.intake.refusals import NotFoundError
from formbook.site.ledger.results import from_columns
from formbook.site.officers.access import as_officer
from formbook.site.officers.previews import JobText, is_sent, previewed
from formbook.site.officers.reading_form import ReadingForm, for_a_page
from formbook.site.officers.uploads import own_upload
from formbook.site.web.name_choices import NameChoices
from formbook.site.web.responses import form_view, game_page, posted
from formbook.site.web.result_form import in_words
from formbook.site.web.scope import scope_of

_MATCHES_SHOWN, _SKIPS_SHOWN = 3, 20

# By upload: the rows saved and in all, while this process is saving them.
_progress: dict[int, tuple[int, int]] = {}


class RepeatsForm(forms.Form):
    add_repeats = forms.BooleanField(
        label="Add repeats too",
        required=False,
        help_text="Otherwise a result that the site has within two days is not added again.",
    )


@login_required
@form_view
def uploaded_matches(request: HttpRequest, club: str, upload: int) -> HttpResponse:
    file, scope = own_upload(request, club, upload), scope_of(request)
    context: dict[str, Any] = {"file": file}
    try:
        form = context["form"] = ReadingForm(file, posted(request))
        repeats = context["repeats"] = RepeatsForm(posted(request))
        matches = form.matches()
        # If the site can't take them, the page still shows how they were read.
        context |= _as_read(request, matches)
        matches = usable_matches(matches, scope.game, skip_bad=form.cleaned_data["skip_bad"])
        context |= _as_read(request, matches)
        names = context["names"] = NameChoices(
            scope, NameBatch.of_matches(matches), posted(request), offers_all=True
        )
        if names.is_valid() and repeats.is_valid() and is_sent(request):
            options = ImportOptions(form.cleaned_data["all_new"], **repeats.cleaned_data)
            return _import(request, file, form, matches, names, options)
    except Ambiguous:
        # The form asks it.
        pass
    except InputError as error:
        context["fault"] = for_a_page(str(error))
    status = 422 if is_sent(request) else 200
    return game_page(request, "officers/uploaded_matches.html", status, **context)


def _import(
    request: HttpRequest,
    file: Upload,
    form: ReadingForm,
    matches: Matches,
    names: NameChoices,
    options: ImportOptions,
) -> HttpResponse:
    scope = scope_of(request)

    def note_progress(done: int, total: int) -> None:
        _progress[file.pk] = done, total

    def job() -> ImportReport:
        report = add_batch(
            scope.actor, scope.game, file.club, matches, names.choices, note_progress, options
        )
        form.remember()
        Upload.objects.filter(pk=file.pk).delete()
        return report

    def describe(report: ImportReport) -> JobText:
        return JobText(
            heading=f"Import {file.name}?",
            summary=report.summary("to add"),
            button="Import",
            done=report.summary(),
            warnings=report.remarks,
            nothing_to_do=report.summary("to add"),
        )

    try:
        return previewed(
            request,
            job,
            describe,
            games=[scope.game],
            onward=scope.link("table"),
            template="officers/preview_import.html",
            back=request.get_full_path(),
            file=file,
        )
    finally:
        _progress.pop(file.pk, None)


def _as_read(request: HttpRequest, matches: Matches) -> dict[str, Any]:
    """Put the first and last matches in words, since a wrong column shows there at a glance."""
    scope, rows = scope_of(request), np.arange(len(matches))
    assert scope.club
    ends = matches.take(np.union1d(rows[:_MATCHES_SHOWN], rows[-_MATCHES_SHOWN:]))
    samples = []
    numbers = pl.int_range(len(ends.names), eager=True)
    lengths, _ = lengths_of(ends, scope.game, scope.club, scope.standings)
    for row in spelled_rows(ends, numbers, lengths, scope.club).iter_rows(named=True):
        result = from_columns(row)
        named = result.with_players(ends.names.shown.gather(result.players))
        samples.append((row["line"], in_words(scope, named)))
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
