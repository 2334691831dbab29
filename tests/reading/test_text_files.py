"""Text as spreadsheets, Windows and people save it."""

import io

import pytest

import formbook as fb
from tests.reading.support import answered, read, refusal, skipped, told

TEXT = "date,winner,loser\n2024-01-05,José,Zoë\n2024-01-06,Zoë,Bob\n"
SAVED = {
    "utf-8 with a mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.replace(",", "\t").encode("utf-16"),
    "windows-1252": TEXT.encode("cp1252"),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "no last newline": TEXT.strip().encode(),
    "semicolons": TEXT.replace(",", ";").encode(),
    "sep line": f"sep=;\n{TEXT.replace(',', ';')}".encode(),
    "bars": TEXT.replace(",", " | ").encode(),
    **{f"{mark} between cells": TEXT.replace(",", mark).encode() for mark in ("::", " ~ ", ":")},
    "padding": TEXT.replace(",", ", ").encode(),
    "trailing separators": TEXT.replace("\n", ",,\n").encode(),
    "trailing separators below the header": TEXT.replace("ë\n", "ë,\n").encode(),
    "title and footer": f"Ladder, spring\n\n{TEXT}\nKept by Di\n".encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_way_of_saving_changes_nothing(way):
    assert told(fb.read(io.BytesIO(SAVED[way]))) == ["José > Zoë", "Zoë > Bob"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["José", "O’Neil"])
def test_a_first_accent_far_down_is_read(encoding, name):
    data = ("winner,loser\n" + "Ann,Bob\n" * 20_000 + f"{name},Bob\n").encode(encoding)
    assert name in fb.read(io.BytesIO(data)).names.shown


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Łukasz"), ("cp1251", "Боря")])
def test_other_windows_code_pages_are_detected_with_a_warning(encoding, name):
    other = "Paweł" if encoding == "cp1250" else "Ольга"
    with pytest.warns(fb.ReadingWarning, match=f"Windows-{encoding[2:]}"):
        matches = fb.read(io.BytesIO(f"winner,loser\n{name},{other}\n".encode(encoding)))
    assert told(matches) == [f"{name} > {other}"]


@pytest.mark.parametrize("name", ["Thérèse", "Agnès", "Michèle", "Synnøve", "Peña"])
def test_dates_and_repeats_do_not_make_a_western_name_central_european(name):
    text = "date,winner,loser\n" + f"2024-01-15,{name},Paul\n2024-01-16,Marie,{name}\n" * 6
    assert name in fb.read(io.BytesIO(text.encode("cp1252"))).names.shown


def test_another_encoding_can_be_named():
    data = "winner,loser\nАня,Боря\n".encode("cp1251")
    assert told(fb.read(io.BytesIO(data), encoding="cp1251")) == ["Аня > Боря"]


def test_a_rare_separator_needs_no_header():
    lines = ("Real Madrid::Betis::1::0", "Real Betis::Real Madrid::2::0")
    assert told(answered(lines, "higher score")) == [
        "Real Madrid > Betis",
        "Real Betis > Real Madrid",
    ]


def test_a_mark_in_sentences_is_no_separator():
    assert told(read('"A~n" beat Bob', 'Cy beat "A~n"')) == ["A~n > Bob", "Cy > A~n"]


def test_commas_in_names_do_not_choose_the_separator():
    assert told(read("winner;loser", "Li, A, Jr;Wu, B")) == ["Li, A, Jr > Wu, B"]


@pytest.mark.parametrize("row", ["O'Neil, Jr,Bob,good", "O'Neil, Jr,Bob,"])
def test_a_comma_that_splits_a_name_is_refused(row):
    assert "line 3: it has more cells" in refusal("winner,loser,notes", "Ann,Bob,", row)


def test_quotation_marks_inside_a_name_are_kept():
    matches = read("winner,loser", 'Ann "Ace" Li,Bob', '5" Tom, "Wu, B"')
    assert told(matches) == ['Ann "Ace" Li > Bob', '5" Tom > Wu, B']


@pytest.mark.parametrize("last", ['Eve,Fay,bad"', "Eve,Fay,"])
def test_a_stray_quotation_mark_swallows_no_result(last):
    message = refusal("winner,loser,notes", 'Ann,Bob,"good', "Cy,Di,", last)
    assert "line 2: a quotation mark" in message


def test_lines_are_counted_past_a_cell_of_several_lines():
    matches = read("Title", "winner,loser,notes", 'Ann,Bob,"close,', 'very"', "Cy,Cy,")
    assert list(skipped(matches)) == [5]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", {}, "is empty"),
        (b"\n \n", {}, "is empty"),
        (bytes(range(256)) * 4, {}, "is not text"),
        (b"PK\x03\x04\x14" + bytes(60), {}, "cut short or damaged"),
        (b"%PDF-1.7", {}, "is a PDF document"),
        (b"<html><table>", {}, "is a web page"),
        ("winner,loser\nJosé,Zoë\nJosé,Zoë".encode()[:-1], {}, "line 3: it is cut short"),
        (b"winner,loser\nAnn," + b"B" * 10_001, {}, "more than 10,000 characters"),
        (b"PAR1 cut short", {}, "damaged Parquet"),
        (b"a,b,score_a,score_b\nA,B,1,2\nA,B,1", {}, "line 3"),
        (TEXT.encode("cp1252"), {"encoding": "utf-8"}, "line 2: this is not utf-8"),
        (TEXT.encode(), {"encoding": "klingon"}, "no text encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(data, options, cause):
    with pytest.raises(fb.InputError, match=cause):
        fb.read(io.BytesIO(data), **options)
