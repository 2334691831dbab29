"""The static site, as files."""

import os
import re
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote, urljoin, urlsplit

import pytest

import formbook as fb
from formbook.site.clubs.models import Club, Game, Player, Season, Site
from formbook.site.events.models import Event
from formbook.site.mail_settings import mail_settings
from formbook.site.publishing import publish, selection
from tests.site.backups.support import files_in
from tests.site.events.night import Night
from tests.site.officers.steps import merge
from tests.site.support import Page, database, id_of, play

OUT = Path("public")


def page_at(name):
    return Page(SimpleNamespace(text=(OUT / name).read_text(encoding="utf-8")))


def published(command, *options):
    """Its files, once it is seen that every link leads to one, and that a link leads to each."""
    done = command("site", "publish", OUT, *options)
    assert done.code == 0, done.err
    names = (OUT / ".formbook-publish").read_text(encoding="utf-8").splitlines()
    pages = {name: page_at(name) for name in names if name.endswith(".html")}
    linked = set()
    for name, page in pages.items():
        for tag, attributes in page.elements:
            assert tag != "a" or "href" in attributes or "--latest" in options, name
            assert tag not in ("form", "input", "button", "script", "textarea"), name
            for link in filter(None, map(attributes.get, ("href", "src"))):
                url = urlsplit(urljoin(f"file:///sub/{name}", link))
                assert url[:2] == ("file", ""), (name, link)
                linked.add(target := unquote(url.path).removeprefix("/sub/"))
                if url.fragment:
                    assert url.fragment in [each.get("id") for _, each in pages[target].elements]
    assert linked == set(names)
    return files_in(OUT)


def test_the_pages_are_the_sites_own_and_hold_nothing_private(
    things, api, north, visitor, command, settings
):
    Club.objects.create(name="Клуб")
    play(api, "<b>Zoë</b>", "Ann", club="клуб", date="2025-02-01")
    field = {"club": "south", "sides": [["Ann", "Bob"], ["Cy"]], "places": [1, 2]}
    team = api.post("/api/v1/matches", field, "application/json").json()["id"]
    api.delete(f"/api/v1/matches/{play(api, 'Withdrawn', 'Ann')}?reason=Cheating")
    Game(name="Chess").use(fb.Glicko2()).save()
    play(api, "Di", "Ann", game="chess")
    Player.objects.filter(name="Ann").update(email="ann@example.org", email_club=north)
    mail = {"ADDRESS": "results@example.org", "SMTP": "smtp://127.0.0.1"}
    settings.MAIL = mail_settings({f"FORMBOOK_MAIL_{name}": mail[name] for name in mail})
    assert "@example.org" in visitor.get("/explained").text
    before, ann = database(), id_of("Ann")

    files = published(command)
    assert database() == before
    assert files.keys() >= {
        *("index.html", "game-chess.html", "sort-name.html", "table.csv", "explained/index.html"),
        *("clubs/клуб/results/index.html", "clubs/north/nights/2025-01-31/index.html"),
        *(f"matches/{team}/index.html", f"head-to-head/a-{ann}.b-{id_of('Bob')}.html"),
    }
    for address in ("/", f"/players/{ann}", f"/matches/{team}"):
        tables = re.findall(r"<tbody>.*?</tbody>", visitor.get(address).text, re.S)
        assert tables
        for table in tables:
            text = Page(SimpleNamespace(text=table)).text
            assert text in page_at(f".{address}/index.html").text
    everywhere, here = (
        page_at(f"players/{ann}/club-north{switch}.html").text
        for switch in ("", ".elsewhere-false")
    )
    assert "Lost to <b>Zoë</b>" in everywhere
    assert "Lost to <b>Zoë</b>" not in here
    assert "2 matches played elsewhere" in here

    everything = b"".join(files.values()).decode(errors="replace")
    private = ("Stranger", "Withdrawn", "Cheating", "@example", north.member_key, things["secret"])
    for text in (*private, "csrf", "localhost", "Report", "in the lab", "calculator", "Officers"):
        assert text not in everything


def test_a_pairs_page_leads_to_todays_stakes(api, command):
    Game.objects.get().use(fb.Elo(k=32)).save()
    play(api, "Ann", "Bob")
    published(command)
    ann, bob = id_of("Ann"), id_of("Bob")
    pair = page_at(f"head-to-head/a-{ann}.b-{bob}.html")
    assert "Ann has won 1 and lost 0." in pair.text
    stakes = f"players/{ann}/opponents-all.html"
    assert f"../{stakes}#against-{bob}" in [each.get("href") for _, each in pair.elements]
    # At 1516 against 1484 the chance is 0.546, so a win brings 32 × 0.454.
    assert "".join(["Bob", "1484", "55%", "+14.5", "−17.5"]) in page_at(stakes).text
    theirs = page_at(f"players/{bob}/opponents-all.html")
    assert "".join(["Ann", "1516", "45%", "+17.5", "−14.5"]) in theirs.text


def test_with_its_address_a_published_site_has_cards_and_feeds(things, api, command, monkeypatch):
    monkeypatch.setattr(selection, "MATCHES_WITH_CARDS", 1)
    cup = Night("knockout", ["Ann", "Bob"])
    Game(name="Chess").use(fb.Elo()).save()
    play(api, "Di", "Ann", game="chess")
    assert [name for name in published(command) if name.endswith(("card.png", ".atom"))] == []
    assert b"og:image" not in (OUT / "index.html").read_bytes()

    url = "https://example.org/ratings/"
    files = published(command, "--url", url)
    named = set(
        re.findall(
            rf'{url}([^"<]+)',
            str([files[name] for name in files if name.endswith((".html", ".atom"))]),
        )
    )
    assert named <= set(files)
    assert named >= {"card.png", "card.game-chess.png", f"players/{things['bob']}/card.png"}
    assert f"{url}events/{cup.id}/index.html" in files["events.ics"].decode()
    assert f"events/{cup.id}/card.png" in named
    # Cy is not in the latest match.
    assert f"players/{things['cy']}/card.png" not in files
    assert f"{url}matches/{things['first']}/index.html" in files["results.atom"].decode()
    assert b"localhost" not in b"".join(files.values())
    assert "--url must be" in command("site", "publish", OUT, "--url", "example.org").err


def test_seasons_idle_players_and_merges_are_followed(things, api, admin, north, command):
    Season.objects.update(first_day="2025-01-01", last_day="2025-01-31")
    admin.post(f"/desk/clubs/north/seasons/{things['season']}/freeze")
    Club.objects.update(idle_days=30)
    play(api, "Di", "Bob")
    merge(admin, "Di", "Cy")
    play(api, "Ed", "Ann", date="2025-01-01")
    files = published(command)
    assert Season.objects.get().final
    assert "Di" in page_at(f"clubs/north/seasons/{things['season']}/index.html").text
    assert b">Ed<" not in files["clubs/north/index.html"]
    assert b">Ed<" in files["clubs/north/everyone-true.html"]
    assert b"<h1>Di</h1>" in files[f"players/{things['cy']}/club-north.html"]


def test_publishing_again_changes_only_its_own_files(things, api, admin, command):
    match = play(api, "Zelda", "Ann")
    zelda = id_of("Zelda")
    own = {"CNAME": b"example.org", ".git/HEAD": b"main", f"players/{zelda}/photo.jpg": b"Hi"}
    for name, content in own.items():
        (OUT / name).parent.mkdir(parents=True, exist_ok=True)
        (OUT / name).write_bytes(content)
    assert b"Zelda" in published(command)[f"matches/{match}/index.html"]
    unchanged = (OUT / "explained/index.html").stat().st_ino
    with (OUT / ".formbook-publish").open("a") as listing:
        listing.write("../outside\n")
    Path("outside").touch()

    play(api, "Ann", "Zelda")
    api.delete(f"/api/v1/matches/{match}")
    admin.post(f"/desk/players/{zelda}/erase", {"name": "Zelda"})
    files = published(command)
    assert [name for name, content in files.items() if b"Zelda" in content] == []
    assert not (OUT / f"matches/{match}").exists()
    assert own.items() <= files.items()
    assert Path("outside").exists()
    assert (OUT / "explained/index.html").stat().st_ino == unchanged


@pytest.mark.parametrize(("owner", "step"), [(publish, "rewrite"), (os, "rename")])
def test_an_interruption_leaves_the_last_site(owner, step, things, api, command, monkeypatch):
    before = published(command), sorted(OUT.rglob("*"))
    play(api, "Di", "Ann")
    real, calls = getattr(owner, step), iter(range(10**6))

    def interrupted(*arguments):
        if next(calls) == 20:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(owner, step, interrupted)
    with pytest.raises(SystemExit, match="130"):
        command("site", "publish", OUT)
    assert (files_in(OUT), sorted(OUT.rglob("*"))) == before


def test_refusals_write_nothing(things, command):
    OUT.mkdir()
    (OUT / "index.html").write_text("The club's own page")
    assert "is in the way" in command("site", "publish", OUT).err
    assert os.listdir(OUT) == ["index.html"]
    assert "holds the site's data folder" in command("site", "publish", ".").err
    Site.objects.create(pk=1, private=True)
    assert "--even-if-private" in command("site", "publish", "new").err
    assert sorted(os.listdir()) == ["own-data", "public"]


def test_a_private_site_is_published_if_asked(things, command):
    Site.objects.create(pk=1, private=True)
    assert b"Ann" in published(command, "--even-if-private")["index.html"]
    assert Site.load().private


def test_a_large_site_keeps_its_lists_and_its_latest_matches(
    north, import_text, command, monkeypatch
):
    for module in (selection, publish):
        monkeypatch.setattr(module, "MOST_PAGES", 2)
    rows = [f"2025-01-{1 + number // 20:02},Ann,Bob,5\n" for number in range(60)]
    import_text("date,winner,loser,length\n" + "".join(rows))
    files = published(command, "--latest", 3)
    assert sorted(os.listdir(OUT / "matches")) == ["58", "59", "60"]
    assert os.listdir(OUT / "clubs/north/nights") == ["2025-01-03"]
    assert not (OUT / "head-to-head").exists()
    assert page_at("results/page-2.html").text.count("beat") == 10
    assert [name for name in files if "page-3" in name] == []
    told = command("site", "publish", OUT, "--latest", 3).err
    assert "latest 3 matches" in told
    assert "stop after 2 pages" in told


def test_a_game_without_pairs_pages_lists_opponents_without_stakes(north, import_text, command):
    rows = [f"2025-01-01,Ann,Rival {letter * 5},5\n" for letter in "abcdefghijklmnopqrstuvwxyz"]
    import_text("date,winner,loser,length\n" + "".join(rows))
    page = published(command, "--latest", 3)[f"players/{id_of('Ann')}/opponents-all.html"]
    assert b"Rival zzzzz" in page
    assert b"If they met today" not in page


def test_a_clubs_look_is_published_without_what_needs_a_server(things, command):
    Club.objects.filter(slug="north").update(accent="#aa0000", about="We meet on Fridays.")
    files = {str(name): content for name, content in published(command).items()}
    assert b"--accent: #aa0000" in files["accents/aa0000.css"]
    assert files["crests/crest.png"].startswith(b"\x89PNG")
    page = files["clubs/north/index.html"].decode()
    assert "We meet on Fridays." in page
    for text in ("manifest", "Find a name", ">Me<"):
        assert text not in page
    assert "This is me" not in page_at(f"players/{things['player']}/index.html").text


def test_each_page_is_in_its_clubs_language(things, api, command):
    Club.objects.update(language="de")
    Club.objects.filter(slug="south").update(language="fr")
    cups = Night("knockout", ["Ann", "Bob"]), Night("knockout", ["Ann", "Cy"])
    Event.objects.filter(pk=cups[1].id).update(club=Club.objects.get(slug="south"))
    match, ann, di = play(api, "Ann", "Di", club="south"), id_of("Ann"), id_of("Di")
    files = published(command)
    german = (
        *("index.html", "explained/index.html", "clubs/north/results/index.html"),
        *(f"players/{ann}/index.html", f"matches/{things['first']}/index.html"),
        *(f"head-to-head/a-{ann}.b-{di}.html", f"events/{cups[0].id}/index.html"),
    )
    french = (
        *("clubs/south/index.html", "explained/club-south.html", "clubs/south/results/index.html"),
        *(f"players/{ann}/club-south.html", f"matches/{match}/index.html"),
        *(f"head-to-head/a-{ann}.b-{di}.club-south.html", f"events/{cups[1].id}/index.html"),
    )
    for names, language, word in ((german, "de", "Ergebnisse"), (french, "fr", "Résultats")):
        for name in names:
            assert f'<html lang="{language}">' in files[name].decode(), name
            assert word in page_at(name).text, name
    assert "Ann a battu Di" in page_at(f"matches/{match}/index.html").text
