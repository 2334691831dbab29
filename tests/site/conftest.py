"""Two clubs and one game, with a client for each role."""

from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

import formbook as fb
from formbook.cli import run
from formbook.site import boot
from formbook.site.chat import services
from formbook.site.clubs.keys import issue_token
from formbook.site.clubs.models import Club, Game
from tests.cli.conftest import Done
from tests.site.backups.support import FILE, succeed
from tests.site.processes import Installation
from tests.site.routes import PASSWORD, furnish
from tests.site.support import allow_every_shape


@pytest.fixture(autouse=True)
def _quick_site(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    # Otherwise each new client would index every static file.
    settings.WHITENOISE_AUTOREFRESH = True


@pytest.fixture(autouse=True)
def _no_real_chat(monkeypatch):
    """A post to this scheme fails before any connection is made."""
    monkeypatch.setattr(services, "ORIGINS", dict.fromkeys(services.ORIGINS, "none://nowhere"))


@pytest.fixture
def game(db):
    backgammon = Game(name="Backgammon", has_lengths=True).use(fb.Fibs())
    backgammon.save()
    return backgammon


@pytest.fixture
def north(game):
    return Club.objects.create(name="North")


@pytest.fixture
def south(game):
    return Club.objects.create(name="South", usual_length=7)


def _browser(club):
    """It has seen the report form, so it has a device id."""
    client = Client()
    client.get(f"/clubs/{club.slug}/report")
    return client


def _signed_in(club, name, **rights):
    client = _browser(club)
    user = User.objects.create_user(name, password=PASSWORD, **rights)
    if not user.is_superuser:
        club.officers.add(user)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def visitor(north):
    return _browser(north)


@pytest.fixture
def member_of():
    def member(club):
        client = Client()
        client.get(f"/join/{club.member_key}", follow=True)
        return client

    return member


@pytest.fixture
def member(north, member_of):
    return member_of(north)


@pytest.fixture
def officer(north):
    return _signed_in(north, "north-officer")


@pytest.fixture
def outsider(south):
    """An officer of the other club."""
    return _signed_in(south, "south-officer")


@pytest.fixture
def admin(north):
    return _signed_in(north, "admin", is_superuser=True)


@pytest.fixture
def api(north):
    return Client(headers={"Authorization": f"Bearer {issue_token()}"})


@pytest.fixture
def things(north, south, api, member, visitor):
    """A site in use, and what its addresses name."""
    allow_every_shape()
    return furnish(north, api, member, visitor)


class Clock:
    """It stands still until it is moved."""

    now = datetime(2025, 6, 15, 12, tzinfo=UTC)

    def advance(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()

    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock.now.astimezone(tz)

    # Models hold `timezone.now` itself as a default, so it is what that calls that is replaced.
    monkeypatch.setattr(timezone, "datetime", Stopped)
    return clock


@pytest.fixture
def import_text(db, tmp_path, capsys, monkeypatch):
    """Runs `formbook site import` in this process, on the test's own database."""
    monkeypatch.setattr(boot, "site", lambda *_, **__: nullcontext())
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def import_text(text, *options, club="North"):
        file = tmp_path / "results.csv"
        file.write_text(text, encoding="utf-8")
        code = run(["site", "import", str(file), "--club", club, *options])
        out, err = capsys.readouterr()
        return Done(code, out, " ".join(err.split()))

    return import_text


@pytest.fixture
def installation(transactional_db, django_db_reset_sequences, tmp_path):
    """For real processes. On PostgreSQL they share the test's database, which is then emptied."""
    with Installation(tmp_path / "data") as installation:
        yield installation


@pytest.fixture
def site(installation, tmp_path):
    (tmp_path / "results.csv").write_text(FILE, encoding="utf-8")
    succeed(installation, "import", tmp_path / "results.csv", "--club", "North")
    return installation


@pytest.fixture
def on_sqlite(installation, tmp_path):
    """Another data folder. When the tests run on PostgreSQL, it is the other database too."""
    with Installation(tmp_path / "other") as other:
        other.environment.pop("DATABASE_URL", None)
        yield other
