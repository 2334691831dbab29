"""`serve --backup-to`"""

import shutil
import signal
import time
from zipfile import ZipFile

import pytest

from formbook.errors import InputError
from formbook.site.backups.second_folder import copy_if_due, last_copy
from tests.site.mail.servers import eventually
from tests.site.officers.steps import said
from tests.site.processes import Server
from tests.site.support import id_of, play


@pytest.fixture
def place(settings, tmp_path):
    settings.BACKUP_TO = tmp_path / "synced"
    settings.BACKUP_TO.mkdir()
    return settings.BACKUP_TO


def copies_with(name, place):
    def has_it(file):
        with ZipFile(file) as archive:
            return name.encode() in archive.read("rows.sqlite3")

    return [file.name[6:16] for file in sorted(place.glob("*.backup")) if has_it(file)]


def test_a_week_of_copies_is_kept_beside_anyone_elses_files(north, place, clock):
    others = ["daily-2020-01-01.backup", "daily-2020-01-01-000000.backup", ".letter.draft"]
    for name in others:
        (place / name).touch()
    for _ in range(9):
        copy_if_due()
        clock.advance(days=1)
    for name in others:
        (place / name).unlink()
    assert copies_with("North", place) == [f"2025-06-{day}" for day in range(17, 24)]


def test_todays_copy_follows_the_night(north, api, place, clock):
    copy_if_due()
    play(api, "Annabel", "Bob")
    copy_if_due()
    assert copies_with("Annabel", place) == []
    clock.advance(hours=1)
    copy_if_due()
    assert copies_with("Annabel", place) == ["2025-06-15"]
    play(api, "Cyrus", "Bob")
    copy_if_due(is_stopping=True)
    assert copies_with("Cyrus", place) == ["2025-06-15"]


def test_an_erasure_reaches_every_copy(api, admin, place, clock):
    play(api, "Annabel", "Bartholomew", date="2025-06-01")
    for name in ("Annabel", "Bartholomew"):
        copy_if_due()
        clock.advance(days=1)
        copy_if_due()
        assert len(copies_with(name, place)) == 2
        erasing = {"name": name}
        assert admin.post(f"/desk/players/{id_of(name)}/erase", erasing).status_code == 302
        copy_if_due()
        assert copies_with(name, place) == []
        assert len(copies_with("North", place)) == 1


def test_the_desk_says_when_a_copy_was_made_or_failed(admin, officer, place):
    assert "will soon be copied" in said(admin.get("/desk"))
    copy_if_due()
    assert f"The backup was last copied to {place}" in said(admin.get("/desk"))
    shutil.rmtree(place)
    with pytest.raises(InputError):
        copy_if_due()
    assert not place.exists()
    assert "Is its drive connected? The last good copy was made" in said(admin.get("/desk/site"))
    words = said(officer.get("/desk"))
    assert "its second folder failed" in words
    assert str(place) not in words
    place.mkdir()
    copy_if_due()
    assert "failed" not in said(admin.get("/desk"))
    assert len(copies_with("North", place)) == 1


def test_a_missing_folder_is_noted_even_before_set_up(db, place):
    copy_if_due()
    assert list(place.iterdir()) == []
    place.rmdir()
    with pytest.raises(InputError):
        copy_if_due()
    assert "is not there" in last_copy().cause


@pytest.mark.parametrize(
    ("stop", "is_repeated"),
    [(signal.SIGTERM, True), (signal.SIGHUP, False)],
    ids=["told again and again", "its terminal is closed"],
)
def test_a_server_leaves_a_copy_that_restores(installation, tmp_path, stop, is_repeated):
    results, place = tmp_path / "results.csv", tmp_path / "synced"
    results.write_text("winner,loser\nAnn,Bob\n")
    installation.run("site", "import", results, "--club", "North")
    # A server rightly goes on ignoring a signal that it was started to ignore, as under nohup.
    inherited = signal.signal(stop, signal.SIG_DFL)
    server = Server(installation.start("serve", "--port", 0, "--backup-to", place, stderr=None))
    signal.signal(stop, inherited)
    eventually(lambda: list(place.glob("*.backup")))
    results.write_text("winner,loser\nCyrus,Bob\n")
    installation.run("site", "import", results, "--club", "North")
    server.process.send_signal(stop)
    for _ in range(100 * is_repeated):
        time.sleep(0.002)
        server.process.send_signal(stop)
    server.process.wait(60)
    assert copies_with("Cyrus", place)
    installation.data = tmp_path / "new-laptop"
    installation.environment.pop("DATABASE_URL", None)
    assert "2 matches" in " ".join(installation.run("site", "restore", max(place.glob("*")))[1:])


def test_the_second_folder_is_not_in_the_data_folder(command):
    refused = command("serve", "--data", "site", "--backup-to", "site/more", "--port", 0)
    assert "outside the data folder" in refused.err
