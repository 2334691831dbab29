"""The admin's downloads."""

from collections.abc import Callable
from io import BytesIO
from itertools import chain
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from formbook.site.backups.backup import SUFFIX, write_backup
from formbook.site.backups.database import read_snapshot
from formbook.site.backups.export import export_every_game, export_files
from formbook.site.backups.export_events import event_files
from formbook.site.intake.refusals import check_runs
from formbook.site.web.scope import scope_of


@login_required
@require_safe
@never_cache
def backup(request: HttpRequest) -> HttpResponse:
    return _download(request, write_backup, SUFFIX, "application/octet-stream")


@login_required
@require_safe
@never_cache
def export(request: HttpRequest) -> HttpResponse:
    return _download(request, _write_export, "-export.zip", "application/zip")


def _write_export(into: IO[bytes]) -> None:
    with read_snapshot():
        exports, events = export_every_game(), list(event_files())
    with ZipFile(into, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in chain(export_files(exports), events):
            archive.writestr(name, content)


def _download(
    request: HttpRequest, write: Callable[[IO[bytes]], object], ending: str, kind: str
) -> HttpResponse:
    check_runs(scope_of(request).actor, None)
    # Packed, a million matches take about 20 MB.
    write(file := BytesIO())
    name = content_disposition_header(True, f"formbook-{timezone.localdate()}{ending}")
    return HttpResponse(file.getvalue(), kind, headers={"Content-Disposition": name})
