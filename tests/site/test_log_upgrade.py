"""The English that release 0.1 stored in the log is worked out from its edits instead."""

import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

_CHECK = """
from formbook.site.ledger.models import Change
from formbook.site.officers.log_entries import headline
seasons = Change.objects.filter(job="season").order_by("pk")
assert [(headline(None, each), each.reason) for each in seasons] == [
    ("Added the season So far", ""), ("Froze the season So far", "")
]
assert Change.objects.get(job="merge").reason == "\\u2588" * 3 + " says so"
assert Change.objects.get(job="officer").reason == ""
"""


def test_the_log_keeps_its_meaning(installation):
    if "DATABASE_URL" in installation.environment:
        pytest.skip("The folder holds a SQLite site.")
    with ZipFile(Path(__file__).parent / "stored/0.1/folder.zip") as folder:
        folder.extractall(installation.data)
    released = [
        ("The season is So far.", "season", "season"),
        ("[erased] says so", "merge", "merge"),
        ("retiring", "officer", "club"),
    ]
    with closing(sqlite3.connect(installation.data / "site.sqlite3")) as database, database:
        database.executemany("UPDATE ledger_change SET reason = ?, job = ? WHERE job = ?", released)
    installation.python(_CHECK)
