"""Things that people do on the site, and ways to read what they then see."""

from playwright.sync_api import expect

PASSWORD = "a long enough password"
# FIBS gives a newcomer K = 5, so an even match to 5 moves 4 × 5 × √5 × ½ points.
WON, LOST = "+22.4", "−22.4"


def press(within, name):
    _click(within.get_by_role("button", name=name, exact=True))


def follow(within, name):
    _click(within.get_by_role("link", name=name, exact=True))


def _click(target):
    target.click()
    # The next page's scripts must be listening before anything is typed into it.
    target.page.wait_for_load_state()


def heading(page):
    return page.get_by_role("heading", level=1)


def row(page, name):
    """A player's row in the page's first table."""
    table = page.get_by_role("table").first
    return table.get_by_role("row").filter(has=page.get_by_role("rowheader", name=name, exact=True))


def side(page, legend):
    return page.get_by_role("group", name=legend, exact=True)


def chip(page, legend, name):
    return side(page, legend).get_by_label(name, exact=True)


def add_newcomer(page, legend, name, box=0):
    side(page, legend).get_by_role("textbox").nth(box).fill(name)
    side(page, legend).get_by_role("radio", name=f"Add {name}").check()


def report_newcomers(page, winner, loser):
    """From the report form to the new match's page."""
    add_newcomer(page, "Winner", winner)
    add_newcomer(page, "Loser", loser)
    press(page, "Record the result")
    expect(heading(page)).to_have_text(f"{winner} beat {loser}")


def report_regulars(page, winner, loser):
    chip(page, "Winner", winner).check()
    chip(page, "Loser", loser).check()
    press(page, "Record the result")


def search_table(page, name):
    page.goto("/")
    page.get_by_text("Find a name, or an earlier day").click()
    page.get_by_label("Find a name").fill(name)
    press(page, "Show")


def sign_in(page, username, password):
    page.goto("/sign-in")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")
    expect(heading(page)).to_have_text("The desk")


def fill_account(page, username, password=PASSWORD):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_label("Password again").fill(password)


def found_club(page, name="Points"):
    """From a new site's first page."""
    fill_account(page, "admin")
    page.get_by_label("Club's name").fill(name)
    press(page, "Open the site")
    expect(heading(page)).to_have_text(f"Settings {name}")


def dispute(member, reason):
    """On the match's page."""
    member.get_by_text("Dispute this result").tap()
    member.get_by_label("Reason").fill(reason)
    press(member, "Send to the officers")
