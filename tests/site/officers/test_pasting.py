"""A night's results, pasted."""

from itertools import cycle, islice, permutations

import numpy as np
import polars as pl

from formbook.site.clubs.models import Game, Player
from formbook.site.ledger.models import Revision
from formbook.site.standings.directory import Directory
from tests.site.officers.steps import DAY, PASTE, confirm, do, preview, refusal, said, undo
from tests.site.support import get, play, results, table


def test_forty_results_have_one_preview_their_order_and_one_undo(api, officer):
    play(api, "Ann", "Bob", date="2025-01-01")
    before = table(api)
    night = list(islice(cycle(permutations(["Ann", "Bob", "Cy", "Di"], 2)), 40))
    text = "\r\n".join(f"{winner} beat {loser}" for winner, loser in night)
    page = preview(officer, PASTE, text=text, date=DAY, key="one")
    assert "New players: Cy, Di." in said(page)
    assert "the usual 5 is taken" in said(page)
    change = confirm(officer, page)
    assert confirm(officer, page) == change
    assert results(api)[1:] == night
    assert Player.objects.count() == 4
    undo(officer, change)
    assert table(api) == before


def test_a_line_keeps_its_own_date_and_length(api, officer):
    do(officer, PASTE, text="Ann beat Bob\n2025-02-21, Bob, Ann, 7", date=DAY)
    found = [(match["date"], match["length"]) for match in get(api, "matches")["matches"]]
    assert found == [(DAY, 5), ("2025-02-21", 7)]


def test_a_ranked_field_needs_a_game_with_fields_and_no_teams(api, officer, game):
    field = {"text": "2nd Bob, 1st Ann, 3rd Cy", "date": DAY}
    Game.objects.update(has_teams=True)
    assert "has two sides" in refusal(officer, PASTE, **field)
    Game.objects.update(has_teams=False, has_fields=True)
    do(officer, PASTE, **field)
    assert [row["player"] for row in table(api)] == ["Ann", "Bob", "Cy"]


def test_a_result_that_was_reported_is_not_added_again_unless_it_is_a_rematch(api, officer):
    match = play(api, "Ann", "Bob", date=DAY)
    page = preview(officer, PASTE, text="Ann beat Bob\nAnn beat Bob", date=DAY)
    assert f"has them already: line 1 (match {match})" in said(page)
    confirm(officer, page)
    assert len(results(api)) == 2
    assert "Not added again" in refusal(officer, PASTE, text="Ann beat Bob", date=DAY)
    do(officer, PASTE, text="Ann beat Bob", date=DAY, rematches="on")
    assert len(results(api)) == 3


def test_cells_can_be_pasted_with_their_header(api, officer):
    rows = "2025-02-21\tBob\tAnn\t7"
    do(officer, PASTE, text=f"Date\tWinner\tLoser\tLength\n{rows}", date=DAY)
    assert results(api) == [("Bob", "Ann")]
    assert "Line 1" in refusal(officer, PASTE, text=f"Date\tLoser\tWinner\n{rows}", date=DAY)


def test_one_unclear_line_holds_back_them_all(api, officer):
    play(api, "Jon D", "Jon L")
    words = refusal(officer, PASTE, text="Ann beat Jon D\nAnn beats Jon", date=DAY)
    assert "Line 2" in words
    assert "Jon L" in words


def test_a_refused_result_is_named_by_its_line(officer):
    assert "Line 1: That date" in refusal(officer, PASTE, text="Ann beat Bob", date="2999-01-01")


def test_a_near_name_is_found_among_very_many():
    keys = pl.Series(["", *(f"member {number}" for number in range(12_000)), "jonathan smith"])
    all_players = np.ones(len(keys), bool)
    for typed in ("Jonathon Smith", "Smith"):
        assert Directory(keys, keys).near(typed, all_players, 5) == [len(keys) - 1]


def test_a_line_keeps_its_home_side_context_and_note(api, officer):
    do(officer, PASTE, text="Ann beat Bob (home) 7-3, context: clay, note: club final", date=DAY)
    result = Revision.objects.get().result
    assert result.sides[result.home] == (Player.objects.get(name="Bob").pk,)
    assert (result.context, result.note) == ("clay", "club final")
    assert (result.places, result.score) == ((2, 1), ((3, 7),))


def test_a_chats_messages_keep_their_writers_and_days(api, officer):
    play(api, "Ann", "Bob", date="2025-01-01")
    text = "7 pointers\n[21/02/2025, 21:33] Bob: I beat Ann\n[21/02/2025, 21:40] Ann: Well played"
    page = preview(officer, PASTE, text=text, date=DAY)
    assert "7 pointers" not in said(page).partition("Not results")[2].partition("Well")[0]
    confirm(officer, page)
    latest = get(api, "matches")["matches"][0]
    assert (results(api)[1], latest["date"], latest["length"]) == (("Bob", "Ann"), "2025-02-21", 7)
