"""One part of the product, on one shape at one size."""

import tempfile
from pathlib import Path

from benchmarks.sweep.feature_pages import time_feature_pages
from benchmarks.sweep.features import time_feature_calls, time_feature_commands
from benchmarks.sweep.files import time_calls, time_commands
from benchmarks.sweep.pages import time_site
from benchmarks.sweep.shapes import SHAPES

PARTS = {
    "library": time_calls,
    "commands": time_commands,
    "site": time_site,
    "feature calls": time_feature_calls,
    "feature commands": time_feature_commands,
    "feature pages": time_feature_pages,
}
# The site takes no match of more than 200 players.
REFUSED = {("site", "large fields"), ("feature pages", "large fields")}


def measure(part: str, shape: str, size: int) -> list[tuple[object, ...]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "log.csv")
        SHAPES[shape](size).write_csv(file)
        return [(shape, str(size), *timing) for timing in PARTS[part](file)]
