"""Officers, tokens, passwords, and a game's system."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

import formbook as fb
from formbook.cli import run
from formbook.site.clubs import keys
from formbook.site.clubs.models import Token
from formbook.systems import all_systems
from tests.site.officers.steps import (
    confirm,
    fresh_table,
    last_change,
    preview,
    refusal,
    said,
    undo,
)
from tests.site.support import Page, play, post, ratings, table

PLAYED = [("Ann", "Bob"), ("Bob", "Cy"), ("Ann", "Cy"), ("Cy", "Bob")]


def test_a_removed_officer_is_out_at_once_with_any_invitation_they_made(north, officer, admin):
    secret = keys.invite(north)
    admin.post(f"/desk/clubs/north/officers/{north.officers.get().pk}/remove")
    assert officer.get("/desk/clubs/north").status_code == 403
    assert officer.get(f"/invitation/{secret}").status_code == 404
    undo(admin, last_change())
    assert officer.get("/desk/clubs/north").status_code == 200


def test_a_token_is_shown_once_and_can_be_revoked(admin):
    page = Page(admin.post("/desk/site/tokens", {"token-name": "The scoreboard"}))
    (secret,) = [each["value"] for _, each in page.elements if each.get("id") == "token"]
    program = Client(headers={"Authorization": f"Bearer {secret}"})
    play(program, "Ann", "Bob")
    assert "The scoreboard" in said(admin.get("/desk/site"))
    assert secret not in admin.get("/desk/site").text
    admin.post(f"/desk/site/tokens/{Token.objects.get().pk}/revoke")
    assert post(program, winner="Ann", loser="Bob").status_code == 401


def test_a_lost_password_is_replaced_from_the_command_line(admin, officer, import_text, capsys):
    for _ in range(10):
        Client().post("/sign-in", {"username": "admin", "password": "forgotten"})
    assert run(["site", "password"]) == 0
    form = {"username": "admin", "password": capsys.readouterr().out.strip()}
    assert Client().post("/sign-in", form).url == "/desk"
    assert admin.get("/desk").status_code == 302
    assert run(["site", "password", "nobody"]) == 1
    assert "admin, north-officer" in capsys.readouterr().err
    assert User.objects.count() == 2


@pytest.mark.parametrize("system", [fb.Fibs(boost=1), fb.Elo(k=20), fb.WengLin()], ids=repr)
def test_a_change_of_system_shows_the_new_table_first(system, api, admin):
    for pair in PLAYED:
        play(api, *pair)
    before, expected = table(api), fresh_table(PLAYED, system)
    form = {name: getattr(system, name) for name in system.parameters()}
    page = preview(admin, f"/desk/site/games/backgammon/system?system={system.name}", **form)
    assert {
        row["player"]: row["rating"] for row in page.context["trial"].effects[0].top
    } == pytest.approx(expected)
    assert table(api) == before
    change = confirm(admin, page)
    assert ratings(api) == pytest.approx(expected)
    undo(admin, change)
    assert table(api) == before


def test_the_desk_scores_the_games_system_beside_the_others(api, officer):
    assert "too few" in said(officer.get("/desk/clubs/north/forecasts"))
    for pair in PLAYED * 5:
        play(api, *pair)
    rows = officer.get("/desk/clubs/north/forecasts").context["rows"]
    played = [{"winner": a, "loser": b, "length": 5} for a, b in PLAYED * 5]
    (own,) = [score.log_loss for score, is_own, _ in rows if is_own]
    assert own == pytest.approx(fb.evaluate(played, [fb.Fibs()]).scores[0].log_loss)
    assert len(rows) == len(all_systems())


def test_the_only_officer_stays_until_a_successor_has_accepted(north, officer, admin):
    secret, path = (
        keys.invite(north),
        f"/desk/clubs/north/officers/{north.officers.get().pk}/remove",
    )
    assert "only officer" in refusal(officer, path, 409)
    admin.post(f"/invitation/{secret}")
    keys.invite(north)
    assert "open invitations are cancelled" in said(officer.post(path, follow=True))
    assert [each.username for each in north.officers.all()] == ["admin"]
