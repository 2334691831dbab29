"""Checkpoints that can't overlap a commit, on a real file."""

import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from formbook.site import sqlite_file


@pytest.fixture
def database(folder, monkeypatch):
    """A connection that is set up as the site's are, to a file with one table."""
    folder.create_sqlite_file()
    chosen = sqlite_file.database_settings(folder.database)
    django = SimpleNamespace(vendor="sqlite", settings_dict=chosen, is_in_memory_db=lambda: False)
    monkeypatch.setattr(sqlite_file, "connection", django)
    with closing(sqlite3.connect(chosen["NAME"], uri=True, isolation_level=None)) as opened:
        opened.executescript(f"{chosen['OPTIONS']['init_command']}; CREATE TABLE names (name)")
        yield opened


def test_commits_reach_the_drive_on_macos(database):
    assert database.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_long_log_is_moved_by_our_checkpoint_and_by_no_commit(database, folder):
    database.execute("INSERT INTO names VALUES (zeroblob(5000000))")
    assert folder.database.stat().st_size < 10_000
    sqlite_file.checkpoint_if_due()
    assert folder.database.stat().st_size > 5_000_000
    assert folder.write_ahead_log.stat().st_size < 10_000


def test_nothing_is_moved_while_another_connection_writes(database, folder):
    database.executescript("INSERT INTO names VALUES (zeroblob(50000)); BEGIN IMMEDIATE")
    sqlite_file.checkpoint()
    assert folder.database.stat().st_size < 10_000


def test_a_deleted_name_leaves_the_file_and_its_log(database, folder):
    database.executescript("INSERT INTO names VALUES ('Zebedee'); DELETE FROM names")
    assert b"Zebedee" in folder.write_ahead_log.read_bytes()
    sqlite_file.checkpoint()
    assert b"Zebedee" not in folder.write_ahead_log.read_bytes() + folder.database.read_bytes()
