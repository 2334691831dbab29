"""What a workbook says by its looks: merged cells, struck-out rows and the names of its sheets."""

from datetime import date

import pytest

import formbook as fb
from tests.reading.support import days, skipped, told
from tests.reading.test_workbooks import workbook


def merged(rows, **cells):
    def merge(book):
        for cell, value in cells.items():
            book.worksheets()[0].merge_range(cell.replace("_", ":"), value)

    return workbook({"Log": rows}, merge)


def doubt_about(file):
    with pytest.raises(fb.Ambiguous) as caught:
        fb.read(file)
    file.seek(0)
    return caught.value


def test_a_cell_that_is_merged_downwards_stands_in_each_row():
    rows = [["Winner", "Loser", "Length"], [None, "Bob"], [None, "Cy"], ["Di", "Bob"], ["Cy", "Di"]]
    matches = fb.read(merged(rows, A2_A3="Ann", C2_C4=7))
    assert told(matches) == ["Ann > Bob", "Ann > Cy", "Di > Bob", "Cy > Di"]
    assert matches.facts["length"].to_list() == [7, 7, 7, 1]


def test_a_row_that_is_merged_whole_is_one_match():
    rows = [["Winner", "Loser"], [], [], ["Cy", "Di"]]
    assert told(fb.read(merged(rows, A2_A3="Ann", B2_B3="Bob"))) == ["Ann > Bob", "Cy > Di"]


def test_a_header_that_is_merged_downwards_is_no_player():
    rows = [[], [], ["Cy", "Di"]]
    assert told(fb.read(merged(rows, A1_A2="Winner", B1_B2="Loser"))) == ["Cy > Di"]


def test_rows_under_merged_sides_may_be_the_sets_of_one_match():
    scores = ("11-5", "9-11", "11-7")
    rows = [["Player 1", "Player 2", "Score"], *([None, None, score] for score in scores)]
    rows.append(["Ann", "Bob", "3-11"])
    one, several = doubt_about(file := merged(rows, A2_A4="Ann", B2_B4="Bob")).answers
    assert told(fb.read(file, **one.options)) == ["Ann > Bob", "Bob > Ann"]
    file.seek(0)
    assert told(fb.read(file, **several.options)) == ["Ann > Bob", "Bob > Ann"] * 2


def test_rows_beside_a_merged_score_may_be_partners():
    rows = [["Home", "Away", "Score"], ["Ann", "Cy"], ["Bob", "Di"]]
    one, _ = doubt_about(file := merged(rows, C2_C3="6-3")).answers
    assert told(fb.read(file, **one.options)) == ["Ann+Bob > Cy+Di"]


def struck(*cells):
    def strike(book):
        for cell, value in cells:
            book.worksheets()[0].write(cell, value, book.add_format({"font_strikeout": True}))

    rows = [["Winner", "Loser", "Length"], ["Ann", "Bob", 5], ["Cy", "Di", 7], ["Di", "Ann", 3]]
    return workbook({"Week 1": rows, "Week 2": [rows[0], ["Bob", "Cy", 5]]}, strike)


def test_a_row_that_is_struck_out_is_asked_about():
    doubt = doubt_about(file := struck(("A3", "Cy"), ("B3", "Di")))
    assert doubt.question.startswith("Row 3 says: Cy, Di, 7. It is struck out.")
    no, yes, _ = doubt.answers
    matches = fb.read(file, **no.options)
    assert told(matches) == ["Ann > Bob", "Di > Ann", "Bob > Cy"]
    assert skipped(matches) == {3: "struck out"}
    file.seek(0)
    assert len(fb.read(file, **yes.options)) == 4


def test_a_loser_who_is_struck_out_still_played():
    assert len(fb.read(struck(("B2", "Bob"), ("B3", "Di")))) == 4


@pytest.mark.parametrize("tabs", [("2026-02-02", "2026-01-26"), ("2 Feb 2026", "Mon 26.01.2026")])
def test_sheets_that_are_named_after_days_date_their_matches(tabs):
    nights = [["Winner", "Loser"], ["Ann", "Bob"]], [["Winner", "Loser"], ["Cy", "Di"]]
    matches = fb.read(workbook(dict(zip(tabs, nights, strict=True))))
    assert told(matches) == ["Cy > Di", "Ann > Bob"]
    assert days(matches) == ["2026-01-26", "2026-02-02"]
    assert days(fb.read(workbook({tabs[0]: nights[0]}))) == ["2026-02-02"]


def test_a_column_of_dates_outranks_the_name_of_its_sheet():
    log = [["Date", "Winner", "Loser"], [date(2026, 1, 5), "Ann", "Bob"]]
    assert days(fb.read(workbook({"2026-02-02": log, "Notes": [["x"]]}))) == ["2026-01-05"]


def test_titles_date_the_matches_below_them():
    def night(title, *match):
        return [title, [], ["Winner", "Loser"], match]

    later = night(["Date:", date(2026, 2, 10)], "Ann", "Bob")
    earlier = night(["Club night 3 February 2026"], "Cy", "Di")
    matches = fb.read(workbook({"Next": later, "First": earlier}))
    assert (told(matches), days(matches)) == (
        ["Cy > Di", "Ann > Bob"],
        ["2026-02-03", "2026-02-10"],
    )
    rounds = night(["Round 1 - 3 Feb 2026"], "Cy", "Di") + night(
        ["Round 2 (10 Feb 2026)"], "A", "B"
    )
    assert days(fb.read(workbook({"Cup": rounds}))) == ["2026-02-03", "2026-02-10"]
    saved = night(["Ladder, updated 3 Feb 2026"], "Cy", "Di")
    assert "date" not in fb.read(workbook({"Log": saved, "Notes": [["x"]]})).facts


def test_a_sheet_of_results_without_a_header_is_not_passed_over():
    log = [["Winner", "Loser", "Length"], ["Ann", "Bob", 7], ["Cy", "Di", 5]]
    doubt = doubt_about(file := workbook({"One": log, "Two": [["Bob", "Cy", 7], ["Ann", "Di", 9]]}))
    assert doubt.question.startswith('The sheet "Two" has players too.')
    assert told(fb.read(file, **doubt.answers[0].options))[2:] == ["Bob > Cy", "Ann > Di"]
    fixtures = [["Home", "Away"], ["Bob", "Cy"], ["Ann", "Di"]]
    assert len(fb.read(workbook({"One": log, "Fixtures": fixtures}))) == 2


def test_a_template_can_be_left_out():
    header = ["Winner", "Loser"]
    file = workbook({"Template": [header, ["Name", "Name"]], "Log": [header, ["Ann", "Bob"]]})
    (without,) = doubt_about(file).answers
    assert told(fb.read(file, **without.options)) == ["Ann > Bob"]


def test_a_sheet_of_friendlies_is_asked_about_whatever_its_dates():
    tabs = ("2025", "2026", "Friendlies")
    logs = ([["Date", "Winner", "Loser"], [date(2025 + at, 1, 5), "Ann", "Bob"]] for at in range(3))
    doubt = doubt_about(file := workbook(dict(zip(tabs, logs, strict=True))))
    (answer,) = (one for one in doubt.answers if one.text == 'All but "Friendlies"')
    assert days(fb.read(file, **answer.options)) == ["2025-01-05", "2026-01-05"]
