import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.conftest import cannot_run
from tests.installation.environments import pip

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """A copy of the checkout as it stands, committed or not."""
    find_spec("hatchling") or cannot_run("hatchling is not installed.")
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(
        ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__", "*.mo")
    )
    for name in (".gitignore", "LICENSE", "README.md", "hatch_build.py", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="session")
def wheel(source, tmp_path_factory):
    pip("wheel", source, "--wheel-dir", folder := tmp_path_factory.mktemp("wheel"))
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def git_url(source):
    program = shutil.which("git") or cannot_run("git is not installed.")
    git = [program, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "--all"], ["commit", "--message", "All"]):
        subprocess.run([*git, *step], cwd=source, env={}, check=True, capture_output=True)
    return f"git+{source.as_uri()}"
