import csv

import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, heading, press, report_newcomers, row, search_table


@pytest.mark.parametrize("scripts", [True, False])
def test_the_switch_hides_matches_played_elsewhere_and_keeps_the_rating(phone, demo, scripts):
    page = phone(demo, java_script_enabled=scripts)
    page.goto("/clubs/old-town")
    # In the demo, Merlin belongs to two clubs.
    follow(page, "Merlin")
    away = page.locator("#history").get_by_text("at Harbour Club")
    expect(away.first).to_be_visible()
    figures = page.locator(".figures.lead").inner_text()

    page.get_by_role("switch").tap()
    expect(page.get_by_role("switch")).to_be_checked()
    expect(away).to_have_count(0)
    expect(page.get_by_text("played elsewhere moved this rating by")).to_be_in_viewport()
    assert page.locator(".figures.lead").inner_text() == figures

    page.get_by_role("switch").tap()
    expect(away.first).to_be_visible()


def test_a_row_of_a_history_opens_to_its_arithmetic(member):
    report_newcomers(member, "Spruce", "Tupelo")
    follow(member, "Tupelo")
    expect(member.get_by_role("img", name="from 1500 to 1478")).to_be_visible()
    member.locator(".history tbody tr").tap()
    change = member.locator(".workings").get_by_role("row", name="Change")
    expect(member.get_by_role("heading", name="The arithmetic")).to_be_visible()
    expect(change).to_have_count(0)
    member.locator("summary", has_text="Tupelo").tap()
    expect(change).to_contain_text("−22.3607")


def test_the_table_is_sorted_downloaded_and_turned_back(phone, demo):
    page = phone(demo)
    page.goto("/clubs/riverside")
    follow(page, "Player")
    expect(page.get_by_role("columnheader", name="Player")).to_have_attribute(
        "aria-sort", "ascending"
    )
    with page.expect_download() as download:
        follow(page, "Download as CSV")
    names = page.get_by_role("rowheader").all_inner_texts()
    assert len(names) >= 12
    assert names == sorted(names)
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert [line["player"] for line in csv.DictReader(lines)] == names

    page.get_by_text("Find a name, or an earlier day").tap()
    page.get_by_label("As of").fill("2001-01-01")
    press(page, "Show")
    expect(page.get_by_text("No rated match had been played by then.")).to_be_visible()


def test_head_to_head_at_a_chosen_length(member):
    report_newcomers(member, "Willow", "Zelkova")
    follow(member, "Compare")
    member.get_by_label("Player").fill("willow")
    member.get_by_label("Opponent").fill("zelkova")
    member.get_by_label("Match length").fill("25")
    press(member, "Compare")
    expect(heading(member)).to_have_text("Willow v Zelkova")
    # 1 / (1 + 10^(−44.72 × √25 / 2000))
    expect(row(member, "Chance of winning to 25").get_by_role("cell")).to_have_text(["56%", "44%"])


def test_a_search_leads_back_to_the_whole_table(phone, demo):
    page = phone(demo)
    search_table(page, "merl")
    expect(page.get_by_role("rowheader")).to_have_text(["Merlin"])
    follow(page, "See the whole table")
    expect(row(page, "Osprey")).to_be_visible()


def test_the_api_docs_work_under_the_content_security_policy(phone, demo):
    page = phone(demo)
    page.goto("/api/v1/docs")
    page.get_by_role("button", name="/clubs").first.click()
    press(page, "Try it out")
    press(page, "Execute")
    expect(page.get_by_text('"Harbour Club"')).to_be_visible()
