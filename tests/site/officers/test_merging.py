"""Two records that are one person, and one that is two."""

import pytest

import formbook as fb
from formbook.site.clubs.models import Player
from tests.site.officers.steps import do, fresh_table, merge, refusal, undo
from tests.site.support import Page, get, id_of, patch, play, post, ratings, report, results, table

PLAYED = [("Jon", "Ann"), ("Bob", "Jonny"), ("Jonny", "Ann"), ("Ann", "Bob"), ("Jon", "Bob")]
FILE = "date,winner,loser,length\n" + "".join(f"2025-03-01,{a},{b},5\n" for a, b in PLAYED)


@pytest.fixture
def matches(api):
    return [play(api, *pair, date="2025-03-01") for pair in PLAYED]


def test_a_merge_rates_them_as_one_and_its_undo_is_exact(matches, api, officer):
    before, records = table(api), list(Player.objects.order_by("pk").values())
    change = merge(officer, "Jon", "Jonny")
    as_one = [tuple(name.removesuffix("ny") for name in pair) for pair in PLAYED]
    assert ratings(api) == pytest.approx(fresh_table(as_one, fb.Fibs()))
    undo(officer, change)
    assert (table(api), results(api)) == (before, PLAYED)
    assert list(Player.objects.order_by("pk").values()) == records
    assert post(api, winner="Jonny", loser="Jon").status_code == 201


def test_old_links_and_the_old_name_lead_to_the_one_who_stays(matches, api, officer):
    merge(officer, "Jon", "Jonny")
    kept, gone = id_of("Jon"), id_of("Jonny")
    assert officer.get(f"/players/{gone}?club=north").url == f"/players/{kept}?club=north"
    assert get(api, f"players/{gone}/matches")["total"] == 4
    assert post(api, winner="jonny", loser="Ann").json()["sides"][0]["players"][0]["id"] == kept


def test_a_player_cannot_beat_themself_through_an_alias(matches, api, officer, import_text):
    merge(officer, "Jon", "Jonny")
    assert "twice" in post(api, winner="Jonny", loser="Jon").json()["detail"]
    done = import_text("winner,loser\nJon,Jonny\nJonny,Bob\n")
    assert "1 match added" in done.err
    assert "two of the names are one player: line 2" in done.err


@pytest.mark.parametrize("sides", [["Jon", "Jonny"], [["Jon", "Jonny"], ["Ann", "Bob"]]])
def test_two_who_were_in_one_match_are_not_merged(sides, matches, game, api, officer):
    type(game).objects.update(has_teams=True)
    met = post(api, sides=sides).json()["id"]
    path, form = f"/desk/players/{id_of('Jon')}/merge", {"b": id_of("Jonny"), "keep": "this"}
    assert f"both in match {met}" in refusal(officer, path, **form)
    api.delete(f"/api/v1/matches/{met}")
    merge(officer, "Jon", "Jonny")
    assert "merged" in refusal(officer, f"/desk/matches/{met}/accept", 409)


def test_undoing_a_merge_keeps_what_happened_since(matches, api, officer):
    change = merge(officer, "Jon", "Jonny")
    patch(api, matches[1], winner="Jon", loser="Bob")
    play(api, "Jon", "Ann")
    undo(officer, change)
    assert results(api) == [PLAYED[0], ("Jonny", "Bob"), *PLAYED[2:], ("Jon", "Ann")]


def test_a_waiting_match_is_merged_too(matches, api, visitor, officer):
    waiting = report(visitor, id_of("Jonny"), id_of("Bob"))
    merge(officer, "Jon", "Jonny")
    officer.post(f"/desk/matches/{waiting}/accept")
    assert results(api)[-1] == ("Jon", "Bob")


def test_merges_in_a_chain_are_undone_from_its_end(matches, api, officer):
    play(api, "John", "Ann")
    before = table(api)
    first, second = merge(officer, "Jon", "Jonny"), merge(officer, "John", "Jon")
    assert officer.get(f"/players/{id_of('Jonny')}").url == f"/players/{id_of('John')}"
    refusal(officer, f"/desk/log/{first}/undo", 409)
    undo(officer, second)
    undo(officer, first)
    assert table(api) == before


@pytest.mark.parametrize("grown", [FILE, FILE.replace("Jonny", "Jon")], ids=["as it was", "mended"])
def test_a_file_is_known_again_after_a_merge(grown, api, officer, import_text):
    import_text(FILE)
    merge(officer, "Jon", "Jonny")
    done = import_text(grown + "2025-03-08,Ann,Jonny,5\n")
    assert "1 match added, and 5 were there already. 0 new players" in done.err
    assert results(api)[-1] == ("Ann", "Jon")


def test_chosen_matches_move_to_a_new_player(matches, api, officer):
    before = table(api)
    change = do(officer, f"/desk/players/{id_of('Ann')}/split", match=matches[2:4], name="Anna")
    expected = [*PLAYED[:2], ("Jonny", "Anna"), ("Anna", "Bob"), PLAYED[4]]
    assert results(api) == expected
    assert ratings(api) == pytest.approx(fresh_table(expected, fb.Fibs()))
    undo(officer, change)
    assert table(api) == before


def test_a_split_offers_each_match_of_theirs_that_counts_newest_first(matches, api, officer):
    unrated = play(api, "Ann", "Bob", date="2025-02-01", rated=False)
    api.delete(f"/api/v1/matches/{matches[2]}")
    boxes = Page(officer.get(f"/desk/players/{id_of('Ann')}/split")).inputs("match")
    assert [int(box["value"]) for box in boxes] == [matches[3], matches[0], unrated]


def test_a_split_by_dates_can_make_a_namesake(matches, api, officer):
    play(api, "Ann", "Bob", date="2025-04-01")
    do(officer, f"/desk/players/{id_of('Ann')}/split", first_day="2025-03-02", name="Ann")
    assert sorted(row["matches"] for row in table(api) if row["player"] == "Ann") == [1, 3]


def test_a_file_is_known_again_after_a_split(api, officer, import_text):
    import_text(FILE)
    last = get(api, "matches")["matches"][0]["id"]
    do(officer, f"/desk/players/{id_of('Jon')}/split", match=last, name="Jon L")
    assert "0 matches added, and 5 were there already" in import_text(FILE).err


def test_only_their_own_matches_can_be_split_off(matches, officer):
    path = f"/desk/players/{id_of('Jon')}/split"
    assert "not Jon's" in refusal(officer, path, match=matches[3], name="Jon L")
    assert "Tick the matches" in refusal(officer, path, name="Jon L")


def test_a_split_keeps_its_ticks_and_answers_from_page_to_page(api, officer, monkeypatch):
    monkeypatch.setattr("formbook.site.officers.merging._MATCHES_TO_TICK", 2)
    played = [play(api, "Ann", loser) for loser in ("Bob", "Cy", "Di", "Ed")]
    path = f"/desk/players/{id_of('Ann')}/split?page=2"
    older = Page(officer.post(path, {"match": played[3], "name": "Anna", "again": ""}))
    kept = {name: older.value(name) for name in ("on_other_pages", "name")}
    do(officer, path, match=played[0], **kept)
    assert [winner for winner, _ in results(api)] == ["Anna", "Ann", "Ann", "Anna"]


def test_a_split_of_every_match_ends_on_a_page_that_the_officer_may_see(api, officer):
    match = play(api, "Ann", "Bob")
    path = f"/desk/players/{id_of('Ann')}/split"
    reply = officer.post(path, {"match": match, "name": "Anna"}, follow=True)
    assert reply.status_code == 200
    assert results(api) == [("Anna", "Bob")]
