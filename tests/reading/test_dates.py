"""Dates are read in one form for the column, and put the matches in order."""

import pytest

from tests.reading.support import answered, days, notes, read, refusal, told


def dated(*dates, header="date"):
    return (f"{header};winner;loser", *(f"{day};P{n};Q" for n, day in enumerate(dates, 1)))


def order(matches):
    return "".join(story[1] for story in told(matches))


@pytest.mark.parametrize(
    "spelling",
    ["2024-03-25", "2024/3/25", "25.03.2024", "25/3/24", "3/25/2024", "20240325", "25 Mar 2024",
     "Monday, March 25th, 2024", "25-Mar-24", "25Mar2024", "25. März 2024", "25 de marzo de 2024",
     "2024年3月25日", "Mon Mar 25 10:00:00 UTC 2024", "2024-03-25T23:30:00-08:00",
     "2024-03-25 00:30:00.25Z", "3/25/2024 7:05 PM", "45376", "1711360800", "1711360800000",
     "25 Mar 2024 | 18:30", "Tue 25 Mar 2024"],
)  # fmt: skip
def test_spellings_of_a_day(spelling):
    assert days(read(*dated(spelling))) == ["2024-03-25"]


@pytest.mark.parametrize("header", ["tourney_date", "Date of match", "Datum", "Timestamp"])
def test_headers_of_a_date(header):
    assert days(read(*dated("2024-03-25", header=header))) == ["2024-03-25"]


@pytest.mark.parametrize("times", [("19:00", "18:00"), ("45123", "12000")])
def test_a_time_column_without_dates_leaves_the_order_alone(times):
    matches = read(*dated(*times, header="Time"))
    assert (order(matches), matches.span) == ("12", None)


def test_one_date_settles_the_form_of_the_rest():
    assert days(read(*dated("03/04/2024", "13/04/2024"))) == ["2024-04-03", "2024-04-13"]
    assert days(read(*dated("03/04/2024", "03/14/2024"))) == ["2024-03-04", "2024-03-14"]


def test_dates_that_could_be_read_either_way_are_not_guessed():
    assert days(answered(dated("03/04/24"), "3 April 2024")) == ["2024-04-03"]
    assert days(read(*dated("03/04/24"), dates="mdy")) == ["2024-03-04"]


def test_one_slip_does_not_turn_the_other_dates_round():
    lines = dated("01/02/2024", "03/02/2024", "04/22/2024", "05/02/2024")
    assert "dates='dmy'" in refusal(*lines)
    assert 'line 4: "04/22/2024" is not a date' in refusal(*lines, dates="dmy")


@pytest.mark.parametrize("typo", ["2024-02-30", "0224-01-03", "2024-13-01", "soon", "٢٠٢٤-٠١-٠٣"])
def test_a_date_that_cannot_be_is_refused(typo):
    assert f'line 3: "{typo}" is not a date' in refusal(*dated("2024-01-01", typo))


def test_a_mistyped_year_is_pointed_out():
    matches = read(*dated("2024-01-01", "2042-01-02", "2024-01-03"))
    assert order(matches) == "132"
    assert "line 4: the dates go back" in notes(matches)


def test_matches_of_one_day_keep_their_order():
    assert order(read(*dated("2024-01-02", "2024-01-01", "2024-01-02", "2024-01-01"))) == "2413"


def test_a_newest_first_file_is_read_backwards_within_a_day_too():
    lines = dated("2024-01-03", "2024-01-03", "2024-01-02", "2024-01-01", "")
    assert order(read(*lines)) == "54321"


def test_late_rows_with_earlier_dates_do_not_reverse_a_night():
    night = ["2024-01-09"] * 4
    assert order(read(*dated(*night, "2024-01-02"))) == "51234"
    lines = dated(*night, "2024-01-02", "2024-01-02")
    assert order(answered(lines, "As they were played")) == "561234"
    assert order(answered(lines, "newest first")) == "654321"


def test_a_column_of_times_orders_a_day():
    rows = (f"2024-01-09,{at},P{n},Q" for n, at in enumerate(("8:15 pm", "19:05", "21:00"), 1))
    assert order(read("date,time,winner,loser", *rows)) == "213"


@pytest.mark.parametrize(
    "times",
    [("2024-01-15T10:00:00+00:00", "2024-01-15T10:30:00+02:00", "2024-01-15T11:00:00+00:00"),
     ("15/1/2024 1:00 pm", "15/1/2024 12:30 am", "15/1/2024 2:00 pm")],
)  # fmt: skip
def test_times_order_a_day(times):
    assert order(read(*dated(*times))) == "213"


def test_a_row_without_a_whole_date_follows_the_row_above_and_is_noted():
    matches = read(*dated("2024-01-05", "", "2024-??-??", "2024-02-01"))
    assert days(matches) == ["2024-01-05"] * 3 + ["2024-02-01"]
    assert "2 lines, from The file, line 3" in notes(matches)


def test_whole_hours_in_words_order_a_day():
    times = {"1 p.m.": "Cy", "noon": "Bob", "11:30 a.m.": "Ann", "2 p.m.": "Di"}
    rows = [f'"Oct. 22, 2023, {time}",{name},Ed' for time, name in times.items()]
    matches = read("date,winner,loser", *rows, newest_first=False)
    assert told(matches) == ["Ann > Ed", "Bob > Ed", "Cy > Ed", "Di > Ed"]
