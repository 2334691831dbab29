"""Picture cards, and the pages that point to them."""

import re
import struct
import subprocess
import sys

import pytest
from django.utils.html import escape
from hypothesis import given, settings
from hypothesis import strategies as st

from formbook.site.actions.erasure import erase
from formbook.site.clubs.models import Club, Site
from formbook.site.clubs.roles import Actor
from formbook.site.server.request_pools import Pool, pool_for
from formbook.site.sharing import drawing
from tests.site.sharing.routes import CALLS
from tests.site.support import Page, id_of, play

NIGHT = "/clubs/north/nights/2025-01-31"
SHEET = "div { font-family: FiraGO; font-size: 40px; background: white }"


def drawn(text):
    return drawing.draw(f"<div>{escape(text)}</div>", SHEET)


def measured(text):
    """The width of a line."""
    import pytakumi

    tree = pytakumi.from_html(f'<div style="display:flex"><div>{text}</div></div>')
    found = drawing._renderer().measure(tree, width=1200, height=100, stylesheets=[SHEET])
    return found["children"][0]["width"]


@pytest.mark.parametrize(
    "name",
    [
        *("Şễǆ", "ЯҚў", "Παῦ", "ნიო", "山张張", "たタ𠮷", "김민준", "محپ", "דוב"),
        *("पकष", "অরব", "மரக", "అరజ", "สมช", "សខក", "Արմ", "ሰላም"),
    ],
)
def test_each_letter_has_a_shape_of_its_own(name):
    # The letters that a font lacks are all drawn as the same box.
    assert len({drawn(letter) for letter in name} - {drawn("")}) == len(name)


def test_letters_join_in_a_line_of_another_script():
    # Arabic's joined forms, and Devanagari's conjunct, are narrower than the letters apart.
    for word in ("سسسس", "क्ष"):
        assert measured(f"Ann 山 {word}") < measured(f"Ann 山 {chr(0x200C).join(word)}") - 5


def test_hebrew_runs_from_right_to_left():
    # U+202D lays letters out from left to right, whatever they are.
    assert drawn("A אבג") == drawn("A \u202dגבא\u202c") != drawn("A \u202dאבג\u202c")


def test_a_script_without_a_font_is_spelt_in_latin_letters():
    assert drawn("Արամ🎲") == drawn("Aram")


@settings(max_examples=20)
@given(st.text(max_size=120))
def test_any_text_can_be_drawn(text):
    assert drawn(text).startswith(b"\x89PNG")


@pytest.mark.parametrize("page", ["/", "/clubs/north", NIGHT, "/players/{player}"])
def test_a_page_names_its_card(page, things, visitor, settings):
    settings.PUBLIC_URL = "https://club.example"
    elements = [each for _, each in Page(visitor.get(page.format(**things))).elements]
    (address,) = (each["content"] for each in elements if each.get("property") == "og:image")
    path = address.removeprefix(settings.PUBLIC_URL)
    assert path in [each.get("href") for each in elements]
    card = visitor.get(path)
    assert (card["Content-Type"], struct.unpack(">II", card.content[16:24])) == (
        "image/png",
        (1200, 630),
    )
    assert visitor.get(path, headers={"If-None-Match": card["ETag"]}).status_code == 304
    assert pool_for("GET", *path.split("?")) == Pool.BULK_READS


def test_what_the_cards_say(api, words_on):
    play(api, "Ann", "Bob", length=1, date="2025-01-31")
    # Newcomers at 1 point move by 4 × 5 × ½.
    assert words_on("/card.png").endswith("2 players, rated by FIBS. 1 Ann 1510 2 Bob 1490")
    assert "31 January 2025 1 match." in words_on(f"{NIGHT}/card.png")
    assert "Ann +10.0" in words_on(f"{NIGHT}/card.png")
    assert "Bob No. 2 of 2. 1490 Rating, provisional 0–1" in words_on(
        f"/players/{id_of('Bob')}/card.png"
    )


def test_a_card_follows_the_phones_language_or_else_the_clubs(api, words_on):
    play(api, "Ann", "Bob", date="2025-01-31")
    Club.objects.update(language="de")
    assert "31. Januar 2025" in words_on(f"{NIGHT}/card.png")
    assert "31 janvier 2025" in words_on(f"{NIGHT}/card.png", headers={"Accept-Language": "fr"})


def test_a_card_follows_a_result_a_correction_and_an_erasure(api, visitor, words_on):
    def address():
        return re.search(r"/card.png\?v=\d+", visitor.get("/").text)[0]

    play(api, "Annabel", "Bob", date="2025-01-31")
    addresses, match = {address()}, play(api, "Cy", "Bob")
    addresses.add(address())
    api.patch(f"/api/v1/matches/{match}", {"length": 9, "reason": "Typo"}, "application/json")
    addresses.add(address())
    erase(Actor(is_admin=True), player := id_of("Annabel"))
    assert len(addresses | {address()}) == 4
    for page in ("", NIGHT, f"/players/{player}"):
        assert "Annabel" not in words_on(f"{page}/card.png")


def test_a_nights_card_tells_its_upset_once(api, words_on):
    for _ in range(6):
        play(api, "Ann", "Bob", date="2025-01-30", length=9)
    play(api, "Bob", "Ann", date="2025-01-31")
    words = words_on(f"{NIGHT}/card.png")
    assert "The upset of the night" in words
    assert words.count("Bob beat Ann") == 1


def test_an_empty_table_and_an_unrated_player_have_cards(api, visitor):
    assert visitor.get("/card.png").status_code == 200
    play(api, "Ann", "Bob", rated=False, date="2025-01-31")
    for page in (NIGHT, f"/players/{id_of('Ann')}"):
        assert visitor.get(f"{page}/card.png").status_code == 200
    assert visitor.get("/clubs/north/nights/2025-02-01/card.png").status_code == 404


def test_a_private_site_gives_even_its_admin_nothing_to_pass_on(things, admin):
    Site.objects.create(pk=1, private=True)
    for call in CALLS:
        reply = call.make(admin, things)
        assert (reply.status_code, reply["X-Frame-Options"]) == (404, "DENY"), call
    for page in ("/", "/results", NIGHT, "/players/{player}"):
        text = admin.get(page.format(**things)).text
        assert [word for word in ("og:", "card.png", ".atom", "iframe") if word in text] == []


def test_a_site_starts_without_loading_the_renderer():
    code = (
        "import django, sys; django.setup(); import formbook.site.urls;"
        "assert not {'pytakumi', 'pymupdf_fonts', 'icalendar', 'requests'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
