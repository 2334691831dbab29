import pytest

from tests.reading.support import days, notes, read, refusal, skipped, told


def player(rank, name, *rounds, fide_id=""):
    """In the columns of FIDE's TRF16."""
    line = f"001 {rank:4} m    {name:33} 1800 ENG {fide_id:>11} 1990/01/02  1.0 {rank:4}"
    return line + "".join(f"  {cell:>8}" for cell in rounds)


def round_dates(*dates):
    return "132".ljust(91) + "  ".join(date.ljust(8) for date in dates)


SWISS = [
    "012 Spring Open",
    player(1, "Lee, Ann", "2 w 1", "3 b =", "0000 - U"),
    player(2, "Ray, Bob", "1 b 0", "0000 - H", "3 b 1"),
    player(3, "Young, Cy", "", "1 w =", "2 w 0"),
]
GAMES = ["Lee, Ann > Ray, Bob", "Lee, Ann = Young, Cy", "Ray, Bob > Young, Cy"]


def test_each_game_counts_once_in_order_of_rounds_with_white_first():
    matches = read(*SWISS)
    assert told(matches) == GAMES
    assert matches.to_frame()["a"].to_list() == ["Lee, Ann", "Young, Cy", "Young, Cy"]
    assert matches.facts["advantage"].all()
    assert skipped(matches) == {2: "a bye", 3: "a bye"}


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ([round_dates("24/03/01", "24/03/02", "24/03/09")], ["03-01", "03-02", "03-09"]),
        ([round_dates("24/03/01", "", "24/03/09")], ["03-01", "03-01", "03-09"]),
        (["042 2024/03/01", round_dates("01.03.24", "02.03.24")], ["03-01", "03-02", "03-02"]),
        (["042 01. 03. 2024"], ["03-01"] * 3),
        (["042 Mar 1, 2024", "132"], ["03-01"] * 3),
    ],
)
def test_dates(header, expected):
    assert days(read(*SWISS, *header)) == [f"2024-{day}" for day in expected]


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("5 w +", "4 b -", "a forfeit is not rated"),
        ("5 - -", "4 - -", "a forfeit is not rated"),
        ("5 w W", "4 b L", "marked as not rated"),
        ("5 w  ", "4 b  ", "not played"),
    ],
)
def test_what_was_not_played_is_counted_once(first, second, reason):
    matches = read(*SWISS, player(4, "Di", first), player(5, "Ed", second))
    assert told(matches) == GAMES
    assert [row.line for row in matches.skipped if row.reason == reason] == [5]


@pytest.mark.parametrize("second", ["4 b 1", "4 b =", "4 w 0", "4 b -", "0000 - U", ""])
def test_two_lines_that_disagree(second):
    lines = *SWISS, player(4, "Di", "5 w 1"), player(5, "Ed", second)
    assert 'line 5: round 1: "Di" has "5 w 1", which disagrees' in refusal(*lines)
    assert "on line 6" in refusal(*lines)
    assert told(read(*lines, skip_bad=True)) == GAMES


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (player(4, "Di", "9 w 1"), "no other player has the starting rank 9"),
        (player(1, "Di"), "line 2 has the starting rank 1 too"),
        (player(4, "Di")[:30], "cut short"),
        (player(4, "Di", "1 x 1"), "columns have moved"),
    ],
)
def test_a_broken_line(line, words):
    assert words in refusal(*SWISS, line)


def test_a_name_that_was_padded_by_its_bytes():
    line = player(1, "Díaz, José", "2 w 1").replace("José  ", "José")
    assert told(read(line, player(2, "Bob", "1 b 0"))) == ["Díaz, José > Bob"]


def test_namesakes_are_two_players():
    matches = read(player(1, "Lee, A", "2 w 1", fide_id="4001"), player(2, "Lee, A", "1 b 0"))
    assert told(matches) == ["Lee, A (4001) > Lee, A (2)"]
    assert "Several players" in notes(matches)


def test_without_colours_nobody_has_the_advantage():
    matches = read(player(1, "Ann", "2 - 0"), player(2, "Bob", "1 - 1"))
    assert told(matches) == ["Bob > Ann"]
    assert not matches.facts["advantage"].any()
