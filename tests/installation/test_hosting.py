"""The manual's line for uv, and the Containerfile's steps, as far as they go without an engine."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.installation.environments import Environment, read_only
from tests.manual.samples import ROOT, samples
from tests.running import fetch, serving
from tests.site.backups.test_hosting import program
from tests.site.mail.servers import eventually

LOOPBACK = ["--host", "127.0.0.1", "--port", "0"]


@pytest.mark.parametrize(("fixture", "written"), [("wheel", ".whl"), ("git_url", "git+")])
def test_one_line_starts_a_room(fixture, written, request, tmp_path):
    """It fetches the pinned dependencies, as `make` does, and borrows this Python."""
    lines = samples(ROOT / "docs" / "hosting.md")
    _, *words = shlex.split(next(line for line in lines if "uvx " in line and written in line))
    words[words.index("--from") + 1] = str(request.getfixturevalue(fixture))
    words[words.index("--python") + 1] = sys.executable
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o700)
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("FORMBOOK_")},
        "DATABASE_URL": "",
        "BROWSER": str(browser),
        "XDG_DATA_HOME": str(tmp_path / "own"),
        "UV_CONSTRAINT": str(ROOT / "requirements" / "run.txt"),
    }
    command = [find_uv_bin(), "tool", "run", *words, *LOOPBACK]
    with serving(command, cwd=tmp_path, env=environment) as address:
        eventually(lambda: opened.exists() and opened.read_text())
        assert opened.read_text().startswith(f"{address}/invitation/")
        assert "Which game?" in fetch(opened.read_text().strip())
    if sys.platform == "linux":
        assert (tmp_path / "own/formbook/site/site.sqlite3").exists()
    assert not (tmp_path / "formbook-data").exists()


def steps(kind):
    found = re.findall(rf"^{kind} (.*)", (ROOT / "Containerfile").read_text(), re.M)
    return [json.loads(step) if step.startswith("[") else shlex.split(step) for step in found]


def test_the_containers_steps(tmp_path):
    """A folder stands for the image's root."""
    for *sources, target in steps("COPY"):
        (folder := Path(f"{tmp_path}{target}")).mkdir(parents=True, exist_ok=True)
        for source in (ROOT / name for name in sources):
            if source.is_dir():
                shutil.copytree(source, folder, dirs_exist_ok=True)
            else:
                shutil.copy(source, folder)
    pip, useradd, install = steps("RUN")
    assert Path(f"{tmp_path}{pip[pip.index('--constraint') + 1]}").is_file()
    image = Environment(tmp_path, f"{tmp_path}{pip[-1]}")

    (tmp_path / "etc").mkdir()
    for file in ("passwd", "group"):
        (tmp_path / "etc" / file).touch()
    # Only root can give a folder away.
    account = [word for word in useradd[1:] if word != "--create-home"]
    subprocess.run([program("useradd"), *account, "--prefix", tmp_path], check=True)
    user, _, uid, *_ = (tmp_path / "etc/passwd").read_text().split(":")
    assert (steps("USER"), install[install.index("--owner") + 1]) == ([[user]], uid)
    install[install.index("--owner") + 1] = str(os.getuid())
    subprocess.run([*install[:-1], data := Path(f"{tmp_path}{install[-1]}")], check=True)

    ((variables), (command,)) = steps("ENV")[0], steps("CMD")
    image.place["env"] |= dict(each.replace("=/", f"={tmp_path}/").split("=") for each in variables)
    arguments = [*command[1 : command.index("--host")], *LOOPBACK]
    with read_only(image.folder), serving(image.command(*arguments), **image.place) as address:
        assert "</html>" in fetch(f"{address}/explained")
    assert (data / "site.sqlite3").exists()
