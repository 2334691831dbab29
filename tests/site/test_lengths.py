"""A match's length and its score agree, by every way in."""

import pytest

from tests.site.officers.steps import do, said
from tests.site.support import filled_in, get, id_of, patch, play, post, send


def lengths(api):
    return [match["length"] for match in get(api, "matches")["matches"]][::-1]


def test_a_loser_cannot_have_reached_the_length(api):
    play(api, "Ann", "Bob", date="2025-01-01")
    reply = post(api, winner="Ann", loser="Bob", score=[7, 5], length=5)
    assert (reply.status_code, lengths(api)) == (422, [5])
    assert "A match to 5 can't end 7-5" in reply.json()["detail"]


@pytest.mark.parametrize(
    ("won", "lost", "length"),
    [(7, 5, 7), (7, 3, 7), (3, 1, 3), (6, 4, 5), (8, 6, 7), (4, 3, 4), (412, 388, 5)],
)
def test_a_score_gives_one_length_by_every_way_in(won, lost, length, api, member, import_text):
    """A new club plays to the odd lengths, and usually to 5."""
    play(api, "Ann", "Bob", score=[won, lost], date="2025-01-01")
    import_text(f"date,winner,loser,score\n2025-02-01,Ann,Bob,{won}-{lost}\n")
    form = filled_in(id_of("Ann"), id_of("Bob"), score=f"{won}-{lost}", length="")
    assert said(member.get("/clubs/north/stakes", form)).endswith(f"to {length}")
    send(member, form)
    assert lengths(api) == [length] * 3


def test_a_typed_score_gives_the_same_length_or_is_asked_about(api, officer):
    paste = "/desk/clubs/north/paste"
    do(officer, paste, text="Ann beat Bob 7-3", date="2025-01-01")
    assert lengths(api) == [7]
    page = officer.post(paste, {"text": "Ann beat Bob 6-4", "date": "2025-02-01"})
    assert 'as in "5 points"' in said(page)


def test_sets_give_no_length(api):
    play(api, "Ann", "Bob", score=[[11, 9], [11, 7]])
    assert lengths(api) == [5]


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
