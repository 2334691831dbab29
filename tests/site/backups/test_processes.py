"""Backups beside a running server, across an upgrade, and from one database to the other."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from formbook.site.folder import DataFolder
from tests.site.backups.support import files_in, succeed
from tests.site.processes import finished

RELEASED_BACKUP = Path(__file__).parents[1] / "stored" / "0.1" / "site.backup"
# This leaves the database and the folder as release 0.1 would have them, on either database.
AS_RELEASED = f"""
from django.conf import settings
from django.db import connection, transaction
from formbook.site.backups import archive, restore
from formbook.site.backups.schema import Schema
with archive.unpacked(pathlib.Path({str(RELEASED_BACKUP)!r})) as (manifest, rows):
    then = Schema(frozenset(manifest.migrations))
    with connection.constraint_checks_disabled(), transaction.atomic():
        restore._drop(Schema.of_database())
        then.apply()
        restore._fill(then, manifest, rows)
settings.FOLDER.database_record.unlink()
"""


def test_there_and_back_beside_a_busy_server(site, on_sqlite, tmp_path):
    bearer = {"Authorization": f"Bearer {succeed(site, 'token').out.strip()}"}
    (server,) = site.serve()

    def report():
        body = {"club": "north", "winner": "Ann", "loser": "Bob", "length": 3}
        assert server.call("POST", "/api/v1/matches", body, bearer)[0] == 201

    def while_reporting(*arguments):
        with ThreadPoolExecutor(1) as pool:
            job = pool.submit(succeed, site, *arguments)
            while not job.done():
                report()
                time.sleep(0.01)
            job.result()

    while_reporting("backup", tmp_path / "there")
    succeed(on_sqlite, "restore", tmp_path / "there")
    assert "sound" in succeed(on_sqlite, "check").out
    succeed(on_sqlite, "export", tmp_path / "first")
    exported = files_in(tmp_path / "first")
    matches = exported["backgammon-matches.csv"].count(b"\n") - 1
    report()
    assert 2 < matches < server.get("/api/v1/matches")["total"]

    succeed(on_sqlite, "backup", tmp_path / "back")
    succeed(site, "restore", tmp_path / "back", "--replace")
    succeed(site, "export", tmp_path / "second")
    assert files_in(tmp_path / "second") == exported
    assert server.get("/api/v1/matches")["total"] == matches
    while_reporting("check")
    assert len(list(site.data.glob("backups/daily-*.backup"))) == 1


def test_serve_backs_up_before_it_migrates(site, on_sqlite, tmp_path):
    site.python(AS_RELEASED)
    (server,) = site.serve()
    server.get("/api/v1/matches")
    assert "454 matches" in succeed(site, "check").out
    succeed(site, "export", tmp_path / "before")

    (old,) = site.data.glob("backups/before-upgrade-*")
    succeed(on_sqlite, "restore", old)
    succeed(on_sqlite, "export", tmp_path / "after")
    assert files_in(tmp_path / "after") == files_in(tmp_path / "before")
    assert (on_sqlite.data / "secret-key").read_text() == (site.data / "secret-key").read_text()


def test_a_refused_first_job_leaves_no_folder(installation, on_sqlite, tmp_path):
    (tmp_path / "late.csv").write_text("date,winner,loser\n2999-01-01,Ann,Bob\n")
    installation.data = tmp_path / "new" / "data"
    jobs = [
        installation.start("site", "import", tmp_path / "late.csv", "--club", "North"),
        on_sqlite.start("site", "restore", tmp_path / "late.csv"),
    ]
    imported, restored = map(finished, jobs)
    assert "in the future" in imported.err
    assert "not a Formbook backup" in restored.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["late.csv", "own-data"]


@pytest.mark.parametrize(
    ("openings", "left"), [(1, ["cache"]), (2, ["cache", "lock", "secret-key", "site.sqlite3"])]
)
def test_undoing_spares_what_was_there_and_a_folder_that_another_opened(openings, left, tmp_path):
    folder = DataFolder(tmp_path / "shared")
    folder.cache.mkdir(parents=True)
    made = []
    for _ in range(openings):
        with folder.opening(create=True) as paths:
            made += paths
            folder.create_sqlite_file()
            folder.save_secret("key")
    folder.undo_creation(made)
    assert sorted(path.name for path in folder.path.iterdir()) == left
