"""An officer runs a 13-player cup on a small phone."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.server import serving
from tests.browser.steps import follow, press, sign_in

SMALL = {"viewport": {"width": 320, "height": 640}}
_TAKES_A_TAP = """(button, age) => {
  for (const each of document.getAnimations()) { each.pause(); each.currentTime = age; }
  const { x, y } = button.getBoundingClientRect();
  return button.contains(document.elementFromPoint(x + 10, y + 10));
}"""


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def own_demo():
    """A night moves the ratings of the demo's players, which other tests rely on."""
    with serving("--demo") as server:
        yield server


def test_a_whole_night(own_demo, phone):
    officer = phone(own_demo, **SMALL)
    sign_in(officer, own_demo.find(r"username (\S+)"), own_demo.find(r"password (\S+)"))
    officer.get_by_role("link", name="Run a cup").click()
    assert fits(officer)
    follow(officer, "Start an event")
    officer.get_by_label("Name").fill("Tuesday cup")
    officer.get_by_label("Swiss", exact=True).check()
    expect(officer.get_by_label("With a consolation")).to_be_hidden()
    officer.get_by_label("Knockout", exact=True).check()
    officer.get_by_label("With a consolation").uncheck()
    expect(officer.get_by_label("Rounds")).to_be_hidden()
    assert fits(officer)
    press(officer, "Next: who is here")

    for tick in officer.get_by_role("checkbox").all()[:12]:
        tick.check()
    officer.get_by_label("Someone else, or a walk-in").fill("Wolfeschlegelstein Xu")
    officer.get_by_role("radio", name="Add Wolfeschlegelstein Xu").check()
    assert fits(officer)
    press(officer, "Make the draw")
    boards = officer.locator(".boards > li")
    expect(boards).to_have_count(5)
    assert fits(officer)

    # A second officer's result shows by itself, and a score that is half typed is kept.
    score = boards.first.get_by_role("textbox")
    score.fill("7-")
    second = phone(own_demo, storage_state=officer.context.storage_state())
    second.goto(officer.url)
    second.get_by_role("button", name=" won").last.click()
    expect(officer.locator("#standings")).to_contain_text("beat")
    expect(score).to_have_value("7-")
    score.fill("7-3")
    score.press("Enter")
    expect(score).to_have_value("7-3")

    for played in range(2, 13):
        boards.first.get_by_role("button", name=" won").first.click()
        expect(officer.get_by_role("link", name="Correct")).to_have_count(played)
    expect(officer.get_by_role("link", name="Start another like it")).to_be_visible()
    assert fits(officer)
    officer.locator("#changes").get_by_role("button").first.click()
    expect(officer.get_by_text("It had finished, and is running again.")).to_be_visible()
    assert fits(officer)
    press(officer, "Undo it")
    expect(boards).to_have_count(1)


def test_a_slow_double_tap_does_not_report_the_next_match(own_demo, phone):
    officer = phone(own_demo, viewport={"width": 700, "height": 900})
    sign_in(officer, own_demo.find(r"username (\S+)"), own_demo.find(r"password (\S+)"))
    officer.goto("/desk/clubs/harbour-club/new-event")
    officer.get_by_label("Round robin or league").check()
    officer.get_by_label("Last day").fill(str(date.today() + timedelta(60)))
    press(officer, "Next: who is here")
    for tick in officer.get_by_role("checkbox").all()[:6]:
        tick.check()
    press(officer, "Make the draw")
    event = officer.url.rpartition("/")[2]
    officer.goto(f"/events/{event}/play")
    officer.locator(".choices button").first.click()

    # In a league the next match's button appears at once, just where the last one's was.
    for page, button in (
        (f"/events/{event}/play", ".outcomes button"),
        (f"/desk/events/{event}", ".winners button"),
    ):
        officer.goto(page)
        with officer.expect_navigation(wait_until="commit"):
            officer.locator(button).first.click()
        # The page's clock is held at the moment of a second tap, however slow this machine is.
        officer.wait_for_load_state()
        assert not officer.locator(button).first.evaluate(_TAKES_A_TAP, 300)
        assert officer.locator(button).first.evaluate(_TAKES_A_TAP, 1000)


def test_a_phone_stops_saying_recorded_once_that_result_is_undone(own_demo, phone):
    officer = phone(own_demo)
    sign_in(officer, own_demo.find(r"username (\S+)"), own_demo.find(r"password (\S+)"))
    officer.goto("/desk/clubs/harbour-club/new-event")
    officer.get_by_label("Name").fill("Tuesday cup")
    press(officer, "Next: who is here")
    for tick in officer.get_by_role("checkbox").all()[:4]:
        tick.check()
    press(officer, "Make the draw")
    player = phone(own_demo, storage_state=officer.context.storage_state())
    player.goto(f"/events/{officer.url.rpartition('/')[2]}/play")
    player.locator(".choices button").first.click()
    player.locator(".outcomes button").first.click()
    expect(player.get_by_text("Recorded:")).to_be_visible()

    officer.reload()
    officer.locator("#changes").get_by_role("button").first.click()
    press(officer, "Undo it")
    expect(player.get_by_text("Recorded:")).to_be_hidden(timeout=15_000)
