"""What users stored with each release opens, whole, and its jobs can be undone."""

from pathlib import Path
from zipfile import ZipFile

import pytest

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/expected.json"))

# What each model of an earlier release is now called.
_RENAMED = {
    "mailbox.Bookmark": "mailbox.ImapCursor",
    "mailbox.Chore": "mailbox.PeriodicTask",
    "mailbox.Entry": "mailbox.EmailedResult",
    "mailbox.Letter": "mailbox.InboundEmail",
    "mailbox.Notice": "mailbox.OutboundEmail",
}

_COMPARE = """
import json
from tests.site.stored.reading import undo_every_job, what_is_there
expected = json.loads(pathlib.Path({expected!r}).read_text())
found = what_is_there(expected["token"])
# A later release may have more tables, and more to show.
rows, renamed = found["rows"], {renamed!r}
found["rows"] = {{table: rows.get(renamed.get(table, table)) for table in expected["site"]["rows"]}}
for part, kept in expected["site"].items():
    assert found[part] == kept, (part, found[part])
undo_every_job()
"""


def assert_whole(installation, release):
    assert installation.run("site", "check").code == 0
    installation.environment["PYTHONPATH"] = str(Path(__file__).parents[3])
    installation.python(_COMPARE.format(expected=str(release / "expected.json"), renamed=_RENAMED))


def test_a_release_is_kept():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_data_folder(release, installation):
    if "DATABASE_URL" in installation.environment:
        pytest.skip("The folder holds a SQLite site.")
    with ZipFile(release / "folder.zip") as folder:
        folder.extractall(installation.data)
    assert_whole(installation, release)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_backup(release, installation):
    assert installation.run("site", "restore", release / "site.backup").code == 0
    assert_whole(installation, release)
