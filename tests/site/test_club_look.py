"""A club's crest, accent colour and lines about itself, and the home screen's icon."""

import re
from io import BytesIO
from itertools import product

import numpy as np
import pytest
from django.contrib.staticfiles import finders
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from formbook.site.actions import erasure
from formbook.site.clubs.models import Club, Crest, Site
from formbook.site.clubs.roles import Actor
from formbook.site.ledger.models import Change
from formbook.site.web.accent import palette
from tests.site.support import Page, id_of, play

LOOK = "/desk/clubs/north/look"


def picture(size=(40, 20), kind="PNG", mode="RGB", colour="red", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def save(client, crest=None, **fields):
    return client.post(
        LOOK, fields | ({"file": SimpleUploadedFile("a.png", crest)} if crest else {})
    )


def linked(client, rel, path="/"):
    return [each["href"] for tag, each in Page(client.get(path)).elements if each.get("rel") == rel]


def opened(client, address):
    reply = client.get(address)
    assert (reply["Content-Type"], reply["X-Content-Type-Options"]) == ("image/png", "nosniff")
    return Image.open(BytesIO(reply.content))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF"])
def test_a_crest_is_encoded_afresh(kind, officer, visitor):
    assert save(officer, picture((1024, 512), kind) + b"<script>").status_code == 302
    assert b"<script>" not in bytes(Crest.objects.get().png)
    crest = opened(visitor, *linked(visitor, "icon"))
    assert crest.size == (192, 96)
    assert crest.getpixel((9, 9)) == pytest.approx((255, 0, 0, 255), abs=3)


def test_a_photo_is_set_upright_and_loses_its_metadata(officer):
    exif = Image.Exif()
    # These are the tags for the orientation and the artist.
    exif.update({0x0112: 6, 0x013B: "Somebody"})
    save(officer, picture(kind="JPEG", exif=exif))
    stored = bytes(Crest.objects.get().png)
    assert Image.open(BytesIO(stored)).size == (20, 40)
    assert b"Somebody" not in stored


def test_sixteen_bit_grey_stays_grey(officer, visitor):
    save(officer, picture(mode="I;16", colour=100 * 257))
    assert opened(visitor, *linked(visitor, "icon")).getpixel((0, 0)) == (100, 100, 100, 255)


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a PNG"),
        (lambda: picture(kind="TIFF"), "not a PNG"),
        (lambda: picture((300, 300))[:200], "damaged"),
        (lambda: picture((4097, 1)), "4,096 pixels"),
        (lambda: picture() + bytes(5 << 20), "at most 5 MB"),
    ],
)
def test_a_bad_crest_saves_nothing(content, error, officer):
    reply = save(officer, content(), about="Fridays")
    assert reply.status_code == 422
    assert error in re.search(r'class="error".*', reply.text)[0]
    assert (Crest.objects.count(), Club.objects.get().about) == (0, "")


def test_a_crest_that_is_taken_down_is_not_served_until_that_is_undone(officer, visitor):
    save(officer, picture(), accent="#aa0000", about="Fridays")
    (address,) = linked(visitor, "icon")
    save(officer, remove_crest="on", usual_accent="on", accent="#aa0000")
    assert visitor.get(address).status_code == 404
    assert Club.objects.values_list("crest", "accent", "about").get() == (None, "", "")
    change = Change.objects.latest("pk").pk
    assert "The crest changed." in officer.get(f"/desk/log/{change}").text
    officer.post(f"/desk/log/{change}/undo")
    assert opened(visitor, address).size == (40, 20)
    assert Club.objects.values_list("accent", "about").get() == ("#aa0000", "Fridays")


def test_the_lines_stay_text_and_an_erasure_reaches_them(officer, api, visitor):
    play(api, "Annabel", "Bob")
    save(officer, about="<b>Fridays</b>\r\nAsk Annabel: https://example.org")
    page = visitor.get("/").text
    assert '&lt;b&gt;Fridays&lt;/b&gt;<br>Ask Annabel: <a href="https://example.org"' in page
    erasure.erase(Actor(is_admin=True), id_of("Annabel"))
    assert "Annabel" not in visitor.get("/").text
    assert "Annabel" not in str([each.after for each in Change.objects.get(job="club").edits.all()])


def test_the_accent_marks_that_clubs_pages_alone(officer, south, visitor):
    assert save(officer, accent="red; }").status_code == 422
    save(officer, accent="#AA0000")
    assert (
        "--accent: #aa0000" in visitor.get(linked(visitor, "stylesheet", "/clubs/north")[-1]).text
    )
    for path in ("/", "/clubs/south"):
        assert "accents/" not in visitor.get(path).text


def contrast(*colours):
    """As WCAG 2 defines it."""
    rgb = np.array([list(bytes.fromhex(each[1:])) for each in colours]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    light = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return light.max() / light.min()


def test_any_accent_leaves_text_readable():
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.005)
    with open(finders.find("formbook/page.css")) as file:
        blocks = re.findall(r":root \{(.*?)\}", file.read(), re.DOTALL)
    schemes = [dict(re.findall(r"--([\w-]+): (#\w{6})", block)) for block in blocks]
    for channels in product((0, 51, 128, 204, 255), repeat=3):
        shades = palette("#" + bytes(channels).hex())
        for usual, own, on_accent in zip(schemes, shades, ("#ffffff", "#111111"), strict=True):
            pairs = [(own.accent, each) for each in (usual["paper"], usual["caution"], on_accent)]
            pairs += [(own.wash, each) for each in (own.accent, usual["ink"], usual["quiet"])]
            assert min(contrast(*pair) for pair in pairs) >= 4.5, channels


@pytest.mark.parametrize("has_crest", [False, True])
def test_the_manifest_names_the_club_and_its_icons_are_as_it_says(
    has_crest, officer, south, visitor
):
    save(officer, has_crest and picture(colour="blue"), accent="#aa0000")
    manifest = visitor.get(*linked(visitor, "manifest", "/clubs/north")).json()
    assert (manifest["name"], manifest["start_url"]) == ("North", "/clubs/north")
    for icon, side in zip(manifest["icons"], (192, 512), strict=True):
        image = opened(visitor, icon["src"])
        assert (image.size, icon["sizes"]) == ((side, side), f"{side}x{side}")
        assert image.getpixel((0, 0)) == ((255, 255, 255) if has_crest else (170, 0, 0))


def test_a_private_site_keeps_its_look_from_strangers(officer, visitor, member):
    save(officer, picture(), accent="#aa0000", about="Fridays")
    Site.objects.create(pk=1, private=True)
    for rel in ("icon", "apple-touch-icon", "manifest", "stylesheet"):
        address = linked(member, rel)[-1]
        assert visitor.get(address).url.startswith("/sign-in")
        assert "private" in member.get(address)["Cache-Control"]
        assert address not in visitor.get("/sign-in").text
