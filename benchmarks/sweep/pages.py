"""The site: its commands, and then its pages and routes, called in one process."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

import formbook as fb
from benchmarks.measure import forget_peak, peak_megabytes
from benchmarks.sweep.files import Timing, command
from formbook.site import boot

_PAGES = """
/ /?sort=name /?q=77 /?format=csv /?as_of=2020-01-01 /?page=99999 /results /results?page=99999
/players/{a} /head-to-head?a={a}&b={b} /names?box=a&namea=Playr+77 /matches/{match}
/clubs/{club} /clubs/{club}/results /clubs/{club}/nights/{day} /clubs/{club}/report
/clubs/{club}/stakes?side0={a}&side1={b} /clubs/{club}/seasons/1
/explained /lab/replay?system=glicko
/api/v1/ratings /api/v1/players/{a} /api/v1/players/{a}/matches /api/v1/head-to-head?a={a}&b={b}
/api/v1/matches /api/v1/matches/{match} /api/v1/clubs/{club}/nights/{day}
/desk /desk/log /desk/log/1 /desk/site /desk/clubs/{club} /desk/clubs/{club}/players
/desk/clubs/{club}/forecasts /desk/players/{a} /desk/players/{a}/merge /desk/players/{a}/split
/desk/matches/{match}/correct /desk/matches/{match}/move
"""
_JOBS = {
    "/desk/matches/{match}/void": {"reason": "A trial", "preview": ""},
    "/desk/players/{a}": {"name": "Renamed"},
    "/desk/players/{a}/split": {"name": "Other", "last_day": "2020-01-01", "preview": ""},
    "/desk/clubs/{club}/paste": {"text": "Xa beat Ya", "date": "2026-01-01", "preview": ""},
    "/clubs/{club}/report": {"shape": "duel", "side0": "{a}", "side1": "{b}"},
    "/desk/players/{a}/erase": {"name": "Renamed"},
}


@contextmanager
def imported(file: Path) -> Iterator[Timing]:
    """Opens a new site that has the file's matches, and gives what their import took."""
    data = file.with_name("site")
    timing = command(
        "site import", "site", "import", file, "--club=C", "--column=club=", "--data", data
    )
    with boot.site(data, create=False):
        if clubs := fb.read(file).facts.get_column("club", default=pl.Series()).n_unique():
            _share_out(clubs)
        yield timing


def time_site(file: Path) -> Iterator[Timing]:
    with imported(file) as importing:
        yield importing
        forget_peak()
        admin = Admin()
        yield "The first page", admin.first_page, peak_megabytes()
        yield from admin.time_pages(_PAGES)
        for job, form in _JOBS.items():
            sent = {name: value.format(**admin.things) for name, value in form.items()}
            forget_peak()
            taken = admin.timed(job.format(**admin.things), sent) + admin.timed("/")
            yield f"POST {job}", taken, peak_megabytes()
    data = ("--data", file.with_name("site"))
    backup = file.with_name("backup")
    yield command("site backup", "site", "backup", backup, *data)
    yield command("site restore", "site", "restore", backup, "--data", file.with_name("restored"))
    yield command("site check", "site", "check", *data)
    yield command("site export", "site", "export", file.with_name("export"), *data)


def _share_out(clubs: int) -> None:
    """Among this many clubs. An import for each would take a replay for each."""
    from django.db.models import F

    from formbook.site.clubs.models import Club
    from formbook.site.ledger.models import Revision

    for number in range(1, clubs):
        Club.objects.create(name=f"Club {number}")
    Revision.objects.update(club=(F("number") - 1) % clubs + 1)


class Admin:
    """Signed in, so that no answer comes from the page cache."""

    def __init__(self) -> None:
        from django.contrib.auth.models import User
        from django.test import Client

        self.client = Client(headers={"Host": "localhost"})
        self.client.force_login(User.objects.create_superuser("admin"))
        # As `serve` does, once it has started.
        self.client.get("/healthz")
        gc.freeze()
        self.first_page = self.timed("/")
        self.things = _things()

    def timed(self, path: str, form: Any = None) -> float:
        start = time.perf_counter()
        reply = self.client.get(path) if form is None else self.client.post(path, form)
        if reply.status_code >= 400:
            raise RuntimeError(f"{path} gave {reply.status_code}.")
        return time.perf_counter() - start

    def time_pages(self, pages: str, **things: object) -> Iterator[Timing]:
        for page in pages.split():
            forget_peak()
            first, *later = (self.timed(page.format(**self.things, **things)) for _ in range(3))
            yield f"GET {page}, at first", first, peak_megabytes()
            yield f"GET {page}", min(later), peak_megabytes()


def _things() -> dict[str, object]:
    """The two busiest players, the first match, and a season of one year."""
    from formbook.site.clubs.models import Season
    from formbook.site.ledger.models import Revision
    from formbook.site.standings.memory import standings_of

    first = Revision.objects.get(number=1)
    Season.objects.create(
        club=first.club, game=first.game, name="A", first_day="2018-01-01", last_day="2018-12-31"
    )
    a, b = standings_of(first.game).table().sort("matches", "id")["id"].reverse()[:2]
    return {"a": a, "b": b, "match": 1, "club": first.club.slug, "day": first.date}
