"""What a club's sheet says in columns whose headers the reader doesn't know."""

import pytest

from tests.reading.support import answered, days, question, read, told


@pytest.mark.parametrize("header", ["Night", "Club night", "Week of", "Session", "Finished"])
def test_dates_under_a_word_for_an_occasion_are_read(header):
    matches = read(f"{header},Winner,Loser", "13/12/2025,Ann,Bob", "01/12/2025,Bob,Cy")
    assert (told(matches), days(matches)) == (
        ["Bob > Cy", "Ann > Bob"],
        ["2025-12-01", "2025-12-13"],
    )


@pytest.mark.parametrize(
    ("header", "columns"),
    [("Member since", {}), ("Next match", {}), ("Version", {}), ("Night", {"date": None})],
)
def test_other_dates_are_left_alone(header, columns):
    assert "date" not in read(f"{header},Winner,Loser", "1980-12-13,Ann,Bob", columns=columns).facts


@pytest.mark.parametrize(
    ("header", "day"),
    [
        ("Played on", "2025-03-17"),
        ("When did you play?", "2025-03-17"),
        ("What date was the match?", "2025-03-17"),
        ("Season start", "2025-03-25"),
        ("Last played", "2025-03-25"),
    ],
)
def test_a_forms_timestamp_gives_way_to_the_day_of_play(header, day):
    lines = f"Timestamp,{header},Winner,Loser", "3/25/2025 9:00:00,3/17/2025,Ann,Bob"
    assert days(read(*lines)) == [day]


def test_a_form_without_its_day_of_play_has_its_timestamp():
    rows = "3/25/2025 9:00:00,3/17/2025,Ann,Bob", "6/10/2025 9:00:00,,Bob,Cy"
    assert days(read("Timestamp,Played on,Winner,Loser", *rows)) == ["2025-03-17", "2025-06-10"]


def test_years_run_backwards_in_a_log_that_does():
    written = ["20 Feb 2025", "3 Jan", "3 Nov", "10 Sep"]
    matches = read("Date,Winner,Loser", *(f"{day},Ann,Bob" for day in written))
    assert days(matches) == ["2024-09-10", "2024-11-03", "2025-01-03", "2025-02-20"]


def test_cells_that_only_look_like_dates_stop_nothing():
    assert told(read("Session,Winner,Loser", "2026-01-27T21-13-53-700Z,Ann,Bob")) == ["Ann > Bob"]


def test_a_date_alone_in_its_row_heads_the_matches_below():
    lines = "Winner,Loser", "17 March 2025,", "Ann,Bob", "Cy,Di", ",", "24 March,", "Bob,Cy"
    assert days(read(*lines, "2025-04-01,")) == ["2025-03-17", "2025-03-17", "2025-03-24"]


def test_a_date_without_a_year_follows_the_last_that_has_one():
    written = ["1 Sep 2024", "8 Sep", "", "25 Aug", "5 Jan"]
    matches = read("Date,Winner,Loser", *(f"{day},Ann,Bob" for day in written))
    assert days(matches) == ["2024-08-25", "2024-09-01", "2024-09-08", "2024-09-08", "2025-01-05"]


@pytest.mark.parametrize(
    ("header", "cell"), [("Exclude", "keep"), ("Unrated", "Dust II"), ("Notes", "captain absent")]
)
def test_other_words_there_change_nothing(header, cell):
    assert told(read(f"Winner,Loser,{header}", f"Ann,Bob,{cell}")) == ["Ann > Bob"]


@pytest.mark.parametrize(
    ("header", "usual", "odd"),
    [
        ("Friendly?", "", "Yes"),
        ("Unrated", "no", "yes"),
        ("Exclude", "", "x"),
        ("Practice match", "0", "1"),
        ("League match?", "Y", "N"),
        ("Type", "League", "Friendly (unrated)"),
        ("Notes", "", "friendly - don’t count"),
        ("Notes", "close", "Ann didn't turn up"),
        ("Notes", "", "won by default"),
        ("Method", "points", "no_show"),
        ("Method", "points", "WALK-OVER"),
    ],
)
def test_a_match_that_may_not_count_is_asked_about(header, usual, odd):
    lines = f"Winner,Loser,{header}", f"Ann,Bob,{usual}", f"Di,Ann,{odd}"
    assert "Line 3" in question(*lines).question
    assert told(answered(lines, "No")) == ["Ann > Bob"]
    assert told(answered(lines, "Yes")) == ["Ann > Bob", "Di > Ann"]


@pytest.mark.parametrize("row", ["No club night,Easter", "Week 1,Totals", "Ann,Di (absent)"])
def test_words_in_place_of_a_player_are_asked_about(row):
    lines = "Date,Winner,Loser", "2025-03-17,Ann,Bob", f"2025-03-24,{row}"
    assert told(answered(lines, "No")) == ["Ann > Bob"]


def test_an_unrated_player_is_no_unrated_match():
    assert told(read("Winner,Loser,Loser rating", "Ann,Bob,Unrated")) == ["Ann > Bob"]


@pytest.mark.parametrize("header", ["Points", "Pts", "ML", "First to", "Match pts", "Format"])
def test_a_column_that_may_give_lengths_is_asked_about(header):
    lines = f"Winner,Loser,{header}", "Ann,Bob,7", "Cy,Di,5"
    assert answered(lines, "Yes").facts["length"].to_list() == [7, 5]
    assert "length" not in answered(lines, "No").facts


@pytest.mark.parametrize("figures", [(3, 1), (21, 21), (1, 2), (21, 22), (45, 7)])
def test_other_figures_raise_no_question(figures):
    lines = "Winner,Loser,Points", *(f"Ann,Bob,{figure}" for figure in figures)
    assert "length" not in read(*lines).facts


def test_lengths_in_words():
    written = ["7 point match", "ditto", "to 5", "11-pointer", "first to 3"]
    matches = read("Winner,Loser,Length", *(f"Ann,Bob,{length}" for length in written))
    assert matches.facts["length"].to_list() == [7, 7, 5, 11, 3]


def test_a_game_of_chess_is_not_played_to_its_moves():
    assert "length" not in read("White,Black,Winner,Game length", "Ann,Bob,Ann,34").facts


@pytest.mark.parametrize(("scores", "mark"), [("Score", "-"), ("Score 1,Score 2", ",")])
def test_a_score_short_of_its_length_is_asked_about(scores, mark):
    rows = "Ann,Bob,7,7-3", "Cy,Di,5,2-5", "Ann,Di,7,3-2"
    lines = f"Player 1,Player 2,Length,{scores}", *(row.replace("-", mark) for row in rows)
    assert told(answered(lines, "No")) == ["Ann > Bob", "Di > Cy"]
    assert told(answered(lines, "Yes"))[2] == "Ann > Di"
    with_a_finished_twin = question(*lines, f"Bob,Di,3,3{mark}2")
    assert [answer.text[:3] for answer in with_a_finished_twin.answers] == ["Yes"]


@pytest.mark.parametrize(
    "lines",
    [
        ("Won,Lost", "Ann,Bob", "Cy,Di"),
        ("Your name,Opponent,Result", "Ann,Bob,I won", "Di,Cy,I lost"),
        ("Your name,Opponent,Who won?", "Ann,Bob,Me", "Di,Cy,My opponent"),
        ("Player A,Player B,A wins,B wins", "Ann,Bob,1,", "Di,Cy,,1"),
        ("Player 1,Player 2,Result", "Ann,Bob,3-1 to Ann", "Di,Cy,3-0 to Cy"),
    ],
)
def test_plain_ways_to_say_who_won(lines):
    assert told(read(*lines)) == ["Ann > Bob", "Cy > Di"]


def test_results_in_a_markdown_table_that_is_not_read_stop_the_run():
    results = "| Winner | Loser |", "|---|---|", "| Ann | Bob |", ""
    other = "| Match | Final |", "|---|---|"
    assert told(read(*results, *other, "| Ann | 4-1 |")) == ["Ann > Bob"]
    lines = *results, *other, "| Cy vs. Di | 4-1 |"
    assert "Line 7" in question(*lines).question
    assert told(answered(lines, "Skip")) == ["Ann > Bob"]
