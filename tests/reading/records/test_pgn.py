import io

import pytest

import formbook as fb
from tests.reading.support import days, notes, read, refusal, skipped, told


def game(white="Ann", black="Bob", result="1-0", moves="1. e4 e5 {}", **more):
    tags = {"Event": "Ladder", **more, "White": white, "Black": black, "Result": result}
    lines = [f'[{name} "{value}"]' for name, value in tags.items() if value is not None]
    return "\n".join([*lines, "", moves.replace("{}", result or ""), ""])


def test_results_sides_and_lines():
    matches = read(game(), game("Cy", "Di", "0-1"), game("Ann", "Cy", "1/2-1/2"))
    assert told(matches) == ["Ann > Bob", "Di > Cy", "Ann = Cy"]
    assert matches.facts["line"].to_list() == [1, 8, 15]
    assert matches.facts["advantage"].all()


def test_the_tag_decides_and_the_moves_stand_in_only_where_there_is_none():
    matches = read(
        game(moves="1. e4 *"), game(moves="1. e4 0-1"), game(result=None, moves="1. e4 0-1")
    )
    assert told(matches) == ["Ann > Bob", "Ann > Bob", "Bob > Ann"]


@pytest.mark.parametrize(
    "moves",
    [
        '1. e4 { see\n[White "Cy"]\n[Black "Di"]\n[Result "0-1"]\n} e5 {}',
        '1. e4 { [White "Cy"] ; } e5 { [%clk 0:01:00] } {}',
        '1. e4 ; a brace { and [White "Cy"]\ne5 {}',
        '%[White "Cy"] {\n1. e4 {}',
        "1. e4 {\n[%eval 0.2] { nested } (1. d4 $1) {}",
        "1. e4 { never closed {}",
        "",
    ],
)
def test_nothing_among_the_moves_hides_or_makes_a_game(moves):
    matches = read(game(moves=moves), game("Di", "Ann", moves="1. e4 { fine } {}"))
    assert told(matches) == ["Ann > Bob", "Di > Ann"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " "),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n[", "\n  ["),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace('"]', '" ] ').replace("White", "white"),
        lambda text: text.replace("[Black", "; a remark\n[Black"),
        lambda text: text.replace("[Black", '[Board 1]\n[Site "The "Crown" [upstairs]"]\n[Black'),
        lambda text: text.replace("\n\n1.", '\n\n[ECO "C20"]\n\n1.'),
        lambda text: text.replace("1. e4 e5 1-0", "").replace("\n\n", ""),
        lambda text: "\ufeffGames of the spring\n\n" + text + "\x1a",
    ],
)
def test_layout_makes_no_difference(change):
    text = change(game() + "\n" + game("Cy", "Di"))
    assert told(fb.read(io.BytesIO(text.encode()))) == ["Ann > Bob", "Cy > Di"]


def test_escapes_and_latin_1():
    text = game(r"O\"Neil, \"Jo\"", r"Müller\\José")
    assert told(fb.read(io.BytesIO(text.encode("latin-1")))) == ['O"Neil, "Jo" > Müller\\José']


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (game(result="*"), "unfinished"),
        (game(black="BYE"), "a bye"),
        (game(white="?"), "a player's name is unknown"),
        (game(black="NN"), "a player's name is unknown"),
        (game(result="+/-"), "a forfeit is not rated"),
        (game(result="--+"), "a forfeit is not rated"),
        (game(result="0-0"), "a forfeit is not rated"),
        (game(Termination="Unplayed"), "a forfeit is not rated"),
    ],
)
def test_games_that_are_skipped(other, reason):
    matches = read(game(), other)
    assert len(matches) == 1
    assert skipped(matches) == {8: reason}


@pytest.mark.parametrize("termination", ["Time forfeit", "Abandoned", "Unterminated"])
def test_a_game_with_a_result_counts_however_it_ended(termination):
    assert told(read(game(Termination=termination))) == ["Ann > Bob"]


def test_a_partial_date_keeps_its_place():
    dates = ["2024.03.01", "2023.??.??", "????.??.??", "2024.03.09", "2024.03.05"]
    matches = read(*(game(f"P{number}", Date=date) for number, date in enumerate(dates)))
    assert [story[:2] for story in told(matches)] == ["P0", "P1", "P2", "P4", "P3"]


def test_a_servers_games_are_played_in_order_of_time():
    late, early = ({"UTCDate": "2024.03.01", "UTCTime": time} for time in ("20:00:00", "09:00:00"))
    matches = read(game("Cy", **late), game("Ann", **early))
    assert told(matches) == ["Ann > Bob", "Cy > Bob"]
    assert days(matches) == ["2024-03-01"] * 2


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (game(result="2-0"), 'line 8: the result "2-0" is not'),
        (game(black=None), "line 8: this game needs one White tag and one Black tag"),
        (game(result=None), "line 8: the game has no result"),
        (game(Date="2024.02.30"), "line 8"),
        ('[White "An', "line 8: this tag is not of the form"),
    ],
)
def test_a_broken_game_stops_the_run_unless_skipped(other, words):
    assert words in refusal(game(), other)
    assert len(read(game(), other, skip_bad=True)) == 1


def test_a_file_cut_short_among_the_moves_is_pointed_out():
    assert "cut short" in notes(read(game(moves="1. e4 e")))
    assert "cut short" not in notes(read(game(moves="1. e4 {} { resigns }")))
