"""A data folder knows its database, and no command carries on with another."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import connection

from tests.site.backups.support import FIRST_RELEASE, files_in, succeed

RELEASED = Path(__file__).parents[1] / "stored" / "0.1"
on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="It needs PostgreSQL.")


def stored(installation):
    return {name: data for name, data in files_in(installation.data).items() if name != "lock"}


def refusal(installation, *arguments):
    before = stored(installation)
    done = installation.run(*arguments)
    assert (done.code, done.out) == (1, ""), done.err
    assert stored(installation) == before
    return done.err


@pytest.fixture
def released(on_sqlite):
    """A folder of release 0.1, which has no record of its database."""
    with ZipFile(RELEASED / "folder.zip") as folder:
        folder.extractall(on_sqlite.data)
    return on_sqlite


def test_a_lost_file_stops_every_command_until_a_restore(on_sqlite, tmp_path):
    backup, file = shutil.copy(FIRST_RELEASE, tmp_path), on_sqlite.data / "site.sqlite3"
    succeed(on_sqlite, "restore", backup)
    file.unlink()
    assert "can't find its database" in refusal(on_sqlite, "serve", "--port", 0)
    file.touch()
    assert "formbook site restore" in refusal(on_sqlite, "site", "backup", backup)
    assert Path(backup).read_bytes() == FIRST_RELEASE.read_bytes()
    assert "no site to adopt" in refusal(on_sqlite, "site", "adopt")
    mail = [sys.executable, "-m", "formbook", "site", "mail", "--data", on_sqlite.data]
    delivery = subprocess.run(mail, env=on_sqlite.environment, input=b"\n", capture_output=True)
    assert (delivery.returncode, file.stat().st_size) == (75, 0)

    succeed(on_sqlite, "restore", backup)
    assert "2 matches" in succeed(on_sqlite, "check").out


def test_another_sites_file_is_refused_until_it_is_adopted(on_sqlite):
    succeed(on_sqlite, "restore", FIRST_RELEASE)
    with ZipFile(RELEASED / "folder.zip") as other:
        other.extract("site.sqlite3", on_sqlite.data)
    assert "formbook site adopt" in refusal(on_sqlite, "site", "token")
    assert "--adopt" in refusal(on_sqlite, "site", "restore", FIRST_RELEASE, "--replace")
    assert "2 games" in succeed(on_sqlite, "adopt").err
    succeed(on_sqlite, "token")


def test_a_running_server_acknowledges_nothing_once_its_file_is_gone(on_sqlite):
    succeed(on_sqlite, "restore", FIRST_RELEASE)
    (server,) = on_sqlite.serve()
    assert {server.call("GET", "/healthz")[0] for _ in range(20)} == {200}
    (on_sqlite.data / "site.sqlite3").unlink()
    assert {server.call("GET", "/healthz")[0] for _ in range(20)} == {503}
    assert not (on_sqlite.data / "site.sqlite3").exists()


def test_a_released_folder_whose_file_is_empty_is_refused(released):
    # This is also how a PostgreSQL site's folder looks.
    (released.data / "site.sqlite3").write_bytes(b"")
    assert "set DATABASE_URL" in refusal(released, "site", "check")


def test_a_released_folder_with_no_site_opens_only_if_it_was_served(on_sqlite):
    (server,) = on_sqlite.serve()
    server.kill()
    (on_sqlite.data / "database.json").unlink()
    succeed(on_sqlite, "check")
    # This is what a cron job without DATABASE_URL left in a PostgreSQL site's folder.
    with closing(sqlite3.connect(on_sqlite.data / "site.sqlite3")) as file, file:
        file.execute("DELETE FROM clubs_invitation")
    assert "set DATABASE_URL" in refusal(on_sqlite, "site", "check")


@pytest.mark.parametrize("is_stale", [False, True])
def test_a_released_folder_is_judged_by_its_daily_backup(is_stale, released):
    (released.data / "backups").mkdir()
    shutil.copy(RELEASED / "site.backup", released.data / "backups" / "daily-2027-01-02.backup")
    if is_stale:
        with closing(sqlite3.connect(released.data / "site.sqlite3")) as file, file:
            file.execute("DELETE FROM ledger_change WHERE id = (SELECT max(id) FROM ledger_change)")
        assert "is not the one in" in refusal(released, "site", "token")
    else:
        succeed(released, "token")
        assert (released.data / "database.json").exists()


@on_postgresql
def test_a_forgotten_url_stops_commands_and_a_move_back_is_asked_for(site, on_sqlite):
    on_sqlite.data = site.data
    assert "DATABASE_URL is not set" in refusal(on_sqlite, "site", "check")
    assert "--adopt" in refusal(on_sqlite, "site", "restore", FIRST_RELEASE, "--replace")
    succeed(on_sqlite, "restore", FIRST_RELEASE, "--adopt")
    succeed(on_sqlite, "token")
    assert "It uses the file" in refusal(site, "site", "token")


@on_postgresql
def test_a_move_to_postgresql_retires_the_sqlite_file(installation, released):
    installation.data = released.data
    assert "Check DATABASE_URL" in refusal(installation, "site", "token")
    assert "no longer used" in succeed(installation, "restore", RELEASED / "site.backup").err
    succeed(installation, "token")
    assert "DATABASE_URL is not set" in refusal(released, "site", "token")


@on_postgresql
def test_two_folders_share_a_database_through_a_restore(site, tmp_path):
    first, site.data = site.data, tmp_path / "second"
    succeed(site, "restore", FIRST_RELEASE, "--replace")
    site.data = first
    succeed(site, "token")
