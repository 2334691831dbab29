"""Keeping a club's ratings as they were, when it moves in."""

import pytest

import formbook as fb
from formbook.site.clubs.models import Game
from tests.site.officers.steps import confirm, do, preview, refusal, said, undo, upload
from tests.site.support import Page, play, ratings

# Under Elo with K at 40, every one of these moves 20 points.
RESULTS = [("Ann", "Bob"), ("Cy", "Di"), ("Ed", "Flo"), ("Ann", "Cy"), ("Bob", "Di")]
OLD = {"Ann": 1240, "Bob": 1200, "Cy": 1200, "Di": 1160, "Ed": 1220, "Flo": 1180}


def as_csv(table):
    rows = (f"{name},{rating},500\n" for name, rating in table.items())
    return "Player,Rating,Experience\n" + "".join(rows)


@pytest.fixture
def results(api):
    for winner, loser in RESULTS:
        play(api, winner, loser, length=1)


def test_the_settings_are_previewed_taken_up_and_undone(api, admin, results):
    before, path = ratings(api), upload(admin, as_csv(OLD), "settings")
    assert "It lists 6 players" in said(admin.get(path))
    page = preview(admin, path)
    assert "These settings match 6 of 6." in said(page)
    change = confirm(admin, page)
    assert ratings(api) == pytest.approx(OLD)
    assert "They are in use already." in said(preview(admin, path))
    undo(admin, change)
    assert ratings(api) == before


def test_an_officer_gets_a_link_for_the_admin(officer, admin, outsider, results):
    path = upload(officer, as_csv(OLD), "settings")
    page = officer.post(path)
    assert Game.objects.get().system == fb.Fibs()
    [link] = [each["href"] for _, each in Page(page).elements if "/system?" in each.get("href", "")]
    filled = {field.name: field.value() or "" for field in admin.get(link).context["form"]}
    do(admin, link, **filled)
    assert Game.objects.get().system == fb.Elo(start=1200, k=40)
    assert outsider.post(path).status_code == 403


def test_nothing_is_offered_when_nothing_fits(admin, results):
    table = dict(zip(OLD, (1003, 1891, 1207, 1660, 1344, 1502), strict=True))
    words = refusal(admin, upload(admin, as_csv(table), "settings"), 200)
    assert "No settings fit this table." in words
    assert "Use these settings" not in words


def test_the_results_must_come_first(admin):
    assert "Import the results" in refusal(admin, upload(admin, as_csv(OLD), "settings"))


def test_starting_from_a_table_warns_of_results_that_led_to_it(admin, results):
    assert "count them twice" in said(admin.get(upload(admin, as_csv(OLD), "table")))


@pytest.mark.parametrize(
    ("answer", "start", "ann"), [("start", 1200, 1240), ("move", 1500, 1540), ("keep", 1500, 1240)]
)
def test_a_table_far_from_the_start_gets_a_question(api, admin, answer, start, ann):
    path = upload(admin, as_csv(OLD), "table")
    assert "centres on about 1200, but newcomers start at 1500" in refusal(admin, path)
    change = do(admin, path, centre=answer)
    assert (Game.objects.get().system.start, ratings(api)["Ann"]) == (start, ann)
    undo(admin, change)
    assert (Game.objects.get().system.start, ratings(api)) == (1500, {})


def test_only_the_admin_moves_the_start_or_moves_it_back(officer, admin):
    path = upload(officer, as_csv(OLD), "table")
    refusal(officer, path, centre="start")
    change = do(admin, path, centre="start")
    refusal(officer, f"/desk/log/{change}/undo", 403)
