"""A site under strain. `make soak` runs these at full size, and `make test` a short version."""

import os
import shlex
import subprocess
import sys

import pytest

IS_FULL = bool(os.environ.get("FORMBOOK_SOAK"))
in_full = pytest.mark.skipif(not IS_FULL, reason="`make soak` runs this.")
PLAYERS = [f"Player {number}" for number in range(40)]


@pytest.fixture
def site(installation, tmp_path):
    """One club, whose players have each played, and a token."""
    rows = [f"2025-01-01,{a},{b},5" for a, b in zip(PLAYERS[::2], PLAYERS[1::2], strict=True)]
    (tmp_path / "first.csv").write_text("\n".join(["date,winner,loser,length", *rows]))
    assert installation.run("site", "import", tmp_path / "first.csv", "--club", "North").code == 0
    installation.bearer = {
        "Authorization": f"Bearer {installation.run('site', 'token').out.strip()}"
    }
    return installation


def assert_sound(site):
    done = site.run("site", "check")
    assert done.code == 0, done.err


def replay_of_export(site, folder):
    """Ratings by name, from the very command that the export prints."""
    _, *arguments = shlex.split(site.run("site", "export", folder).out)
    command = [sys.executable, "-m", "formbook", *arguments, "--format", "csv"]
    _, *lines = subprocess.check_output(command, text=True).splitlines()
    return {row[1]: float(row[2]) for row in (line.split(",") for line in lines)}


def ratings_at(server):
    return {row["player"]: row["rating"] for row in server.get("/api/v1/ratings")["players"]}
