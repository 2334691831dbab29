from playwright.sync_api import expect

from tests.browser.steps import (
    LOST,
    WON,
    chip,
    dispute,
    fill_account,
    follow,
    heading,
    press,
    report_newcomers,
    row,
    search_table,
)


def queued(officer, headline):
    officer.goto("/desk")
    return officer.get_by_role("listitem").filter(has_text=headline)


def test_a_correction_turns_the_table(member, officer):
    report_newcomers(member, "Olive", "Poplar")
    officer.goto(member.url)
    follow(officer, "Correct")
    chip(officer, "Winner", "Poplar").check()
    chip(officer, "Loser", "Olive").check()
    officer.get_by_label("Reason for the correction").fill("Entered the wrong way round")
    press(officer, "See who moves")
    expect(row(officer, "Poplar")).to_contain_text("+44.7")
    press(officer, "Save the correction")
    expect(row(officer, "Poplar")).to_contain_text(WON)
    expect(officer.get_by_text("Entered the wrong way round")).to_be_visible()
    search_table(member, "Olive")
    expect(row(member, "Olive")).to_contain_text(LOST)


def test_a_dispute_joins_the_queue_and_is_voided(new_member, officer):
    reporter, doubter = new_member(), new_member()
    report_newcomers(reporter, "Quince", "Rowan")
    doubter.goto(reporter.url)
    dispute(doubter, "We never finished")
    expect(doubter.get_by_text("This result is disputed.")).to_be_visible()

    item = queued(officer, "Quince beat Rowan")
    expect(item).to_contain_text("We never finished")
    # The demo starts with one result waiting.
    expect(officer.get_by_role("link", name="Desk 2")).to_be_in_viewport(ratio=1)
    follow(item, "Void")
    officer.get_by_label("Reason").fill("Both agree")
    press(officer, "See who moves")
    press(officer, "Void it")
    expect(officer.get_by_role("link", name="Desk 1")).to_be_visible()
    search_table(doubter, "Quince")
    expect(doubter.get_by_text("Nobody here has a name like that.")).to_be_visible()


def test_a_visitors_report_counts_once_approved(phone, demo, officer):
    visitor = phone(demo)
    visitor.goto("/report")
    follow(visitor, "Harbour Club")
    report_newcomers(visitor, "Walnut", "Yew")
    expect(visitor.get_by_role("status")).to_contain_text("waiting for an officer")
    press(queued(officer, "Walnut beat Yew"), "Approve")
    expect(officer.get_by_role("status")).to_have_text("That result counts. Undo")
    visitor.reload()
    expect(row(visitor, "Walnut")).to_contain_text(WON)


def test_an_invitation_makes_an_officer(phone, demo, officer):
    officer.goto("/desk/clubs/harbour-club")
    press(officer, "Invite an officer")
    invited = phone(demo)
    invited.goto(officer.get_by_label("The invitation").input_value())
    fill_account(invited, "secretary")
    press(invited, "Accept")
    expect(heading(invited)).to_have_text("The desk")
    expect(invited.get_by_role("heading", name="Harbour Club")).to_be_visible()


def test_the_sheet_prints_with_its_code_and_without_the_site_around_it(demo, officer):
    officer.goto("/desk/clubs/harbour-club")
    follow(officer, "Sheet to print")
    expect(officer.get_by_role("button", name="Print")).to_be_visible()
    officer.emulate_media(media="print")
    expect(officer.get_by_role("img", name="QR code")).to_be_visible()
    expect(officer.get_by_text(demo.link("join"))).to_be_visible()
    expect(officer.get_by_role("link")).to_have_count(0)
    assert b"/Count 1" in officer.pdf(format="A4")
