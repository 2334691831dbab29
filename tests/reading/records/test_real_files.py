"""Files that real programs wrote, against answers that were worked out without Formbook."""

import json

import pytest

import formbook as fb
from tests.reading.support import told

FILES = [
    *("gnubg.mat", "gibbon.mat", "gibbon.sgf", "galaxy.txt", "galaxy-resigned.txt", "studio.txt"),
    *("six-games.pgn", "tags-only.pgn", "blank-line.pgn", "swiss.trf"),
]


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_as_it_is(real_data, name):
    entries = json.loads((real_data / "expected.json").read_text(encoding="utf-8"))
    (expected,) = (entry for entry in entries if entry["file"] == f"formats/{name}")
    matches = fb.read(real_data / expected["file"])
    table = fb.rate(matches).table
    assert len(matches) == expected["matches"]
    assert (len(table), table["wins"].max()) == (expected["players"], expected["most_wins"])
    if "winner" in expected:
        assert told(matches)[0].startswith(f"{expected['winner']} > ")


@pytest.mark.parametrize(
    ("name", "cause"), [("galaxy-unfinished.txt", "unfinished"), ("money-session.txt", "money")]
)
def test_a_file_with_nothing_to_rate_says_why(real_data, name, cause):
    with pytest.raises(fb.InputError, match=f"no match to rate: {cause}"):
        fb.read(real_data / "formats" / name)
