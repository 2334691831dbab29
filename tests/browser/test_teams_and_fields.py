"""TrueSkill's figures for newcomers are those of Moserware's Skills test suite."""

from playwright.sync_api import expect

from tests.browser.steps import add_newcomer, chip, follow, heading, press, row, side


def open_form(admin, kind):
    admin.goto("/report")
    follow(admin, kind)


def save_correction(admin):
    admin.get_by_label("Reason for the correction").fill("The sheet was misread")
    press(admin, "See who moves")
    press(admin, "Save the correction")


def test_a_draw(admin):
    open_form(admin, "One against one")
    add_newcomer(admin, "Winner", "Alder")
    add_newcomer(admin, "Loser", "Birch")
    admin.get_by_label("It was a draw").check()
    press(admin, "Record the result")
    expect(heading(admin)).to_have_text("Alder drew with Birch")
    expect(row(admin, "Alder").get_by_role("cell")).to_have_text(["25.00", "0.00", "25.00", "1"])


def test_teams_are_reported_and_corrected(admin):
    open_form(admin, "Teams")
    for legend, names in (("Winners", ["Cedar", "Damson"]), ("Losers", ["Ginkgo", "Hazel"])):
        for box, name in enumerate(names):
            add_newcomer(admin, legend, name, box)
    press(admin, "Record the result")
    expect(row(admin, "Damson")).to_contain_text("28.11")

    follow(admin, "Correct")
    chip(admin, "Winners", "Hazel").check()
    chip(admin, "Losers", "Damson").check()
    save_correction(admin)
    expect(row(admin, "Damson")).to_contain_text("21.89")
    follow(admin, "Report")
    expect(side(admin, "Winners")).to_be_visible()


def test_a_field_is_reported_and_corrected(admin):
    open_form(admin, "A ranked field")
    add_newcomer(admin, "Side 1", "Juniper")
    press(admin, "Add more rows")
    add_newcomer(admin, "Side 2", "Larch")
    add_newcomer(admin, "Side 8", "Maple")
    press(admin, "Record the result")
    expect(heading(admin)).to_have_text("Juniper won a field of 3")
    expect(row(admin, "Juniper")).to_contain_text("31.68")

    follow(admin, "Correct")
    side(admin, "Side 1").get_by_label("Place").fill("4")
    save_correction(admin)
    expect(row(admin, "Juniper")).to_contain_text("18.32")

    # Only the arithmetic that was asked for is unfolded.
    follow(admin, "Maple")
    follow(admin, "Placed 2 of 3")
    expect(admin.locator("details[open] summary")).to_have_text(["Maple"])
