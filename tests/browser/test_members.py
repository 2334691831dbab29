"""A member's own phone."""

import re

from playwright.sync_api import expect

from tests.browser.layout import NARROW, broken_words, faults_of
from tests.browser.steps import follow, heading, press, report_newcomers, row, side


def test_this_is_me_without_scripts(new_member):
    page = new_member(java_script_enabled=False)
    page.goto("/clubs/harbour-club")
    follow(page, "Osprey")
    follow(page, "This is me")
    press(page, "This is me")
    expect(heading(page)).to_contain_text("Osprey")
    expect(page.get_by_text(re.compile(r"You are No\. \d+"))).to_be_visible()
    follow(page, "Table")
    expect(row(page, "Osprey")).to_have_attribute("aria-current", "true")
    follow(page, "Report")
    expect(side(page, "Loser").locator("label").first).to_have_text("Osprey")
    follow(page, "Me")
    press(page, "This is not me")
    expect(heading(page)).to_have_text("Which player are you?")


def test_the_own_page_and_a_marked_row_are_readable(member):
    follow(member, "Me")
    assert faults_of(member) == []
    member.locator(".choices button").first.click()
    expect(member.get_by_role("heading", name="Your rivals")).to_be_visible()
    assert faults_of(member) == []
    follow(member, "Table")
    assert faults_of(member) == []


def test_the_first_player_is_in_the_top_two_fifths_of_a_phone(phone, demo):
    page = phone(demo)
    page.goto("/clubs/riverside")
    assert page.get_by_role("rowheader").first.bounding_box()["y"] < 0.4 * 844


def test_a_long_name_of_a_club_does_not_push_the_table_down(phone, demo):
    page = phone(demo, viewport=NARROW)
    page.goto("/")
    tabs = page.get_by_role("navigation", name="Clubs")
    tab = tabs.get_by_role("link").nth(1)
    before = tabs.bounding_box()["height"]
    tab.evaluate("(tab) => tab.append(' of Königsplatz and District, founded in 1887')")
    assert tabs.bounding_box()["height"] == before


def test_long_surnames_stay_whole_on_the_narrowest_phone(new_member):
    names = ["Papadopoulos", "Konstantinopoulou"]
    page = new_member(viewport=NARROW)
    report_newcomers(page, *(f"Eleni {name}" for name in names))
    links = page.locator(".standfirst a, tbody .name a").all()
    night, *players = (link.get_attribute("href") for link in links)
    a, b = (re.search(r"\d+", player)[0] for player in players)
    for address in (page.url, night, f"/head-to-head?a={a}&b={b}", *players, "/", "/results"):
        page.goto(address)
        expect(page.get_by_role("main")).to_contain_text(names[0])
        for width in (320, 345, 375):
            page.set_viewport_size({"width": width, "height": 640})
            assert broken_words(page, names) == [], (address, width)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, address
    # The name runs on over the cells of its figures, which must not take the tap.
    page.set_viewport_size(NARROW)
    page.goto("/")
    page.get_by_role("link", name=f"Eleni {names[1]}").click(position={"x": 200, "y": 8})
    expect(heading(page)).to_have_text(f"Eleni {names[1]}")


def test_chromium_takes_the_manifest(member):
    found = member.context.new_cdp_session(member).send("Page.getAppManifest")
    assert found["errors"] == []
    assert '"name": "Harbour Club"' in found["data"]
