import contextlib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import formbook as fb
from formbook.reading.formats.records import record_sheet
from tests.reading.records.test_backgammon import WON, sgf
from tests.reading.records.test_pgn import game
from tests.reading.records.test_trf import SWISS, round_dates

SAMPLES = {
    "pgn": game(Date="2024.03.01") + game("Cy", moves="1. e4 { [%clk 0:01:00] } {}"),
    "trf": "\n".join([*SWISS, "042 2024/03/01", round_dates("24/03/01", "24/03/02")]),
    "mat": '; [EventDate "2024.03.01"]\n' + WON,
    "sgf": sgf((0, 0, "B+2"), (0, 2, "W+4"), more="DT[2024-03-01]"),
}
INSERTS = st.one_of(st.sampled_from([*'[]{}()";%\\:\n 019²', "9" * 5000]), st.text(max_size=3))
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), INSERTS), max_size=4)


@pytest.mark.parametrize("kind", SAMPLES)
@given(edits=EDITS)
def test_a_damaged_file_raises_nothing_but_input_errors(kind, edits):
    text = SAMPLES[kind]
    for share, cut, insert in edits:
        place = int(share * len(text))
        text = text[:place] + insert + text[place + cut :]
    data = text.encode(errors="replace")
    with contextlib.suppress(fb.InputError):
        record_sheet(data, kind)
    with contextlib.suppress(fb.InputError):
        fb.read(io.BytesIO(data))


@pytest.mark.parametrize(
    "text",
    ["winner,loser\n001,002", "7 point match\nAnn beat Bob", '["White", "Black"]', "(Ann; Bob)"],
)
def test_other_text_is_no_record(text):
    assert record_sheet(text.encode(), "log") is None
