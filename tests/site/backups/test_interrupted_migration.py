"""A first start or an upgrade that stops halfway, as on a full disk, must not spoil the next."""

import subprocess
import sys

from tests.site.backups.support import FILE, succeed

# Django commits a migration's tables, and only then records that it has run.
_DIE_BEFORE_RECORDING = """
import os, pathlib, sys
from django.db.migrations.recorder import MigrationRecorder
from formbook.site import boot
record = MigrationRecorder.record_applied
MigrationRecorder.record_applied = lambda self, app, name: (
    os._exit(9) if app == "ledger" else record(self, app, name)
)
with boot.site(pathlib.Path(sys.argv[1]), create=True): pass
"""


def test_a_first_start_that_dies_can_be_tried_again(on_sqlite, tmp_path):
    command = [sys.executable, "-c", _DIE_BEFORE_RECORDING, on_sqlite.data]
    assert subprocess.run(command, env=on_sqlite.environment, timeout=120).returncode == 9
    (tmp_path / "results.csv").write_text(FILE, encoding="utf-8")
    succeed(on_sqlite, "import", tmp_path / "results.csv", "--club", "North")
