"""Publishing over the last run gives the very files that publishing into a new folder does."""

from itertools import count
from pathlib import Path

import pytest

import formbook as fb
from formbook.site.clubs.models import Club, Game, Site
from formbook.site.events.models import Event
from formbook.site.publishing import publish, selection, stamps
from tests.site.backups.support import files_in, succeed
from tests.site.events.night import ADMIN, Night
from tests.site.officers.steps import erase, last_change, merge, set_details, undo
from tests.site.support import id_of, patch, play

OUT = Path("public")
PUBLIC_VIEWS = selection._PUBLIC_VIEWS


@pytest.fixture
def again(command, monkeypatch):
    """Publishes both ways, and returns the files that the run over the last one rendered."""
    rendered, real, folders = [], publish._rendered, count()
    monkeypatch.setattr(publish, "_rendered", lambda *a: rendered.append(a[0].file) or real(*a))

    def again(*options):
        anew = Path(f"anew-{next(folders)}")
        assert command("site", "publish", anew, *options).code == 0
        rendered.clear()
        assert command("site", "publish", OUT, *options).code == 0
        assert files_in(OUT) == files_in(anew)
        return set(rendered)

    # The explanation's charts take most of the time.
    monkeypatch.setattr(selection, "_PUBLIC_VIEWS", ("formbook.site.pages.",))
    return again


@pytest.fixture
def matches(api, clock):
    pairs = (("Ann", "Bob"), ("Cy", "Di"), ("Bob", "Ann"), ("Ed", "Ann"))
    return [play(api, *pair, date=f"2025-01-0{day}") for day, pair in enumerate(pairs, 1)]


def test_one_more_night_renders_only_its_own_matches_and_pairs(matches, api, again):
    again()
    new = play(api, "Cy", "Flo", date="2025-01-05")
    cy, flo = map(id_of, ("Cy", "Flo"))
    kinds = ("matches/", "head-to-head/", "clubs/north/nights/")
    assert {name for name in again() if name.startswith(kinds)} == {
        f"matches/{new}/index.html",
        *(f"head-to-head/a-{a}.b-{b}.html" for a, b in ((cy, flo), (flo, cy))),
        # The night before gains a link to this one.
        *(f"clubs/north/nights/2025-01-0{day}/index.html" for day in (4, 5)),
    }


def test_older_history_is_kept_until_its_player_plays(api, south, clock, again):
    for day in range(1, 28):
        play(api, "Ann", "Bob", date=f"2025-01-{day:02}")
    older = f"players/{id_of('Ann')}/page-2.html"
    assert older in again()
    play(api, "Bob", "Cy")
    assert older not in again()
    for change in (
        lambda: play(api, "Ann", "Cy", club="south"),
        lambda: play(api, "Ann", "Cy", date="2024-12-01", rated=False),
        # This moves the rating with which Bob first met Ann.
        lambda: play(api, "Bob", "Di", date="2024-12-01"),
    ):
        change()
        assert older in again()


def test_a_players_page_is_kept_while_it_would_be_the_same(matches, api, admin, clock, again):
    """Cy plays no more backgammon, yet each step changes that page."""
    Game(name="Chess").use(fb.Glicko2()).save()
    play(api, "Ann", "Bob", game="chess")
    page = f"players/{id_of('Cy')}/index.html"
    again("--url", "https://example.org")
    play(api, "Bob", "Ann", game="chess")
    assert page not in again("--url", "https://example.org")
    for change in (
        # There are two more players in "No. 1 of 5".
        lambda: play(api, "Flo", "Gus", game="backgammon", length=1),
        lambda: play(api, "Ed", "Flo", game="backgammon", length=25),
        lambda: admin.post(f"/desk/clubs/north/players/{id_of('Ed')}/hide"),
        lambda: set_details(admin, id_of("Di"), name="Diana"),
        # The page gains a tab for chess.
        lambda: play(api, "Cy", "Ann", game="chess"),
    ):
        before = (OUT / page).read_bytes()
        change()
        again("--url", "https://example.org")
        assert (OUT / page).read_bytes() != before


def test_a_players_page_follows_a_deviation_that_grows(matches, clock, again):
    Game.objects.get().use(fb.Glicko2()).save()
    page = f"players/{id_of('Cy')}/index.html"
    again()
    assert page not in again()
    clock.advance(days=400)
    assert page in again()


def test_a_players_card_goes_when_their_matches_are_old(matches, api, again, monkeypatch):
    monkeypatch.setattr(selection, "MATCHES_WITH_CARDS", 3)
    page = OUT / f"players/{id_of('Cy')}/index.html"
    again("--url", "https://example.org")
    assert "card.png" in page.read_text(encoding="utf-8")
    play(api, "Ann", "Bob", rated=False)
    again("--url", "https://example.org")
    assert "card.png" not in page.read_text(encoding="utf-8")


def test_a_pair_who_have_not_met_in_a_game_show_todays_ratings(matches, api, again):
    Game(name="Chess").use(fb.Elo()).save()
    play(api, "Ann", "Cy", game="chess")
    again()
    play(api, "Bob", "Di", game="chess")
    assert f"head-to-head/a-{id_of('Ann')}.b-{id_of('Bob')}.game-chess.html" in again()


def test_an_old_nights_news_follows_the_table(matches, api, admin, again):
    def leads():
        return "Ann is the new leader" in (OUT / first_night).read_text(encoding="utf-8")

    first_night = "clubs/north/nights/2025-01-01/index.html"
    again()
    assert leads()
    admin.post(f"/desk/clubs/north/players/{id_of('Ann')}/hide")
    again()
    assert not leads()


def test_the_explanation_is_kept_until_the_rules_change(matches, api, again, monkeypatch):
    monkeypatch.setattr(selection, "_PUBLIC_VIEWS", PUBLIC_VIEWS)
    assert "explained/index.html" in again()
    play(api, "Cy", "Flo")
    assert "explained/index.html" not in again()
    Game.objects.get().use(fb.Elo(k=20)).save()
    assert "explained/index.html" in again()


def test_no_change_leaves_a_stale_page(matches, api, admin, member, clock, again):
    def system(new):
        Game.objects.get().use(new).save()

    again()
    for change in (
        lambda: patch(api, matches[0], winner="Bob", loser="Ann"),
        lambda: patch(api, matches[2], note="Ed kept the score", score=[5, 1]),
        lambda: play(api, "Ann", "Bob", date="2024-12-01", rated=False),
        lambda: member.post(f"/matches/{matches[1]}/dispute", {"reason": "I won"}),
        lambda: admin.post(f"/desk/players/{id_of('Di')}", {"name": "Diana"}),
        lambda: merge(admin, "Cy", "Bob"),
        lambda: admin.post(f"/desk/players/{id_of('Ed')}/erase", {"name": "Ed"}),
        lambda: api.delete(f"/api/v1/matches/{matches[0]}"),
        lambda: Club.objects.update(usual_length=11, language="de"),
        lambda: Site(pk=1, name="The league").save(),
        lambda: system(fb.Glicko2()),
        lambda: clock.advance(days=400),
    ):
        before = files_in(OUT)
        change()
        again()
        assert files_in(OUT) != before
    again("--latest", 2)
    again()


def test_no_event_or_undoing_leaves_a_stale_page(matches, api, admin, south, again):
    # Form learns from every match, even about those who are not in it.
    Game.objects.get().use(fb.Form()).save()
    again()
    cup = Night("knockout", ["Ann", "Bob", "Cy"])
    again()
    for change in (
        lambda: cup.tap(ADMIN, cup.pairing(*cup.ready[0]), cup.ready[0][0]),
        lambda: undo(admin, last_change()),
        lambda: set_details(admin, id_of("Ann"), name="Anna"),
        lambda: play(api, "Flo", "Gus", club="south", date="2024-12-01"),
        lambda: Club.objects.filter(slug="south").update(language="fr"),
        lambda: merge(admin, "Ed", "Gus"),
        lambda: undo(admin, last_change()),
        lambda: Event.objects.update(state=Event.State.CANCELLED),
    ):
        before = files_in(OUT)
        change()
        again()
        assert files_in(OUT) != before


def test_an_upgrade_or_a_spoilt_file_is_rendered_again(matches, again, monkeypatch):
    everything = again()
    first, second = (f"matches/{match}/index.html" for match in matches[:2])
    (OUT / first).write_text("Spoilt")
    (OUT / second).unlink()
    assert {first, second} <= again() < everything
    monkeypatch.setattr(stamps, "_program", lambda: ["another"])
    assert again() == everything


def test_an_erased_player_is_named_in_each_pages_language(matches, api, admin, south, again):
    play(api, "Ed", "Bob", club="south")
    erase(admin, "Ed")
    Club.objects.filter(slug="south").update(language="de")
    again()
    pages = [page.read_text(encoding="utf-8") for page in OUT.rglob("*.html")]
    for language, own, other in (
        ("en", "Former player", "Ehemaliger Spieler"),
        ("de", "Ehemaliger Spieler", "Former player"),
    ):
        text = "".join(page for page in pages if f'<html lang="{language}' in page)
        assert own in text
        assert other not in text


def test_publishing_again_loads_no_library_that_it_does_not_use(site, tmp_path):
    succeed(site, "publish", tmp_path / "public")
    site.python(
        "from formbook.site.publishing.publish import publish\n"
        f"publish(pathlib.Path({str(tmp_path / 'public')!r}), latest=10_000)\n"
        "assert not {'pydantic', 'PIL', 'imap_tools', 'segno'} & set(sys.modules)"
    )
