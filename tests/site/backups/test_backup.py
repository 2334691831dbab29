"""Backing up and restoring, in this process."""

import json
import os
import re
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, time
from io import BytesIO
from pathlib import Path
from threading import Event
from uuid import UUID
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session

from formbook.errors import InputError
from formbook.site.actions.erasure import erase
from formbook.site.backups import automatic, backup, maintenance
from formbook.site.backups.archive import unpacked
from formbook.site.backups.schema import Schema
from formbook.site.clubs.models import Alias, Club, Upload
from formbook.site.clubs.roles import Actor
from formbook.site.ledger.models import Counter
from tests.limits.cap import capped, on_linux
from tests.site.backups.support import FIRST_RELEASE
from tests.site.support import database, id_of, play, ratings, report, results

restores = pytest.mark.django_db(transaction=True)


# A new kind of field fails here until it is shown to come through a backup.
SAMPLES = {
    "BinaryField": b"\0\xff\\",
    "BooleanField": True,
    "CharField": "é'\\\t",
    "DateField": date(1800, 1, 31),
    "DateTimeField": datetime(2025, 1, 31, 23, 59, 1, 120, UTC),
    "FloatField": 0.1 + 0.2,
    "GenericIPAddressField": "127.0.0.1",
    "IntegerField": 7,
    "JSONField": {"é": [1, 0.1, None, "\n"]},
    "SlugField": "é",
    "TextField": "\\N\r\n",
    "TimeField": time(23, 59, 1, 120),
    "UUIDField": UUID(int=7),
}


def sample_row(model):
    def sample(field):
        if field.is_relation:
            return field.related_model._base_manager.first() or sample_row(field.related_model)
        kind = field.get_internal_type()
        return SAMPLES["IntegerField" if kind.endswith("IntegerField") else kind]

    fields = [field for field in model._meta.fields if field is not model._meta.auto_field]
    return model._base_manager.create(**{field.name: sample(field) for field in fields})


def repacked(file, *, note=(), sql=""):
    """A backup that is intact as a file, and has been changed within."""
    with unpacked(Path(file)) as (_, rows), ZipFile(file) as old:
        changed = json.loads(old.read("formbook-backup.json")) | dict(note)
        with closing(sqlite3.connect(rows)) as tables:
            tables.executescript(sql)
        with ZipFile(content := BytesIO(), "w") as new:
            new.writestr("formbook-backup.json", json.dumps(changed))
            new.write(rows, "rows.sqlite3")
    return content.getvalue()


@restores
def test_every_row_of_every_model_comes_back(things, admin, command):
    for model in apps.get_models(include_auto_created=True):
        if not model._base_manager.exists():
            sample_row(model)
    before, counter = database(), Counter.objects.get()
    assert command("site", "backup", "site.backup").code == 0
    Club.objects.create(name="Later")

    assert command("site", "restore", "site.backup", "--replace").code == 0
    left_out = [name for name in before if name.startswith(("axes.", "sessions.", "clubs.Upload"))]
    assert database() == before | {name: [] for name in left_out}
    now = Counter.objects.get()
    assert (now.value, now.edits) == (counter.value, counter.edits)
    assert now.ledger != counter.ledger


@restores
def test_a_restored_site_carries_on(things, api, member, command, folder):
    gone = Alias.objects.create(player_id=things["player"], name="A", key="a").pk
    Alias.objects.all().delete()
    table = ratings(api)
    command("site", "backup", "site.backup")
    play(api, "Di", "Ann")
    later = database()
    folder.secret_file.write_text("another-key")

    refused = command("site", "restore", "site.backup")
    assert (refused.code, database()) == (1, later)
    assert "pass --replace" in refused.err

    done = command("site", "restore", "site.backup", "--replace")
    assert ratings(api) == table
    assert folder.secret() == "the-folders-key"
    assert "restart" in done.err
    assert Alias.objects.create(player_id=things["player"], name="B", key="b").pk > gone
    play(api, "Ed", "Ann")
    report(member, id_of("Ann"), id_of("Cy"))
    assert results(api)[-2:] == [("Ed", "Ann"), ("Ann", "Cy")]

    (replaced,) = folder.backups.iterdir()
    assert str(replaced) in done.err
    command("site", "restore", replaced, "--replace")
    assert results(api)[-1] == ("Di", "Ann")


@restores
def test_a_backup_from_the_first_release_is_brought_up_to_date(command, client):
    assert command("site", "restore", FIRST_RELEASE).code == 0
    assert results(client) == [("Ann", "Bob"), ("Zoë", "Ann")]
    assert Club.objects.get().members_wait is False
    assert command("site", "check").code == 0


@restores
def test_a_bad_file_changes_nothing(things, command):
    command("site", "backup", "good")
    good, before = Path("good").read_bytes(), database()
    middle = len(good) // 2
    with unpacked(Path("good")) as (note, _):
        newer = [*note.migrations, ("ledger", "9999_new")]
    for content, cause in (
        (b"", "not a Formbook backup"),
        (b"date,winner,loser\n", "not a Formbook backup"),
        (good[:-30], "damaged or cut short"),
        (good[:middle] + b"sixteen bad ones" + good[middle + 16 :], "damaged or cut short"),
        (repacked("good", note={"migrations": newer}), "from a newer Formbook"),
        (repacked("good", note={"layout": 2, "made": None}), "from a newer Formbook"),
        # These two fail only after the site's tables have been dropped.
        (repacked("good", sql="DELETE FROM clubs_club"), "nothing was changed"),
        (repacked("good", sql="DROP TABLE clubs_alias"), "nothing was changed"),
    ):
        Path("bad").write_bytes(content)
        done = command("site", "restore", "bad", "--replace")
        assert (done.code, cause in done.err) == (1, True), (cause, done.err)
        assert database() == before


def test_no_damaged_byte_goes_unnoticed(tmp_path):
    def read(content):
        (tmp_path / "file").write_bytes(content)
        try:
            with unpacked(tmp_path / "file") as (note, rows):
                return note, rows.read_bytes()
        except InputError:
            return None

    good = FIRST_RELEASE.read_bytes()
    whole = read(good)
    assert whole
    # The ZIP's index is at its end.
    for at in [*range(0, len(good), 41), *range(len(good) - 150, len(good))]:
        assert read(good[:at] + bytes([good[at] ^ 0x41]) + good[at + 1 :]) in (None, whole)
        assert read(good[:at]) is None


def test_a_download_has_the_site_and_no_secret_from_elsewhere(things, admin, north, settings):
    Upload.objects.create(club=north, name="new.csv", content=b"not yet imported")
    reply = admin.get("/desk/site/backup")
    assert "no-store" in reply["Cache-Control"]
    with ZipFile(BytesIO(reply.content)) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert north.member_key.encode() in content
    for secret in ("not yet imported", Session.objects.get().pk, settings.SECRET_KEY):
        assert secret.encode() not in content
    assert "/desk/site/backup" in admin.get("/desk/site").text


def test_a_backup_is_private_and_replaces_only_a_backup(things, command):
    assert [command("site", "backup", "site.backup").code for _ in range(2)] == [0, 0]
    assert os.name != "posix" or Path("site.backup").stat().st_mode & 0o777 == 0o600
    Path("results.csv").write_text("Ann,Bob")
    for name, cause in (
        ("results.csv", "is not a backup"),
        ("own-data", "is a folder"),
        ("nowhere/site.backup", "can't be saved"),
    ):
        done = command("site", "backup", name)
        assert done.code == 1
        assert cause in done.err
    assert Path("results.csv").read_text() == "Ann,Bob"
    assert sorted(os.listdir()) == ["own-data", "results.csv", "site.backup"]


def test_a_full_disk_leaves_the_last_backup(things, command, monkeypatch):
    def half(note, rows, into):
        into.write(b"PK")
        raise OSError(28, "No space left on device")

    command("site", "backup", "site.backup")
    last = Path("site.backup").read_bytes()
    monkeypatch.setattr(backup, "pack", half)
    assert "No space left" in command("site", "backup", "site.backup").err
    assert Path("site.backup").read_bytes() == last
    assert sorted(os.listdir()) == ["own-data", "site.backup"]


@on_linux
def test_a_week_of_daily_backups_is_kept(north, clock, folder):
    automatic.back_up_before_upgrade(Schema.of_database())
    with capped(seconds=30):
        for _ in range(18):
            automatic.back_up_if_due()
            clock.advance(hours=12)
    assert sorted(file.stem for file in folder.backups.glob("*.backup")) == [
        f"before-upgrade-2025-06-15-{len(Schema.latest().migrations)}",
        *(f"daily-2025-06-{day}" for day in range(18, 25)),
    ]


def test_an_empty_site_has_no_daily_backup(db, folder):
    automatic.back_up_if_due()
    assert not folder.backups.exists()


@restores
def test_daily_backups_go_on_after_a_failure(north, folder, caplog, monkeypatch):
    monkeypatch.setattr(maintenance, "_SECONDS_BETWEEN_ROUNDS", 0)

    class TwoLooks(Event):
        def wait(self, seconds):
            if folder.backups.is_file():
                folder.backups.unlink()
            else:
                self.set()

    folder.backups.touch()
    maintenance.run_maintenance(TwoLooks())
    assert "The daily backup failed" in caplog.text
    assert len(list(folder.backups.glob("daily-*"))) == 1


@pytest.mark.parametrize("by", ["server", "command"])
def test_safety_backups_expire_after_30_days(by, north, clock, folder, command):
    def kept_after(days):
        clock.advance(days=days)
        automatic.back_up_if_due() if by == "server" else command("site", "backup", "own.backup")
        return set(folder.backups.glob("before-*"))

    made = {automatic.back_up_before_upgrade(Schema.latest()), automatic.back_up_before_restore()}
    (renamed := folder.backups / "before-restore-2020-01-01-keep.backup").touch()
    assert kept_after(30) == {*made, renamed}
    assert kept_after(1) == {renamed}


def test_an_empty_site_replaces_no_backup(db, command):
    Path("site.backup").write_bytes(FIRST_RELEASE.read_bytes())
    assert "is empty" in command("site", "backup", "site.backup").err
    assert Path("site.backup").read_bytes() == FIRST_RELEASE.read_bytes()


def test_a_backup_reports_what_it_holds_and_not_what_came_later(api, command, monkeypatch):
    def pack_during_a_report(*arguments, pack=backup.pack):
        play(api, "Cy", "Di")
        pack(*arguments)

    first, second, _ = (play(api, "Ann", "Bob") for _ in range(3))
    api.delete(f"/api/v1/matches/{first}")
    api.patch(f"/api/v1/matches/{second}", {"length": 9}, content_type="application/json")
    monkeypatch.setattr(backup, "pack", pack_during_a_report)
    assert "1 game, 1 club, 2 matches." in command("site", "backup", "site.backup").err
    assert len(results(api)) == 3


@restores
def test_a_restore_names_the_erased_players_whom_it_brings_back(api, command):
    def restore(file):
        done = command("site", "restore", file, "--replace")
        assert done.code == 0, done.err
        return re.findall(r"(\w+), at /desk/players/(\d+)/erase", done.err)

    play(api, "Ann", "Bob")
    command("site", "backup", "early")
    play(api, "Cy", "Bob")
    command("site", "backup", "late")
    ann, cy = id_of("Ann"), id_of("Cy")
    for player in (ann, cy):
        erase(Actor(True), player)
    command("site", "backup", "erased")

    assert restore("erased") == []
    assert restore("early") == [("Ann", str(ann))]
    # Di takes the id that Cy had, and was never erased.
    play(api, "Di", "Bob")
    assert id_of("Di") == cy
    command("site", "backup", "fork")
    assert restore("fork") == [("Ann", str(ann))]
    assert restore("late") == [("Ann", str(ann)), ("Cy", str(cy))]
    # Another site's first player is someone else.
    assert restore(FIRST_RELEASE) == []
