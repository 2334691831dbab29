"""The English that release 0.1 stored in the mail tables becomes codes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

_CHECK = """
from formbook.site.mailbox.models import InboundEmail
email = InboundEmail.objects.get()
assert email.reasons == ["too_large", "unknown_sender", "too_many_strangers"], email.reasons
assert email.questions == [["Ann v Bob", "unclear"], ["a.txt", "attached"]], email.questions
assert (email.club_source, email.text) == ("usual", "> mail%2Fresults%2F12\\u2026&data=05")
assert email.subject == "\\u2588" * 3 + " won"
"""


def test_what_was_stored_keeps_its_meaning_and_loses_its_keys(installation):
    if "DATABASE_URL" in installation.environment:
        pytest.skip("The folder holds a SQLite site.")
    with ZipFile(Path(__file__).parents[1] / "stored/0.1/folder.zip") as folder:
        folder.extractall(installation.data)
    released = (
        "It is over 5 MB. No player or officer has that address. "
        "More than 60 such came in one hour.",
        json.dumps([["Ann v Bob", "Who won?"], ["a.txt", "Attachments are not read. Write"]]),
        "your usual club",
        f"> mail%2Fresults%2F12-{'0f' * 14}&data=05",
    )
    with closing(sqlite3.connect(installation.data / "site.sqlite3")) as database, database:
        columns = "reason = ?, questions = ?, why_club = ?, text = ?, subject = '[erased] won'"
        database.execute(f"UPDATE mailbox_letter SET {columns}", released)
    installation.python(_CHECK)
