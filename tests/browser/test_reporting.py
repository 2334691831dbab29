import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    LOST,
    WON,
    add_newcomer,
    chip,
    follow,
    heading,
    press,
    report_newcomers,
    report_regulars,
    row,
    search_table,
    side,
)

# After one match to 5 between newcomers, K is 4.95 and the gap is 44.72. The leader's chance is
# 1 / (1 + 10^(−44.72 × √5 / 2000)) = 0.5287, so a second win brings 4 × 4.95 × √5 × 0.4713.
WON_AGAIN = "+20.9"


def test_a_member_reports_in_three_taps(member):
    report_newcomers(member, "Alder", "Birch")
    expect(row(member, "Alder")).to_contain_text(WON)
    expect(row(member, "Birch")).to_contain_text(LOST)
    follow(member, "Report another")
    # The demo has a cup running, with a length of its own.
    expect(member.get_by_label("As in the event, or else 5")).to_be_checked()
    expect(side(member, "Match length")).to_be_in_viewport(ratio=1)

    chip(member, "Winner", "Alder").tap()
    chip(member, "Loser", "Birch").tap()
    expect(member.locator("#stakes")).to_contain_text(f"Alder {WON_AGAIN}")
    expect(member.locator("#stakes").get_by_text("to 5")).to_be_in_viewport(ratio=1)
    member.get_by_role("button", name="Record the result").tap()
    expect(row(member, "Alder")).to_contain_text(WON_AGAIN)


def test_the_stakes_follow_what_is_typed_without_leaving_the_box(member):
    report_newcomers(member, "Zelkova", "Tupelo")
    follow(member, "Report another")
    with member.expect_request(lambda request: "/stakes" in request.url and "7-3" in request.url):
        member.get_by_label("Score").press_sequentially("7-3")


def test_undo_puts_the_ratings_back(member):
    report_newcomers(member, "Cedar", "Damson")
    follow(member, "Report another")
    report_regulars(member, "Damson", "Cedar")
    press(member, "Undo")
    expect(member.get_by_role("status")).to_contain_text("Undone")
    expect(member.get_by_text("Damson beat Cedar")).to_have_count(0)
    search_table(member, "Cedar")
    expect(row(member, "Cedar")).to_contain_text("1522")


def test_near_names_are_offered_before_a_walk_in_is_added(member):
    side(member, "Winner").get_by_role("textbox").fill("Kestral")
    offers = member.get_by_role("radiogroup").locator("label")
    expect(offers.first).to_contain_text("Kestrel")
    expect(offers.last).to_contain_text("Add Kestral")
    add_newcomer(member, "Loser", "<b>Zoë</b>")
    press(member, "Record the result")
    winner = side(member, "Winner").get_by_role("textbox")
    expect(winner).to_have_accessible_description("Who do you mean?")

    member.get_by_role("radio", name="Add Kestral").tap()
    press(member, "Record the result")
    expect(heading(member)).to_have_text("Kestral beat <b>Zoë</b>")
    expect(row(member, "Kestral")).to_contain_text(WON)


def test_namesakes_can_be_told_apart(member):
    report_newcomers(member, "Elder", "Fir")
    follow(member, "Report another")
    chip(member, "Winner", "Fir").check()
    add_newcomer(member, "Loser", "Elder")
    press(member, "Record the result")
    follow(member, "Report another")
    namesakes = side(member, "Winner").get_by_role("radio", name="Elder Harbour Club, last played")
    expect(namesakes).to_have_count(2)
    # Other tests' namesakes may be on the same form.
    expect(namesakes.and_(member.get_by_role("radio", name="rated 1522"))).to_have_count(1)


def test_a_double_tap_makes_one_match_and_the_back_button_a_rematch(member):
    report_newcomers(member, "Ginkgo", "Hazel")
    follow(member, "Report another")
    with member.expect_request(lambda request: request.method == "POST") as sent:
        report_regulars(member, "Ginkgo", "Hazel")
    expect(row(member, "Ginkgo")).to_contain_text(WON_AGAIN)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    again = member.request.post(sent.value.url, data=sent.value.post_data, headers=form)
    assert again.url == member.url

    member.go_back()
    expect(member.get_by_text("You have just sent Ginkgo beat Hazel.")).to_be_in_viewport()
    report_regulars(member, "Ginkgo", "Hazel")
    expect(row(member, "Ginkgo").get_by_role("cell").last).to_have_text("15")


@pytest.mark.parametrize(
    ("winner", "loser", "answer", "experience"),
    [("Ironwood", "Juniper", "The same match", "5"), ("Kapok", "Larch", "Another match", "10")],
)
def test_the_second_player_to_report_is_asked(new_member, winner, loser, answer, experience):
    report_newcomers(new_member(), winner, loser)
    second = new_member()
    report_regulars(second, winner, loser)
    expect(second.get_by_role("alert")).to_contain_text("Is this the same match, or another?")
    press(second, answer)
    expect(row(second, winner).get_by_role("cell").last).to_have_text(experience)


def test_a_future_date_comes_back_with_the_rest_still_filled_in(member):
    add_newcomer(member, "Winner", "Maple")
    add_newcomer(member, "Loser", "Nutmeg")
    member.get_by_label("Another length").fill("13")
    member.get_by_text("Another day, not rated, or a note").tap()
    member.get_by_label("Not rated").check()
    expect(member.locator("#stakes")).to_contain_text("nothing is at stake")
    played = member.get_by_label("Date played")
    played.fill(str(date.today() + timedelta(3)))
    press(member, "Record the result")
    expect(played).to_have_accessible_description(re.compile("in the future"))
    expect(played).to_be_in_viewport()

    earlier = date.today() - timedelta(3)
    played.fill(str(earlier))
    press(member, "Record the result")
    expect(heading(member)).to_have_text("Maple beat Nutmeg")
    expect(member.get_by_role("main")).to_contain_text(
        f"{earlier.day} {earlier:%B %Y} at Harbour Club, a match to 13. Not rated."
    )


def test_reporting_without_javascript(new_member):
    member = new_member(java_script_enabled=False)
    member.get_by_label("Winner, by name").fill("Sycamore")
    member.get_by_label("Loser, by name").fill("Tamarisk")
    press(member, "Show the stakes")
    expect(member.locator("#stakes")).to_contain_text(f"Sycamore {WON}")
    press(member, "Record the result")
    expect(row(member, "Tamarisk")).to_contain_text(LOST)
    press(member, "Undo")
    expect(member.get_by_role("status")).to_contain_text("Undone")


def test_reporting_by_keyboard(new_member):
    member = new_member(viewport={"width": 1200, "height": 800}, has_touch=False)
    report_newcomers(member, "Abele", "Acacia")
    follow(member, "Report another")
    first, second, *_ = side(member, "Winner").locator(".players label").all_inner_texts()
    skip_masthead = ["Tab", "Enter"]
    past_links = ["Tab", "Tab"]
    # The demo has an event running, so its length is chosen at first. It stands after 11 and 9.
    seven = ["Tab", "Tab", *["ArrowLeft"] * 3]
    first_winner = ["Tab", "Tab", "Space"]
    second_loser = ["Tab", "Tab", "ArrowRight"]
    for key in skip_masthead + past_links + seven + first_winner + second_loser:
        member.keyboard.press(key)
    member.keyboard.press("Enter")
    expect(member.get_by_role("main")).to_contain_text("a match to 7")
    expect(heading(member)).to_have_text(f"{first} beat {second}")
