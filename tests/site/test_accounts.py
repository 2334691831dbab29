"""Invitations, tokens and signing in."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from formbook.site.clubs import keys
from tests.site.routes import PASSWORD
from tests.site.support import Page, database, get


def accept(path, username="pat", client=None, **fields):
    form = {"username": username, "password1": PASSWORD, "password2": PASSWORD} | fields
    return (client or Client()).post(path, form)


@pytest.fixture
def invitation(officer):
    return re.search(r"/invitation/[\w-]+", officer.post("/desk/clubs/north/invite").text)[0]


def test_an_invitation_makes_one_officer_of_one_club(invitation, south, client):
    accept(invitation, client=client)
    pages = ("/desk/clubs/north", "/desk/clubs/south", "/desk/site")
    assert [client.get(page).status_code for page in pages] == [200, 403, 403]
    assert accept(invitation, "sam").status_code == 404
    assert not User.objects.filter(username="sam").exists()


def test_an_invitation_lasts_a_week(clock, invitation, client):
    clock.advance(days=7, seconds=-1)
    assert client.get(invitation).status_code == 200
    clock.advance(seconds=1)
    late = accept(invitation)
    assert (late.status_code, "7 days" in late.text) == (404, True)


@pytest.mark.parametrize(
    "fault",
    [
        {"password2": "other"},
        {"password1": "short", "password2": "short"},
        {"username": "North-Officer"},
    ],
    ids=["mismatch", "weak", "taken"],
)
def test_a_bad_form_does_not_spend_the_invitation(fault, invitation):
    reply = accept(invitation, **fault)
    assert reply.status_code == 422
    assert Page(reply).value("username") == fault.get("username", "pat")
    assert accept(invitation).status_code == 302


def test_an_officer_can_take_on_a_second_club(invitation, outsider):
    outsider.post(invitation)
    for club in ("north", "south"):
        assert outsider.get(f"/desk/clubs/{club}").status_code == 200


def test_the_first_invitation_sets_the_site_up(db, client):
    replaced, link = (f"/invitation/{keys.invite(None)}" for _ in range(2))
    assert client.get(replaced).status_code == 404
    club = {"club-name": "Café Noir", "club-time_zone": "Europe/Paris", "club-usual_length": 7}
    accept(link, client=client, **club, **{"game-kind": "backgammon"})
    assert client.get("/desk/site").status_code == 200
    assert get(client, "clubs") == [
        {"slug": "cafe-noir", "name": "Café Noir", "time_zone": "Europe/Paris", "usual_length": 7}
    ]
    assert [game["system"] for game in get(client, "games")] == ["fibs"]


def test_the_database_holds_no_token_or_invitation_that_could_be_used(north):
    secrets = keys.issue_token(), keys.invite(north)
    assert [secret for secret in secrets if secret in str(database())] == []


def test_signing_in_never_leads_to_another_site(officer, client):
    form = {"username": "North-officer", "password": PASSWORD, "next": "//elsewhere.invalid/"}
    assert client.post("/sign-in", form).url == "/desk"
