"""The scores that two-sided matches keep."""

import pytest

import formbook as fb
from tests.reading.support import read, told


def scores(matches):
    return matches.facts.select("score_a", "score_b").rows()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["a,b,score_a,score_b", "Ann,Bob,2,3"], [(2, 3)]),
        (
            ["winner,loser,winner_score,loser_score", "A,B,14,16", "A,B,,3"],
            [(14, 16), (None, None)],
        ),
        (["a,b,score", "Ann,Bob,0-6 7-6(4) 7-5"], [(14, 17)]),
        (["a,b,set 1,set 2,set 3", "Ann,Bob,6-1,6-2,"], [(12, 3)]),
        (
            ["a,b,a set 1,b set 1,a set 2,b set 2", "Ann,Bob,6,1,6,2", "A,B,1,6,,"],
            [(12, 3), (1, 6)],
        ),
        (["away,home,result", "Ann,Bob,3-1"], [(1, 3)]),
        (["a,b,winner,score", "Ann,Bob,Bob,7-3", "Ann,Bob,Bob,3-7"], [(3, 7), (3, 7)]),
        (
            ["game,player,score", "1,Ann,5", "1,Bob,8", "2,A,1", "2,B,2", "2,C,3"],
            [(5, 8), (None, None)],
        ),
        (
            ["winner1,winner2,loser1,loser2,score", "A,B,C,D,10-4", "A,B,C,D,"],
            [(10, 4), (None, None)],
        ),
    ],
)
def test_scores_follow_the_sides_and_survive_a_round_trip(lines, expected):
    matches = read(*lines)
    again = fb.read(matches.to_frame())
    assert scores(matches) == scores(again) == expected
    assert told(again) == told(matches)


def test_a_higher_kept_score_is_always_better():
    matches = read("a,b,score_a,score_b", "Ann,Bob,70,74", lower_wins=True)
    assert scores(matches) == scores(fb.read(matches.to_frame())) == [(-70, -74)]


def test_a_chess_result_is_no_score():
    assert "score_a" not in read("white,black,result", "Ann,Bob,1-0", "Bob,Ann,½-½").facts
