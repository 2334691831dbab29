"""`formbook site check`, with each thing broken in turn."""

import pytest
from django.db import connection
from django.db.models import F

from formbook.site.backups import check
from formbook.site.clubs.models import Game, Player
from formbook.site.ledger.models import Counter, Revision
from tests.site.backups.support import open_at
from tests.site.support import database, id_of, play, rolled_back

only_sqlite = pytest.mark.skipif(
    connection.vendor != "sqlite", reason="PostgreSQL would not store such damage."
)


def faults(command):
    done = command("site", "check")
    assert (done.code, done.out) == (1, "")
    return done.err


def test_a_sound_site_passes_and_is_not_changed(things, api, command):
    api.delete(f"/api/v1/matches/{things['match']}")
    before = database()
    done = command("site", "check")
    assert (done.code, done.out) == (0, "The site is sound: 1 game, 2 clubs, 2 matches.\n")
    assert database() == before


def test_a_site_with_nothing_passes(db, command):
    assert command("site", "check").code == 0


def test_a_site_with_only_opening_ratings_passes(north, command):
    open_at(north, Player.objects.create(name="Ann", key="ann").pk, 1720)
    assert command("site", "check").code == 0


def test_a_broken_revision_is_named(things, command):
    ann, bob = id_of("Ann"), id_of("Bob")
    for change, cause in (
        ({"sides": f"{ann}"}, f'its sides "{ann}" are not'),
        ({"sides": f"{ann};Bob"}, f'its sides "{ann};Bob" are not'),
        ({"sides": f"{ann};999999"}, "there is no player 999999"),
        ({"sides": f"{ann},{bob};{ann}"}, f"player {ann} is in it twice"),
        ({"places": "1;2;3"}, 'its places "1;2;3" are not one for each side'),
        ({"places": "2;3"}, 'its places "2;3" are not like'),
        ({"length": 0}, "its length is 0"),
        ({"state": "lost"}, 'its state "lost" is unknown'),
        ({"action": "lost"}, 'its action "lost" is unknown'),
        ({"match": 77}, "its match has no first revision"),
    ):
        with rolled_back():
            Revision.objects.filter(number=2).update(**change)
            assert f"Match {change.get('match', 2)}, revision 2: {cause}" in faults(command)


def test_broken_numbering(things, command):
    Counter.objects.update(value=F("value") + 1)
    Revision.objects.filter(number=2).delete()
    found = faults(command)
    assert "it stands at 6, but the last revision is 5" in found
    assert "Revision 3: the one before it is 1" in found


def test_a_row_that_refers_to_nothing(things, command):
    with rolled_back():
        Revision.objects.filter(number=2).update(club=999_999)
        found = faults(command)
    assert "ledger_revision" in found
    assert "999999" in found


def test_a_merged_player_may_stay_only_in_what_no_longer_counts(things, api, north, command):
    cy = things["cy"]
    Player.objects.filter(pk=cy).update(merged_into=id_of("Bob"))
    assert f"Match 2, revision 2: player {cy} was merged" in faults(command)
    api.delete("/api/v1/matches/2")
    assert command("site", "check").code == 0
    open_at(north, cy, 1700)
    assert f"Backgammon, player {cy}: has an opening rating" in faults(command)


def test_parameters_that_the_system_refuses(things, command):
    Game.objects.update(parameters={"boost": -1})
    assert "Backgammon can't be rated" in faults(command)


def test_a_table_that_has_drifted_from_the_ledger(things, api, command, monkeypatch):
    stale = check.standings_of(Game.objects.get())
    monkeypatch.setattr(check, "standings_of", lambda game: stale)
    play(api, "Di", "Ann")
    found = faults(command)
    assert f"Backgammon, player {id_of('Di')}: is not on the site's table" in found
    assert f"Backgammon, player {id_of('Ann')}: the site's table has rating" in found
    assert f"player {id_of('Bob')}:" not in found


@only_sqlite
@pytest.mark.parametrize("change", ["date = '2025-13-45'", "date = 'soon'", "position = 'x'"])
def test_a_value_of_the_wrong_kind(change, things, command):
    connection.cursor().execute(f"UPDATE ledger_revision SET {change} WHERE number = 3")
    assert "revision 3: its date" in faults(command).lower()


@only_sqlite
def test_a_damaged_file(installation, tmp_path):
    (tmp_path / "results.csv").write_text("winner,loser\nAnnabel,Bob\n")
    installation.run("site", "import", tmp_path / "results.csv", "--club", "North")
    file = installation.data / "site.sqlite3"
    # The name's key is in its row and in an index, which then disagree.
    file.write_bytes(file.read_bytes().replace(b"Annabelannabel", b"Annabelxnnabel"))
    done = installation.run("site", "check")
    assert done.code == 1
    assert "The database is damaged" in done.err
    assert "clubs_player" in done.err
    file.write_bytes(b"Not a database at all. " * 100)
    assert "restore a backup into a new" in installation.run("site", "check").err
