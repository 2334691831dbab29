"""Renaming, hiding and erasing, and who may."""

import pytest

from formbook.site.clubs.models import Player
from tests.site.officers.steps import (
    do,
    erase,
    last_change,
    listed,
    merge,
    refusal,
    said,
    set_details,
    undo,
)
from tests.site.support import database, id_of, play, post, ratings, results, table

FILE = (
    "date,winner,loser,length\n2025-03-01,Zelda Quill,Bob,5\n2025-03-01,Cy,Zelda Quill,5\n"
    "2025-03-02,Bob,Cy,5\n2025-03-03,Zelda Quill,Cy,7\n"
)


def test_a_rename_shows_everywhere_and_can_be_undone(api, officer):
    play(api, "ann le", "Bob")
    change = set_details(officer, id_of("ann le"), name="Ann Lee", aliases="Annie\n\nA. Lee")
    assert results(api) == [("Ann Lee", "Bob")]
    assert post(api, winner="ANNIE", loser="Bob").status_code == 201
    assert "Annie, A. Lee" in said(officer.get("/desk/clubs/north/players"))
    assert "Name: ann le → Ann Lee" in said(officer.get(f"/desk/log/{change}"))
    undo(officer, change)
    assert results(api) == [("ann le", "Bob")] * 2
    assert post(api, winner="Annie", loser="Bob").status_code == 422


def test_an_alias_cannot_be_someone_elses_name(api, officer):
    play(api, "Ann", "Bob")
    path = f"/desk/players/{id_of('Ann')}"
    assert "already means Bob" in refusal(officer, path, name="Ann", aliases="bob")


def test_a_club_drops_a_player_from_its_own_table_alone(api, south, officer):
    play(api, "Ann", "Bob")
    play(api, "Ann", "Cy", club="south")
    others = table(api), table(api, club="south")
    officer.post(f"/desk/clubs/north/players/{id_of('Ann')}/hide")
    assert listed(officer) == [(1, "Bob")]
    assert (table(api), table(api, club="south")) == others
    officer.post(f"/desk/clubs/north/players/{id_of('Ann')}/hide", {"show": ""})
    assert listed(officer) == [(1, "Ann"), (2, "Bob")]


def test_with_one_club_the_front_page_is_its_table(api, officer):
    play(api, "Ann", "Bob")
    officer.post(f"/desk/clubs/north/players/{id_of('Ann')}/hide")
    assert listed(officer, "/") == [(1, "Bob")]


def test_an_idle_player_is_one_click_away_and_comes_back_the_same(api, north, officer, clock):
    officer.force_login(north.officers.get(), "django.contrib.auth.backends.ModelBackend")
    play(api, "Ann", "Bob", date="2025-03-16")
    play(api, "Cy", "Bob", date="2025-03-17")
    everyone, rating = listed(officer), ratings(api)["Ann"]
    assert len(everyone) == 3
    settings = {"name": "North", "time_zone": "UTC", "usual_length": 5, "idle_days": 90}
    officer.post("/desk/clubs/north", settings)
    assert listed(officer) == [(1, "Cy"), (2, "Bob")]
    assert 'href="?everyone=true"' in officer.get("/clubs/north").text
    assert listed(officer, everyone="true") == everyone
    assert listed(officer, q="ann") == everyone[:1]
    assert ratings(api, club="north")["Ann"] == rating
    match = post(api, winner="Ann", loser="Cy").json()
    assert match["sides"][0]["players"][0]["before"] == rating
    assert len(listed(officer)) == 3


@pytest.mark.parametrize(
    ("job", "form"),
    [
        ("", {"name": "Anna"}),
        ("", {"name": "Ann", "aliases": "Annie"}),
        ("/merge", {"nameb": "Di", "keep": "this"}),
        ("/split", {"name": "Anna", "first_day": "2020-01-01"}),
        ("/erase", {"name": "Ann"}),
    ],
)
def test_a_player_of_two_clubs_takes_the_admin(job, form, api, south, officer, admin):
    play(api, "Ann", "Bob")
    play(api, "Di", "Bob")
    play(api, "Ann", "Cy", club="south")
    path = f"/desk/players/{id_of('Ann')}{job}"
    assert "only the site's admin" in refusal(officer, path, 403, **form)
    assert admin.post(path, form).status_code == 302


def test_an_officer_cannot_merge_in_another_clubs_player(api, south, officer):
    play(api, "Ann", "Bob")
    play(api, "Anna", "Cy", club="south")
    refusal(officer, f"/desk/players/{id_of('Ann')}/merge", 403, b=id_of("Anna"), keep="this")


def test_an_undo_takes_the_admin_once_the_player_has_played_elsewhere(api, south, officer, admin):
    play(api, "Ann", "Bob")
    change = set_details(officer, id_of("Ann"), name="Anna")
    play(api, "Anna", "Cy", club="south")
    refusal(officer, f"/desk/log/{change}/undo", 403)
    undo(admin, change)
    assert "Ann" in ratings(api)


def test_an_address_is_shown_only_to_the_club_that_recorded_it(api, officer, outsider, settings):
    settings.MAIL = object()
    play(api, "Ann", "Bob")
    change = set_details(officer, id_of("Ann"), email="Ann@example.org")
    play(api, "Ann", "Cy", club="south")
    assert "ann@example.org" in officer.get(f"/desk/players/{id_of('Ann')}").text
    assert "example.org" not in outsider.get(f"/desk/players/{id_of('Ann')}").text
    assert "example.org" not in officer.get(f"/desk/log/{change}").text


def test_erasure_leaves_no_trace_and_moves_no_rating(api, officer, settings):
    settings.MAIL = object()
    first = play(api, "Zelda Quil", "Bob")
    play(api, "Cy", "Z. Quill")
    other = play(api, "Bob", "Cy")
    zelda = id_of("Zelda Quil")
    set_details(officer, zelda, name="Zelda Quill", aliases="Zeldy", email="zq@example.org")
    merge(officer, "Zelda Quill", "Z. Quill")
    undo(officer, do(officer, f"/desk/matches/{first}/void", reason="Zel says so"))
    undo(officer, do(officer, f"/desk/matches/{other}/void", reason="ZELDY saw it"))
    before = {row["id"]: row["rating"] for row in table(api)}
    erase(officer, "Zelda Quill")
    stored = str(database()).lower()
    assert [word for word in ("zel ", "zeld", "quil", "zq@") if word in stored] == []
    assert {row["id"]: row["rating"] for row in table(api)} == before
    assert {name for _, name in listed(officer)} == {"Bob", "Cy"}
    assert f"Former player {zelda}" in said(officer.get(f"/matches/{first}"))
    assert "can't be undone" in refusal(officer, f"/desk/log/{last_change()}/undo", 409)


def test_erasure_needs_the_name_typed(api, officer):
    play(api, "Ann", "Bob")
    assert "not this player's" in refusal(officer, f"/desk/players/{id_of('Ann')}/erase", name="B")


@pytest.mark.parametrize("names", [["Zelda Quill"], ["Zelda Quill", "Bob"]])
def test_a_grown_file_does_not_bring_back_the_erased(names, api, officer, import_text):
    import_text(FILE)
    for name in names:
        erase(officer, name)
    done = import_text(FILE + "2025-03-09,Di,Cy,5\n")
    assert "1 match added, and 4 were there already. 1 new player" in done.err
    assert not Player.objects.filter(name__in=names).exists()


def test_erasure_reaches_sqlites_files(installation, tmp_path):
    if "DATABASE_URL" in installation.environment:
        pytest.skip("PostgreSQL's files are its own affair.")
    (tmp_path / "log.csv").write_text(FILE)
    installation.run("site", "import", tmp_path / "log.csv", "--club", "North")
    installation.python(_ERASE_AND_SEARCH)


_ERASE_AND_SEARCH = """
from django.conf import settings
from formbook.site.clubs.models import Player
from formbook.site.clubs.roles import Actor
from formbook.site.actions import details, erasure

def stored():
    return b"".join(file.read_bytes() for file in settings.FOLDER.path.glob("site.*")).lower()

admin, player = Actor(is_admin=True), Player.objects.get(name="Zelda Quill").pk
details.change_details(admin, player, "Zelda Quill", ["Zeldy"])
assert b"zeld" in stored()
erasure.erase(admin, player)
assert b"zeld" not in stored()
"""
