"""New environments outside the checkout, made with no network."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

from tests.conftest import cannot_run

_OWN_PACKAGES = Path(sysconfig.get_path("purelib"))


def pip(*arguments, python=sys.executable):
    """This environment's pip and build backend, run by any Python."""
    offline = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    environment = os.environ | {"PYTHONPATH": str(_OWN_PACKAGES)}
    subprocess.run([python, "-m", "pip", *arguments, *offline], env=environment, check=True)


def needed_by(requirements, extras=()):
    """The distributions that these requirements bring, however indirectly."""
    for requirement in map(Requirement, requirements or []):
        marker = requirement.marker
        if not marker or any(marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield (found := distribution(requirement.name))
            yield from needed_by(found.requires, requirement.extras)


def without_privileges():
    """What to put before a command so that file modes bind it, as they don't bind root.

    Becoming another user would not do, since Python itself may be in root's home.
    """
    if os.getuid():
        return []
    program = shutil.which("setpriv") or cannot_run("setpriv is not installed.")
    return [program, "--bounding-set=-all", "--inh-caps=-all"]


class Environment:
    """Formbook from `source`, and an empty home for its user.

    It borrows the declared dependencies and no others, so that an undeclared one is missed.
    """

    def __init__(self, folder, source):
        self.folder, self.home = folder / "environment", folder / "environment" / "home"
        venv.create(self.folder, symlinks=True)
        pip("install", "--ignore-installed", source, python=self.folder / "bin" / "python")
        (self.packages,) = self.folder.glob("lib/python*/site-packages")
        (installed,) = self.packages.glob("formbook-*.dist-info")
        needed = needed_by(Distribution.at(installed).requires)
        tops = {file.parts[0] for each in needed for file in each.files}
        for name in tops - {"..", "__pycache__"}:
            (self.packages / name).symlink_to(_OWN_PACKAGES / name)
        self.home.mkdir()
        self.place = {
            "cwd": self.home,
            "env": {"HOME": str(self.home), "TMPDIR": str(folder), "LANG": "C.UTF-8"},
        }

    def command(self, *arguments, program="formbook"):
        return [*without_privileges(), self.folder / "bin" / program, *map(str, arguments)]

    def run(self, *arguments, program="formbook"):
        command = self.command(*arguments, program=program)
        return subprocess.run(command, capture_output=True, text=True, timeout=120, **self.place)


@contextmanager
def read_only(folder):
    """chmod does not follow the links within the folder."""
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)
