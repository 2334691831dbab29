import compileall
import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]
# Every process that the tests start is given these.
SHARED_ENVIRONMENT = {
    # A site would otherwise compile again in each data folder.
    "NUMBA_CACHE_DIR": os.environ.get("NUMBA_CACHE_DIR", str(Path(sys.prefix, "numba-cache"))),
    # Idle BLAS threads spin, on cores that other workers need.
    "OPENBLAS_NUM_THREADS": "1",
}
os.environ |= SHARED_ENVIRONMENT

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_sessionstart():
    # Where PYTHONDONTWRITEBYTECODE is set, each new process would compile the package again.
    compileall.compile_dir(ROOT / "src", quiet=2)
    # A full search for garbage is slow with this much imported, so let it come seldom.
    gc.set_threshold(20_000)


def cannot_run(reason):
    """Skips the test and says why. In CI nothing may be missing, so there it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def real_data():
    """The folder of real results files, which is kept outside the project."""
    folder = os.environ.get("FORMBOOK_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        cannot_run("FORMBOOK_TEST_DATA does not name the folder of real results files.")
    return Path(folder)
