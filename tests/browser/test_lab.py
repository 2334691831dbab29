"""The lab and the explanation, in the hands of a learner."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.layout import faults_of
from tests.browser.server import serving
from tests.browser.steps import follow, heading, press

DESKTOP = {"viewport": {"width": 1100, "height": 900}, "has_touch": False}


@pytest.fixture(scope="module")
def alone():
    with serving(verb="lab") as server:
        yield server


@pytest.fixture
def lab(phone, alone):
    page = phone(alone, **DESKTOP)
    page.goto("/lab")
    return page


def shown(page):
    chart = page.locator("#charts .chart").first.inner_html()
    return chart, page.locator("#tables").inner_text(), page.locator(".rho").first.inner_text()


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True).first


def test_dragging_k_redraws_everything_before_release(lab):
    before, box = shown(lab), slider(lab, "K").bounding_box()
    truths = sorted(lab.locator(".truths tbody td:nth-child(5)").all_inner_texts())
    lab.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2)
    lab.mouse.down()
    lab.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=8)
    expect(lab.locator("#command")).to_contain_text("k=96")
    assert [old != new for old, new in zip(before, shown(lab), strict=True)] == [True] * 3
    lab.mouse.up()
    now = sorted(lab.locator(".truths tbody td:nth-child(5)").all_inner_texts())
    assert [cell.rstrip("*") for cell in now] == [cell.rstrip("*") for cell in truths]


def test_a_copied_address_restores_the_view(lab, phone, alone):
    slider(lab, "K").press("ArrowLeft")
    press(lab, "New season")
    lab.get_by_text("Change the season").click()
    slider(lab, "Matches each").fill("40")
    slider(lab, "Round").fill("25")
    expect(lab.locator("#tables")).to_contain_text("after round 25")
    expect(lab.locator("#command")).to_contain_text("--rounds 40 --spread 200 --seed 1 --set k=31")
    copy = phone(alone, **DESKTOP)
    copy.goto(lab.url)
    assert shown(copy) == shown(lab)
    expect(slider(copy, "K")).to_have_value("31")


def test_the_bands_and_the_best_k_follow(lab):
    expect(lab.locator("#summaries")).to_contain_text("over 200 seasons")
    wide = int(lab.locator("#best-k b").inner_text())
    slider(lab, "Spread of the pool").fill("20")
    expect(lab.locator("#best-k b")).not_to_have_text(str(wide))
    assert int(lab.locator("#best-k b").inner_text()) < wide


def test_the_season_plays_and_pauses(lab):
    press(lab, "Play")
    expect(lab.locator("#tables h2")).to_contain_text(re.compile(r"after round [2-9]$"))
    press(lab, "Pause")
    paused = slider(lab, "Round").input_value()
    expect(lab.locator("#tables h2")).to_contain_text(f"after round {paused}")
    assert f"at={paused}" in lab.url


def test_a_second_system_brings_its_own_sliders(lab):
    slider(lab, "K").fill("20")
    lab.get_by_text("Change the system, or compare two").click()
    lab.get_by_label("Beside it").select_option("trueskill")
    expect(lab.locator(".readout .title")).to_have_text(["Elo", "TrueSkill"])
    expect(slider(lab, "K")).to_have_value("20")
    expect(slider(lab, "Beta")).to_be_visible()
    slider(lab, "Spread of the pool").fill("300")
    lab.get_by_label("System", exact=True).select_option("weng-lin")
    expect(lab.locator(".readout .title")).to_have_text(["Weng-Lin", "TrueSkill"])
    expect(slider(lab, "Spread of the pool")).not_to_have_value("300")


def test_back_shows_the_system_that_the_figures_are_of(phone, demo):
    page = phone(demo)
    for path, first in (("/lab?system=elo", "elo"), ("/lab/replay", "fibs")):
        page.goto(path)
        with page.expect_navigation():
            page.get_by_label("System", exact=True).select_option("glicko")
        page.go_back()
        expect(page.get_by_label("System", exact=True)).to_have_value(first)


def test_sliders_that_disagree_say_so_in_sight_and_can_be_reloaded(phone, alone):
    page = phone(alone)
    page.goto("/lab")
    page.get_by_text("Change the season").tap()
    slider(page, "Draws between equals").fill("0.2")
    slider(page, "Sides in a match").fill("3")
    expect(page.locator("#command")).to_contain_text("--sides 3")
    expect(page.get_by_text("Only two sides can draw")).to_be_in_viewport()
    before = shown(page)
    assert page.reload().ok
    assert shown(page) == before


def test_the_scrubber_follows_the_seasons_end(lab):
    lab.get_by_text("Change the season").click()
    slider(lab, "Matches each").fill("120")
    expect(lab.locator("#tables h2")).to_contain_text("after round 120")
    expect(slider(lab, "Round")).to_have_value("120")


def test_the_many_seasons_show_that_they_are_loading(phone, alone):
    page = phone(alone)
    # The request is held until its route is removed.
    page.route("**/lab/seasons*", lambda route: None)
    page.goto("/lab", wait_until="domcontentloaded")
    loading = page.get_by_text("Playing many seasons…").first
    expect(loading).to_be_visible()
    expect(page.get_by_text("Play them.")).to_be_hidden()
    page.unroute_all()
    expect(page.locator("#summaries")).to_contain_text("over 200 seasons")
    expect(loading).to_be_hidden()


def test_a_bad_number_is_named_in_sight_and_stays_out_of_the_address(phone, alone):
    page = phone(alone)
    page.goto("/explained")
    page.get_by_label("Match length").fill("0")
    expect(page.get_by_text("Match length must be a whole number")).to_be_in_viewport()
    assert page.reload().ok


def test_a_story_by_touch(phone, alone):
    page = phone(alone)
    page.goto("/")
    page.get_by_text("Stories").tap()
    follow(page, "An improving player")
    expect(heading(page)).to_have_text("An improving player")
    slider(page, "K").tap()
    expect(page.locator("#command")).to_contain_text(re.compile(r"improver.*k=(49|50|51)"))


def test_the_lab_works_without_scripts(phone, alone):
    page = phone(alone, java_script_enabled=False)
    page.goto("/lab")
    slider(page, "K").fill("10")
    press(page, "Redraw")
    expect(page.locator("#command")).to_contain_text("--rounds 60 --spread 200 --set k=10")
    press(page, "New season")
    expect(page.locator("#command")).to_contain_text("--seed 1 --set k=10")
    follow(page, "Play them.")
    expect(page.locator("#summaries")).to_contain_text("over 200 seasons")


def test_the_explanation_opens_at_its_top(phone, alone):
    page = phone(alone)
    page.goto("/explained")
    expect(heading(page)).to_be_in_viewport()


def test_the_explanations_parts_move(phone, alone):
    page = phone(alone)
    page.goto("/explained")
    page.locator("#slide-lead").fill("0")
    expect(page.locator("#curve-shown")).to_contain_text("You expect 0.500")
    page.locator("#slide-edge").fill("0")
    page.locator("#slide-k").fill("20")
    expect(page.locator("#update-shown b")).to_have_text(["+10.0", "0.0", "−10.0"])
    page.get_by_label("Rating").last.fill("1925")
    page.get_by_label("Match length").fill("7")
    expect(page.locator("#calculator-shown")).to_contain_text("1541.53")


def test_a_clubs_history_under_another_k(phone, demo):
    page = phone(demo)
    page.goto("/lab/replay")
    page.get_by_label("System").select_option("elo")
    expect(slider(page, "K")).to_be_visible()
    before = page.locator("#replayed").inner_text()
    slider(page, "K").fill("8")
    expect(page.locator("#replayed")).not_to_have_text(before, use_inner_text=True)


@pytest.mark.parametrize(
    "path", ["/explained", "/lab?vs=glicko&story=newcomer&rounds=20&whole=1", "/lab/replay"]
)
def test_looks(phone, demo, path):
    page = phone(demo)
    assert page.goto(path).ok
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert faults_of(page) == []
