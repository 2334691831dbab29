"""All that a member or visitor sees is marked for translation, and nothing else is translated.

If a word really is the same in every language, give its element `translate="no"`.
"""

import re

import pytest
from django.test import Client
from django.utils import translation
from selectolax.lexbor import LexborHTMLParser

from formbook.site.actions.erasure import erase
from formbook.site.clubs.models import Club, Game, Site
from formbook.site.clubs.roles import Actor
from formbook.systems import all_systems
from tests.site.languages import crawling, letters
from tests.site.languages.made_up import (
    is_for_reading,
    outside_tags,
    texts_of,
    unmarked,
    users_words,
)
from tests.site.mail.conftest import SITE
from tests.site.support import id_of, play

# What the requests themselves hold, and a page may say back.
_ASKED_FOR = {"an", "nort", "chess", "nobody", "anne", "zygmunt", "get", "head", "post"}
_RANDOM = ("csrfmiddlewaretoken", "key")
# A live page knows by such a hash when its words have changed.
_HASH = re.compile(r"\b[0-9a-f]{8}\b")


def speaking(client, language):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    return client


def faults_of(reply):
    """Unmarked text on a page, and in any branch of the templates that made it."""
    found = unmarked(texts_of(reply.text), users_words() | _ASKED_FOR)
    for template in reply.templates:
        if (
            "formbook" in template.origin.name
            and "site-packages/django" not in template.origin.name
        ):
            texts = texts_of(outside_tags(template.source))
            found |= {f"{template.name}: {text}" for text in unmarked(texts)}
    return found


def test_the_made_up_language_shows_up_what_is_not_marked():
    page = '<p title="Hello">ыыы Ann</p><p>ыы <b>Forgot</b></p><code>formbook rate</code>'
    assert unmarked(texts_of(page), {"ann"}) == {"Hello", "Forgot"}
    template = "{% if x %}Never{% else %}{% blocktranslate %}Seen{% endblocktranslate %}{% endif %}"
    assert unmarked([outside_tags(template)]) == {"Never"}


@pytest.mark.parametrize("role", ["visitor", "member"])
def test_every_page_is_marked(role, things, configure, made_up_language, request):
    configure()
    client, faults, count = speaking(request.getfixturevalue(role), made_up_language), {}, 0
    # This takes the notices that were left, in English, while the site was furnished.
    client.get("/")
    for asked, reply in crawling.pages(client, things):
        if crawling.is_page(reply):
            count += 1
            faults |= dict.fromkeys(faults_of(reply) - set(faults), asked)
    assert count > 50
    assert faults == {}


@pytest.mark.parametrize("system", all_systems())
def test_each_systems_words_are_marked(system, north, api, made_up_language):
    Game.objects.get().use(all_systems()[system]()).save()
    match = play(api, "Ann", "Bob", score=[7, 3])
    client = speaking(Client(), made_up_language)
    for address in (f"/matches/{match}", f"/explained?match={match}", "/lab/replay"):
        assert faults_of(client.get(address)) == set(), address


def test_an_empty_site_a_private_one_and_a_former_player_are_marked(
    north, api, member, made_up_language
):
    speaking(member, made_up_language)
    for address in ("/", "/results", "/clubs/north/seasons", "/clubs/north/report", "/lab/replay"):
        assert faults_of(member.get(address)) == set(), address
    match = play(api, "Ann", "Bob")
    erase(Actor(is_admin=True), id_of("Bob"))
    for address in (f"/matches/{match}", "/results", "/lab/replay"):
        assert "Former" not in member.get(address).text, address
    Site.objects.create(pk=1, private=True)
    assert faults_of(speaking(Client(), made_up_language).get("/", follow=True)) == set()


def test_the_qr_sheet_is_in_the_clubs_language(officer, made_up_language):
    Club.objects.update(language=made_up_language)
    sheet = LexborHTMLParser(officer.get("/desk/clubs/north/sheet").text).css_first(".sheet")
    assert unmarked(texts_of(sheet.html), {"north"}) == {"Print"}


@pytest.mark.usefixtures("clock", "club")
def test_every_email_and_the_pages_of_its_links_are_marked(postbox, made_up_language):
    Club.objects.update(language=made_up_language)
    faults, subjects = set(), set()
    for _, mail in letters.to_members(postbox):
        subjects.add(mail["Subject"])
        # What stands after ">" is the sender's own line.
        own = re.findall(r"(?m)^[^>\n].*", mail.get_content().replace('"on 3/4"', ""))
        names = {"ann", "lee", "bob", "ray", "cy", "young", "di", "fox", "zygmunt", "north"}
        faults |= unmarked([mail["Subject"], *own], names)
        for link in re.findall(rf"{SITE}(\S+)", mail.get_content()):
            faults |= faults_of(Client().get(link, follow=True))
    assert len(subjects) >= 6
    assert faults == set()
    assert translation.get_language() == "en"


def for_machines(reply):
    """What a browser or a program reads, as opposed to a person."""
    if not crawling.is_page(reply):
        is_data = reply.get("Content-Type", "").startswith(("text/csv", "application/json"))
        return reply.status_code, reply.get("Location"), is_data and _HASH.sub("", reply.text)
    nodes = LexborHTMLParser(reply.text).css("head *, main *")
    return sorted(
        (node.tag, name, value or "")
        for node in nodes
        if node.attributes.get("name") not in _RANDOM
        for name, value in node.attributes.items()
        if not (is_for_reading(node, name) or _HASH.fullmatch(value or ""))
        and re.search(r"\d", value or "")
    )


@pytest.mark.usefixtures("clock")
def test_a_decimal_comma_reaches_no_attribute_address_or_file(things, member):
    # This takes the notices that were left while the site was furnished.
    member.get("/")
    english, german = (
        {
            asked: for_machines(reply)
            for asked, reply in crawling.pages(speaking(member, language), things)
            if not asked.startswith("POST")
        }
        for language in ("en", "de")
    )
    for asked in english.keys() & german.keys():
        assert german[asked] == english[asked], asked
    assert "1477,6" in member.get(f"/matches/{things['first']}").text
