"""The last release, unpacked from this repository's history, as a baseline."""

import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.site import ENVIRONMENT

COMMIT = "6160332"


@contextmanager
def released() -> Iterator[dict[str, str]]:
    """Yield an environment in which `formbook` is the release, on today's dependencies."""
    root = Path(__file__).parent.parent
    archive = subprocess.check_output(["git", "archive", COMMIT, "src"], cwd=root)
    with TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield ENVIRONMENT | {"PYTHONPATH": f"{folder}/src"}
