"""The Makefile's lists of tests keep up with the files."""

import re

from tests.conftest import ROOT


def test_every_test_that_it_names_exists():
    named = re.findall(r"\btests/[\w/.]+", (ROOT / "Makefile").read_text("utf-8"))
    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []
