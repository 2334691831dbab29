"""Two clubs and one game, with a client for each role."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

import formbook as fb
from formbook.site.clubs.keys import issue_token
from formbook.site.clubs.models import Club, Game


@pytest.fixture(autouse=True)
def _quick_site(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    # Otherwise each new client would index every static file.
    settings.WHITENOISE_AUTOREFRESH = True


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
    user = User.objects.create_user(name, **rights)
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
