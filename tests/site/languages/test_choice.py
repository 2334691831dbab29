"""Which language a request is answered in."""

import re

import pytest
from django.test import Client
from django.utils import translation

from formbook.site.clubs.models import Club, Game
from tests.site.support import database


def language(client, path="/", accepts=""):
    reply = client.get(path, headers={"Accept-Language": accepts})
    [on_the_page] = re.findall(r'<html lang="(\w+)"', reply.text)
    assert reply["Content-Language"] == on_the_page
    return on_the_page


def speaks(club, code):
    Club.objects.filter(pk=club.pk).update(language=code)


@pytest.mark.parametrize(
    ("accepts", "expected"),
    [
        ("de", "de"),
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("en-GB,de;q=0.9", "en"),
        ("it,ja;q=0.5,es;q=0.7", "es"),
        ("ES-419", "es"),
        ("it", "tr"),
        ("de;q=0", "tr"),
        ("*", "tr"),
        ("", "tr"),
        ("../../de;;", "tr"),
    ],
)
def test_the_phones_language_comes_before_the_clubs(accepts, expected, north, visitor):
    speaks(north, "tr")
    assert language(visitor, accepts=accepts) == expected


def test_the_switch_comes_first_until_it_is_set_back(visitor):
    before = database()
    reply = visitor.post("/language", {"language": "ja", "next": "/results?page=1"})
    assert reply["Location"] == "/results?page=1"
    assert language(visitor, accepts="de") == "ja"
    visitor.post("/language", {"language": ""})
    assert language(visitor, accepts="de") == "de"
    assert database() == before


def test_a_get_does_not_switch(visitor):
    visitor.get("/language?language=ja")
    assert language(visitor) == "en"


def test_the_switch_leads_back_to_the_page_before_on_this_site_alone(visitor):
    page = visitor.get("/language", headers={"Referer": "http://testserver/results"})
    assert 'name="next" value="http://testserver/results"' in page.text
    for elsewhere in ("https://example.org/", "//example.org", "javascript:1", "/a\nb"):
        assert visitor.post("/language", {"next": elsewhere})["Location"] == "/"


def test_the_default_is_that_of_the_club_concerned(north, south, member_of):
    speaks(north, "de")
    speaks(south, "fr")
    assert language(Client(), "/clubs/south") == "fr"
    assert language(Client(), "/explained?club=south") == "fr"
    assert language(member_of(south), "/") == "fr"
    assert language(member_of(south), "/clubs/north") == "de"
    assert language(Client(), "/nowhere") == "de"
    Club.objects.create(name="East", language="fr")
    assert language(Client(), "/") == "fr"


def test_a_language_that_the_site_no_longer_has_gives_english(north, visitor):
    speaks(north, "it")
    visitor.cookies["language"] = "it"
    assert language(visitor) == "en"


def test_the_desk_the_api_and_what_follows_a_request_are_english(north, officer):
    speaks(north, "de")
    assert language(officer, "/desk", "de") == "en"
    reply = officer.get("/api/v1/players/99", headers={"Accept-Language": "de"})
    assert reply.json() == {"detail": "There is no player 99."}
    assert language(officer, "/", "de") == "de"
    assert translation.get_language() == "en"


def test_a_cache_is_told_what_a_page_depends_on(visitor):
    assert {"Accept-Language", "Cookie"} <= set(visitor.get("/")["Vary"].split(", "))


def test_an_officer_sets_the_clubs_language(north, officer):
    settings = {"name": "North", "time_zone": "UTC", "usual_length": 5}
    officer.post("/desk/clubs/north", settings | {"language": "es"})
    assert language(Client()) == "es"
    assert officer.post("/desk/clubs/north", settings | {"language": "xx"}).status_code == 422


@pytest.mark.parametrize(("name", "shown"), [("Chess", "Schach"), ("Results", "Results")])
def test_only_a_usual_games_name_is_translated(name, shown, game, north, officer):
    Game.objects.filter(pk=game.pk).update(name=name)
    german = {"Accept-Language": "de"}
    assert f"Wertung: {shown}</h1>" in officer.get("/", headers=german).text
    assert officer.get("/api/v1/games", headers=german).json()[0]["name"] == name
