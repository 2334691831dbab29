"""Jobs that are undone out of turn, sent twice, or done by two people at once."""

import pytest

import formbook as fb
from formbook.site.clubs.models import Alias, Player, Season
from formbook.site.web.result_form import ResultForm
from tests.site.officers.steps import (
    DAY,
    FILE,
    OLD_TABLE,
    PASTE,
    add_season,
    confirm,
    do,
    erase,
    last_change,
    merge,
    preview,
    refusal,
    said,
    set_details,
    undo,
    upload,
)
from tests.site.support import (
    Page,
    database,
    filled_in,
    get,
    id_of,
    patch,
    play,
    post,
    ratings,
    report,
    results,
    send,
    table,
)


def change_to_elo(admin):
    form = {name: each.default for name, each in fb.Elo.parameters().items()}
    return do(admin, "/desk/site/games/backgammon/system?system=elo", **form)


def refused_undo(client, change):
    return refusal(client, f"/desk/log/{change}/undo", 409)


def test_ratings_brought_in_under_one_system_are_not_left_under_another(api, admin):
    system = change_to_elo(admin)
    brought = do(admin, upload(admin, OLD_TABLE, "table"))
    assert "opening ratings" in refused_undo(admin, system)
    undo(admin, brought)
    undo(admin, system)


def test_an_unmerge_does_not_bring_back_a_rating_of_an_earlier_system(api, admin):
    do(admin, upload(admin, OLD_TABLE, "table"))
    merged = merge(admin, "Bob", "Ann")
    system = change_to_elo(admin)
    assert "opening ratings" in refused_undo(admin, merged)
    undo(admin, system)
    undo(admin, merged)
    assert ratings(api)["Ann"] == 1720


def test_an_erased_players_opening_rating_goes_back_with_the_system(api, admin):
    do(admin, upload(admin, OLD_TABLE, "table"))
    play(api, "Bob", "Ann")
    before = ratings(api)["Bob"]
    system = change_to_elo(admin)
    erase(admin, "Ann")
    undo(admin, system)
    assert ratings(api)["Bob"] == before


def test_what_is_back_already_is_not_put_back_twice(api, officer):
    play(api, "Ann", "Bob")
    hide = f"/desk/clubs/north/players/{id_of('Ann')}/hide"
    for form in ({}, {"show": ""}, {}):
        officer.post(hide, form)
    assert "changed again" in refused_undo(officer, last_change() - 1)


def test_a_merged_record_gets_no_alias_back(api, officer):
    play(api, "Ann", "Bob")
    play(api, "Anna", "Bob")
    set_details(officer, id_of("Anna"), aliases="Annie")
    dropped = set_details(officer, id_of("Anna"), aliases="")
    merge(officer, "Ann", "Anna")
    assert "merged into Ann" in refused_undo(officer, dropped)


def test_a_frozen_season_keeps_its_dates(officer):
    page = add_season(officer)
    form = {"name": "Summer", "first_day": "2024-06-01", "last_day": "2024-08-31"}
    officer.post(f"/desk{page}", form | {"fewest_matches": 4})
    edited = last_change()
    officer.post(f"/desk{page}/freeze")
    assert "frozen" in refused_undo(officer, edited)


def test_a_season_sent_twice_is_one(officer):
    assert add_season(officer) == add_season(officer)
    assert Season.objects.count() == 1


def test_a_file_with_the_old_name_is_known_again_after_a_rename(api, officer, import_text):
    import_text(FILE)
    set_details(officer, id_of("Ann"), name="Ann Lee")
    assert "0 matches added, and 3 were there already. 0 new players" in import_text(FILE).err


def test_a_rename_sent_twice_keeps_the_old_name_until_it_is_struck_out(api, officer):
    play(api, "Ann", "Bob")
    path = f"/desk/players/{id_of('Ann')}"

    def form():
        return {"name": "Ann Lee", "last_alias": Page(officer.get(path)).value("last_alias")}

    stale = form()
    for _ in range(2):
        officer.post(path, stale)
    assert [alias.name for alias in Alias.objects.all()] == ["Ann"]
    officer.post(path, form())
    assert not Alias.objects.exists()


def test_a_paste_that_was_undone_can_be_sent_again(api, officer):
    page = preview(officer, PASTE, text="Ann beat Bob", date=DAY, key="one")
    undo(officer, confirm(officer, page))
    page = preview(officer, PASTE, text="Ann beat Bob", date=DAY, key="one")
    for _ in range(2):
        confirm(officer, page)
    assert results(api) == [("Ann", "Bob")]
    assert "added already" in said(officer.get("/desk"))


def test_a_preview_leads_back_to_the_pasted_lines(officer):
    reply = officer.post(PASTE, {"text": "Ann beat Bob", "date": DAY, "again": ""})
    assert (reply.status_code, Player.objects.count()) == (200, 0)
    assert "Ann beat Bob</textarea>" in reply.text


def test_a_name_added_at_the_same_instant_makes_no_twin(api, member, monkeypatch):
    read = ResultForm.result

    def overtaken(form):
        result = read(form)
        play(api, "Zed", "Ann")
        return result

    monkeypatch.setattr(ResultForm, "result", overtaken)
    assert "Zed has just been added" in said(send(member, filled_in("Zed", "Yan")))
    assert Player.objects.filter(name="Zed").count() == 1


def test_a_visitors_spelling_is_not_forced_on_a_member(api, visitor, member):
    report(visitor, "ZED quill", "Yan")
    report(member, "Zed Quill", "Xan")
    assert results(api) == [("Zed Quill", "Xan")]
    assert Player.objects.count() == 3


def test_a_file_mended_after_an_undo_brings_its_new_spelling(api, officer):
    undo(officer, do(officer, upload(officer, FILE.replace("Ann", "ANN"))))
    do(officer, upload(officer, FILE))
    assert set(ratings(api)) == {"Ann", "Bob", "Cy"}


@pytest.mark.parametrize("restored_first", [True, False])
def test_an_undone_import_comes_back_whole_and_once(restored_first, api, officer):
    imported = do(officer, upload(officer, FILE))
    before, match = table(api), get(api, "matches")["matches"][0]["id"]
    voided = do(officer, f"/desk/matches/{match}/void", reason="In doubt")
    if restored_first:
        do(officer, f"/desk/matches/{match}/accept")
    undo(officer, imported)
    if not restored_first:
        undo(officer, voided)
    do(officer, upload(officer, FILE))
    assert table(api) == before


@pytest.mark.parametrize("fate", ["corrected", "voided"])
def test_a_row_reported_on_the_site_stays_as_the_officer_left_it(fate, api, north, import_text):
    match = play(api, "Cy", "Ann", date="2025-03-08", length=7)
    import_text(FILE)
    api.delete(f"/api/v1/matches/{match}") if fate == "voided" else patch(api, match, length=9)
    assert "0 matches added" in import_text(FILE).err


def test_a_report_voided_before_any_import_does_not_keep_a_row_out(api, north, import_text):
    api.delete(f"/api/v1/matches/{play(api, 'Cy', 'Ann', date='2025-03-08', length=7)}")
    assert "3 matches added" in import_text(FILE).err


def test_a_file_is_known_again_when_an_erased_players_matches_are_void(api, admin, import_text):
    import_text(FILE)
    erase(admin, "Cy")
    api.delete(f"/api/v1/matches/{get(api, 'matches')['matches'][0]['id']}")
    assert "0 matches added, and 3 were there already. 0 new players" in import_text(FILE).err


def test_erasure_reaches_a_name_typed_without_its_accent(api, officer):
    play(api, "Zoë Quillon", "Bob")
    do(officer, f"/desk/matches/{play(api, 'Ann', 'Bob')}/void", reason="Zoe saw it")
    assert "Zoe" in said(officer.get("/desk/log"))
    officer.post(f"/desk/players/{id_of('Zoë Quillon')}/erase", {"name": "Zoë Quillon"})
    assert "Zoe" not in said(officer.get("/desk/log"))


def test_a_program_may_still_use_a_merged_id(api, officer):
    play(api, "Ann", "Bob")
    play(api, "Annie", "Bob")
    old = id_of("Annie")
    merge(officer, "Ann", "Annie")
    assert post(api, winner=old, loser="Bob").json()["sides"][0]["players"][0]["name"] == "Ann"


def test_erasure_reaches_a_leftover_record_and_a_first_name_in_a_reason(api, officer):
    match, other = play(api, "Zelda Quill", "Bob"), play(api, "Bob", "Cy")
    zelda = id_of("Zelda Quill")
    undo(officer, do(officer, f"/desk/players/{zelda}/split", match=match, name="Zelda Quill"))
    do(officer, f"/desk/matches/{other}/void", reason="Zelda saw it abandoned")
    officer.post(f"/desk/players/{zelda}/erase", {"name": "Zelda Quill"})
    assert "zelda" not in str(database()).lower()
    assert "saw it abandoned" in said(officer.get("/desk/log"))
