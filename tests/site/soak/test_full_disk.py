"""A disk that is really full: a small one, which only the test's own processes can see."""

import errno
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.site.backups.support import files_in
from tests.site.soak.clients import Writer
from tests.site.soak.conftest import in_full
from tests.site.soak.test_outages import REPORT, carries_on

# The disks last until this shell's input is closed. It needs no root.
_MOUNT = 'for at; do mount -t tmpfs -o size=16m tmpfs "$at" || exit; done; echo ready; read _'


class Disk:
    def __init__(self, path, holder):
        self.path, self.from_outside = path, Path(f"/proc/{holder.pid}/root{path}")

    @contextmanager
    def full(self):
        filler = self.from_outside / "filler"
        with pytest.raises(OSError, match=f"Errno {errno.ENOSPC}"):
            filler.write_bytes(bytes(17 << 20))
        yield
        filler.unlink()


@pytest.fixture
def disks(installation, tmp_path):
    """One for the data folder, and one to spare."""
    if "DATABASE_URL" in installation.environment:
        pytest.skip("PostgreSQL's disk is not the site's.")
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("It needs Linux's unshare and nsenter.")
    paths = [installation.data.resolve(), tmp_path.resolve() / "spare"]
    for path in paths:
        path.mkdir()
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", _MOUNT, "sh", *paths]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("This user may not make a mount namespace.")
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        installation.launcher[:0] = enter
        yield [Disk(path, holder) for path in paths]


def test_writes_are_refused_until_there_is_room(disks, site, tmp_path):
    (server,) = site.serve()
    writer = Writer(0, [server], site.bearer)
    carries_on(site, server, writer)
    # SQLite may write over its log's old pages, which needs no room.
    site.python(
        "from django.db import connection\n"
        "assert not connection.cursor().execute('PRAGMA wal_checkpoint(TRUNCATE)').fetchone()[0]"
    )
    with disks[0].full():
        status, reply = server.call("POST", "/api/v1/matches", REPORT, site.bearer)
        assert (status, "disk, which may be full" in reply["detail"]) == (503, True)
        assert "Player 1" in server.get("/")
        refused = site.run("site", "import", tmp_path / "first.csv", "--club", "South")
        assert (refused.code, "disk" in refused.err) == (1, True), refused.err
        assert site.run("site", "backup", disks[1].path / "rescue").code == 0
    carries_on(site, server, writer)
    assert [club["name"] for club in server.get("/api/v1/clubs")] == ["North"]


@pytest.mark.parametrize(
    "command", ["backup", *(pytest.param(each, marks=in_full) for each in ("export", "publish"))]
)
def test_what_was_saved_before_is_left_whole(command, disks, site):
    spare = disks[1]
    save = ("site", command, spare.path / "saved")
    assert site.run(*save).code == 0
    with spare.full():
        before = files_in(spare.from_outside)
        refused = site.run(*save)
        assert (refused.code, "No space left on device" in refused.err) == (1, True), refused.err
        assert files_in(spare.from_outside) == before
    assert site.run(*save).code == 0
