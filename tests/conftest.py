import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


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
