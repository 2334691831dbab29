"""A match's length and its score agree, by every way in."""

import pytest

from tests.site.support import get, patch, play, post


def lengths(api):
    return [match["length"] for match in get(api, "matches")["matches"]][::-1]


def test_a_loser_cannot_have_reached_the_length(api):
    play(api, "Ann", "Bob", date="2025-01-01")
    reply = post(api, winner="Ann", loser="Bob", score=[7, 5], length=5)
    assert (reply.status_code, lengths(api)) == (422, [5])
    assert "A match to 5 can't end 7-5" in reply.json()["detail"]


@pytest.mark.parametrize(("score", "length"), [([7, 5], 7), ([6, 4], 5), ([[11, 9], [11, 7]], 5)])
def test_the_usual_length_gives_way_to_a_score_that_rules_it_out(api, score, length):
    play(api, "Ann", "Bob", score=score)
    assert lengths(api) == [length]


def test_a_correction_cannot_part_them(api):
    play(api, "Ann", "Bob", score=[7, 5], length=7)
    assert patch(api, 1, length=5).status_code == 422
    assert patch(api, 1, length=9).status_code == 200


def test_a_file_without_lengths_takes_them_from_its_scores(api, import_text):
    scores = ["11-9", "8-3", "5-4", "3-0", "1-0", "", "4-3", "412-388"]
    rows = (f"2025-01-{10 + day},Ann,Bob,{score}\n" for day, score in enumerate(scores))
    file = "date,winner,loser,score\n" + "".join(rows)
    assert "they follow the scores" in import_text(file).err
    assert lengths(api) == [11, 7, 5, 3, 5, 5, 4, 5]
    assert "0 matches added" in import_text(file).err


def test_a_files_length_that_its_score_rules_out_is_pointed_out(api, import_text):
    file = "date,winner,loser,length,score\n2025-01-10,Ann,Bob,7,7-5\n2025-01-17,Cy,Bob,3,7-5\n"
    assert "reaches the length: line 3." in import_text(file).err
