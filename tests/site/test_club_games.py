"""Each club has its games, and a usual one."""

from importlib import import_module

import pytest
from django.apps import apps

import formbook as fb
from formbook.site.clubs.models import Club, Game
from formbook.site.ledger.models import Revision
from formbook.site.publishing.client import AnonymousClient
from formbook.site.publishing.selection import Selection
from tests.site.officers.steps import do, last_change, refusal, said, undo
from tests.site.support import Page, id_of, play, ratings, report

SETTINGS = {"name": "South", "time_zone": "UTC", "usual_length": 7}


@pytest.fixture
def chess(game, north, south, api):
    """North plays backgammon, which is the site's first game, and South chess."""
    chess = Game(name="Chess").use(fb.Elo())
    chess.save()
    north.start_with(game)
    south.start_with(chess)
    play(api, "Ann", "Bob", game="backgammon", date="2025-03-01")
    play(api, "Cy", "Di", club="south", game="chess", date="2025-03-01")
    return chess


def game_of(match):
    return Revision.objects.get(number=match).game.name


def links(reply):
    return {each.get("href") for tag, each in Page(reply).elements if tag == "a"}


def test_the_member_link_and_the_form_open_on_the_usual_game(chess, south, client):
    form = client.get(f"/join/{south.member_key}", follow=True)
    assert "Backgammon" not in said(form)
    assert game_of(report(client, id_of("Di"), id_of("Cy"), "south", length=1)) == "Chess"
    assert client.get("/report?game=backgammon").url == "/clubs/south/report"


def test_another_games_form_says_so_and_offers_none_of_the_clubs_players(chess, client):
    form = client.get("/clubs/south/report?game=backgammon")
    assert "not one of this club's games" in said(form)
    assert not Page(form).inputs("side0")


def test_a_clubs_pages_and_their_links_keep_to_its_game(chess, client):
    page = client.get("/clubs/south")
    assert [row["player"] for row in page.context["rows"]] == ["Cy", "Di"]
    assert {"/?game=chess", "/clubs/north", "/clubs/south/results"} <= links(page)
    assert "beat Di" in said(client.get("/clubs/south/results"))
    assert client.get(f"/players/{id_of('Cy')}?club=south").context["game"] == chess
    assert "/clubs/south" in links(client.get("/"))


def test_paste_and_the_import_command_go_to_the_clubs_game(chess, outsider, import_text):
    do(outsider, "/desk/clubs/south/paste", text="Di beat Cy", date="2025-04-01")
    import_text("date,winner,loser\n2025-05-01,Cy,Di\n", club="South")
    assert Revision.objects.filter(game=chess).count() == 3


def test_the_api_still_defaults_to_the_sites_first_game(chess, api):
    assert ratings(api, club="south") == {}
    assert list(ratings(api, club="south", game="chess")) == ["Cy", "Di"]


def test_officers_change_the_games_and_old_results_stay_in_sight(chess, game, south, outsider):
    path = "/desk/clubs/south"
    assert "Tick at least one" in refusal(outsider, path, **SETTINGS)
    outsider.post(path, SETTINGS | {"games": game.pk, "usual_game": chess.pk})
    assert "?game=chess" not in links(outsider.get("/clubs/south/report"))
    assert "?game=chess" in links(outsider.get("/clubs/south"))
    undo(outsider, last_change())
    south.refresh_from_db()
    assert (south.usual_game, list(south.games.all())) == (chess, [chess])


def test_a_new_club_is_asked_for_its_games(chess, admin):
    form = SETTINGS | {"name": "East"}
    assert "Tick at least one" in refusal(admin, "/desk/site/new-club", **form)
    admin.post("/desk/site/new-club", form | {"games": chess.pk})
    assert admin.get("/clubs/east/report").context["scope"].club_games == [chess]


def test_a_published_link_keeps_its_game_when_it_loses_its_club(chess):
    page_for = Selection(AnonymousClient().scope, 10).page_for
    assert page_for("/clubs/south?game=chess") == page_for("/clubs/south")
    assert page_for("/clubs/south?game=backgammon") != page_for("/clubs/south")
    assert page_for("/head-to-head?club=south&a=3&b=4").query["game"] == "chess"


def test_the_upgrade_works_the_games_out_from_the_matches_that_count(chess, api, admin):
    for loser in ("Bob", "Ed"):
        play(api, "Ann", loser, game="chess")
    stray = play(api, "Cy", "Di", club="south", game="backgammon")
    admin.post(f"/desk/matches/{stray}/void", {"reason": "It was chess"})
    Club.objects.create(name="East")
    Club.objects.update(usual_game=None)
    Club.games.through.objects.all().delete()
    import_module("formbook.site.clubs.migrations.0006_games_from_matches").work_out_games(
        apps, None
    )
    assert {
        club.name: (club.usual_game.name, sorted(map(str, club.games.all())))
        for club in Club.objects.all()
    } == {
        "North": ("Chess", ["Backgammon", "Chess"]),
        "South": ("Chess", ["Chess"]),
        "East": ("Backgammon", ["Backgammon", "Chess"]),
    }


def test_the_log_shows_a_change_of_games(chess, game, outsider):
    outsider.post("/desk/clubs/south", SETTINGS | {"games": game.pk, "idle_days": 90})
    entry = said(outsider.get(f"/desk/log/{last_change()}"))
    assert "Removed Game: Chess Added Game: Backgammon" in entry
    assert "Usual game: Chess → Backgammon Days until a player is idle: none → 90" in entry
