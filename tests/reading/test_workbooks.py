"""Excel and OpenDocument workbooks."""

import io
import zipfile
from datetime import date, datetime, time, timedelta

import pandas as pd
import pytest
import xlsxwriter
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow

import formbook as fb
from formbook.reading.formats import workbooks
from formbook.reading.preview import preview
from tests.reading.support import days, notes, skipped, told

HEADER = ["Date", "Winner", "Loser"]
TABLE = [["Player", "Rating"], ["Ann", 1516], ["Bob", 1484]]


def workbook(sheets, finish=lambda book: None):
    """An open file without a name, as an upload is."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        finish(book)
    return io.BytesIO(file.getvalue())


def test_results_are_found_among_titles_merged_cells_formulas_and_other_sheets():
    def lay_out(book):
        sheet = book.get_worksheet_by_name("Log")
        sheet.merge_range("B2:F2", "Office ladder")
        sheet.write_row("B4", ["Date", "Player 1", "Player 2", "Score", None, "Winner"])
        sheet.merge_range("B5:B6", date(2026, 3, 4), book.add_format({"num_format": "d mmm"}))
        sheet.write_row("C5", ["Ann", 7, 11, 9])
        sheet.write_row("C6", [7, "Bob", 11, 3])
        sheet.write_formula("G5", "=IF(E5>F5,C5,D5)", value="Ann")
        sheet.write_formula("G6", "=1/0", value="#DIV/0!")
        sheet.write_row("B7", ["Total", None, None, 22, 12])
        book.get_worksheet_by_name("Old").hide()

    old = [HEADER, [date(2026, 3, 4), "Cy", "Di"]]
    matches = fb.read(workbook({"Ratings": TABLE, "Log": [], "Old": old, "Empty": []}, lay_out))
    assert (told(matches), days(matches)) == (["Ann > 7", "7 > Bob"], ["2026-03-04"] * 2)
    assert skipped(matches) == {7: "totals row"}
    assert 'read "Log", and not "Ratings"' in notes(matches)


def test_opendocument_is_read_with_its_times_of_day():
    rows = [
        [datetime(2026, 3, 4, hour), name, 7] for hour, name in ((20, "B"), (19, "A"), (21, "C"))
    ]
    pd.DataFrame(rows, columns=HEADER).to_excel(file := io.BytesIO(), engine="odf", startrow=2)
    assert told(fb.read(io.BytesIO(file.getvalue()))) == ["A > 7", "B > 7", "C > 7"]


def test_a_score_taken_for_a_time_is_read_and_one_taken_for_a_date_is_refused():
    rows = [
        ["a", "b", "score"],
        ["A", "B", time(3, 1)],
        ["A", "B", timedelta(hours=25, minutes=27)],
    ]
    assert fb.read(workbook({"S": rows})).facts["score_a", "score_b"].rows() == [(3, 1), (25, 27)]
    with pytest.raises(fb.InputError, match=r"row 4: .* has made a date of it"):
        fb.read(workbook({"S": [*rows, ["A", "B", date(2026, 1, 3)]]}))


def test_in_opendocument_a_score_past_24_hours_is_read():
    book, table = OpenDocumentSpreadsheet(), Table(name="S")
    book.spreadsheet.addElement(table)
    for texts in (["a", "b", "score"], ["A", "B"]):
        table.addElement(row := TableRow())
        for text in texts:
            row.addElement(TableCell(valuetype="string", stringvalue=text))
    row.addElement(TableCell(valuetype="time", timevalue="PT25H21M00S"))
    book.write(file := io.BytesIO())
    assert fb.read(io.BytesIO(file.getvalue())).facts["score_a", "score_b"].rows() == [(25, 21)]


def test_a_league_table_that_fits_by_chance_is_passed_over_but_a_spoilt_season_is_not():
    good, spoilt = ([["a", "b", "score"], ["A", "B", score]] for score in ("1-0", date(2026, 1, 3)))
    others = {
        "Table": [["Team", "Home", "Away", "Points"], ["A", "3-0", "1-2", 6]],
        "Elo": [["Ranking", "Player"], [1, "Lee, A"]],
    }
    assert told(fb.read(workbook({"Games": good} | others))) == ["A > B"]
    with pytest.raises(fb.InputError, match='sheet "2026", row 2'):
        fb.read(workbook({"2025": good, "2026": spoilt}))


def test_seasons_on_their_own_sheets_are_read_in_order():
    dated = {
        "This year": [HEADER, [date(2026, 1, 1), "Ann", "Bob"]],
        "Last year": [HEADER, [date(2025, 1, 1), "Cy", "Di"]],
        "Template": [HEADER],
    }
    named = {"Season 10": [HEADER[1:], ["Ann", "Bob"]], "Season 9": [HEADER[1:], ["Cy", "Di"]]}
    for sheets in (dated, named):
        assert told(fb.read(workbook(sheets))) == ["Cy > Di", "Ann > Bob"]


def test_sheets_that_may_be_copies_or_other_games_are_asked_about():
    rows = [HEADER, [date(2026, 1, 1), "Ann", "Bob"]]
    data = workbook({"Pool": rows, "Table tennis": [*rows, rows[1]]}).getvalue()
    with pytest.raises(fb.InputError, match=r"sheet=\['Pool', 'Table tennis'\]"):
        fb.read(io.BytesIO(data))
    counts = [len(fb.read(io.BytesIO(data), sheet=sheet)) for sheet in ("pool", 2, ["Pool", 2])]
    assert counts == [1, 2, 3]
    with pytest.raises(fb.InputError, match=r'no sheet "Pol"\. Did you mean "Pool"'):
        fb.read(io.BytesIO(data), sheet="Pol")


def test_one_workbook_gives_the_results_and_the_opening_ratings(tmp_path):
    path = tmp_path / "club.xlsx"
    path.write_bytes(workbook({"Log": [HEADER[1:], ["Cy", "Di"]], "Start": TABLE}).getvalue())
    (tmp_path / "~$club.xlsx").write_bytes(b"\0")
    assert fb.rate(tmp_path, opening=path)["Ann"].rating == 1516


def test_a_preview_needs_no_layout():
    rows = [["W", "L"], *[["Ann", "Bob"], ["Bob", "Ann"]] * 4]
    seen = preview(workbook({"Notes": [["Hello"]], "Log": rows}))
    assert (seen.sheets, seen.sheet, seen.headers) == (("Notes", "Log"), "Log", ("W", "L"))
    assert (seen.rows, seen.roles) == (rows[1:6], {})
    assert preview([{"loser": "A", "winner": "B"}]).roles == {"winner": [2], "loser": [1]}


def archive(**parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (workbook({"S": [HEADER]}).getvalue()[:-99], "cut short"),
        (workbook({"S": []}).getvalue(), "is empty"),
        (
            workbook(
                {"S": [HEADER]}, lambda book: book.worksheets()[0].write("XFD999999", 1)
            ).getvalue(),
            "stray cell",
        ),
        (archive(letter="Dear Ann"), "no Excel or OpenDocument workbook"),
        (archive(**{"xl/workbook.xml": "<"}), "damaged"),
        (archive(**{"content.xml": " " * 200_000}), "unpacks to more than"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_workbook_that_cannot_be_read_is_refused_with_its_cause(data, cause, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_BYTES", 100_000)
    with pytest.raises(fb.InputError, match=cause):
        fb.read(io.BytesIO(data))
