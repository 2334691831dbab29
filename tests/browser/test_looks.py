"""Every kind of page, on the narrowest phone, in light and dark."""

import pytest
from playwright.sync_api import expect

from tests.browser.layout import faults_of
from tests.browser.steps import dispute, follow, press, report_newcomers

LONG_NAME = "Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch" * 2
_LEFT_EDGE = """(element, words) => {
  const text = element.firstChild, start = text.data.indexOf(words), range = new Range();
  range.setStart(text, start);
  range.setEnd(text, start + words.length);
  return range.getBoundingClientRect().left;
}"""


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/clubs/riverside", 200),
        ("/?as_of=never&q=merl", 400),
        ("/results?page=999", 200),
        ("/players/14?club=harbour-club", 200),
        ("/head-to-head?a=1&b=2", 200),
        ("/report", 200),
        ("/sign-in", 200),
        ("/nowhere", 404),
    ],
)
def test_a_visitors_pages(phone, demo, path, status):
    page = phone(demo)
    assert page.goto(path).status == status
    assert faults_of(page) == []


@pytest.mark.parametrize(
    "path",
    [
        "",
        "/password",
        "/clubs/harbour-club",
        "/clubs/harbour-club/sheet",
        "/clubs/harbour-club/forecasts",
        "/matches/5/move",
    ],
)
def test_an_officers_pages(officer, path):
    assert officer.goto(f"/desk{path}").ok
    assert faults_of(officer) == []


@pytest.mark.parametrize(
    "path",
    [
        "/desk/site",
        "/desk/site/new-game",
        "/desk/site/games/darts/system",
        "/clubs/games-room/report?shape=teams",
        "/clubs/games-room/report?shape=field",
    ],
)
def test_an_admins_pages(admin, path):
    assert admin.goto(path).ok
    for summary in admin.locator("summary").all():
        summary.click()
    assert faults_of(admin) == []


def test_an_invitation(phone, demo, officer):
    officer.goto("/desk/clubs/harbour-club")
    press(officer, "Invite an officer")
    link = officer.get_by_label("The invitation").input_value()
    assert faults_of(officer) == []
    invited = phone(demo)
    invited.goto(link)
    assert faults_of(invited) == []


def test_a_report_that_comes_back_with_faults(member):
    member.get_by_label("Winner, by name").fill("Ospray")
    press(member, "Record the result")
    expect(member.get_by_role("alert")).to_contain_text("Nothing is saved yet.")
    assert faults_of(member) == []


def test_a_very_long_name_wherever_it_appears(officer):
    officer.goto("/report")
    report_newcomers(officer, LONG_NAME, "O'Neil, Jr")
    match = officer.url
    faults = {"match": faults_of(officer)}
    for page, link in (
        ("player", officer.get_by_role("link", name=LONG_NAME)),
        ("recap", officer.locator(".standfirst a")),
        ("correction", officer.get_by_role("link", name="Correct")),
        ("void", officer.get_by_role("link", name="Void")),
    ):
        officer.goto(match)
        link.click()
        faults[page] = faults_of(officer)
    officer.goto("/?q=Llanfair")
    expect(officer.get_by_role("rowheader")).to_have_text([LONG_NAME])
    faults["table"] = faults_of(officer)
    assert not any(faults.values()), faults


@pytest.mark.parametrize("role", ["officer", "admin"], ids=["with lengths", "without"])
def test_on_a_phone_each_side_of_a_result_has_a_line_and_the_changes_align(request, role):
    page, winner = request.getfixturevalue(role), "Александра Преображенская"
    page.goto("/report")
    report_newcomers(page, winner, "שלמה בן־אברהם")
    page.goto("/results")
    result = page.get_by_role("link", name=winner)
    name, verb = (result.get_by_text(text).bounding_box() for text in (winner, "beat"))
    won, lost = (change.bounding_box() for change in result.locator("small").all())
    assert name["height"] < 2 * verb["height"]
    assert verb["x"] == name["x"]
    assert verb["y"] >= name["y"] + name["height"]
    assert won["x"] + won["width"] == pytest.approx(lost["x"] + lost["width"], abs=0.5)


def lines_of(element):
    return element.evaluate("(element) => element.getClientRects().length")


def left_edge(element, words):
    return element.evaluate(_LEFT_EDGE, words)


def test_a_long_surname_stays_whole_in_a_phones_table(member):
    report_newcomers(member, "Wolfeschlegelstein", "Sivaramakrishnan")
    member.goto("/")
    for name in ("Wolfeschlegelstein", "Sivaramakrishnan"):
        assert lines_of(member.get_by_role("link", name=name)) == 1


def test_a_typed_line_keeps_its_order_around_right_to_left_names(officer):
    words = ["דנה כהן", "beat", "علي", "7-9"]
    officer.goto("/desk/clubs/harbour-club/paste")
    officer.get_by_label("The results").fill(" ".join(words) + "?")
    press(officer, "See how they read")
    line = officer.get_by_role("alert").locator("b")
    assert sorted(words, key=lambda word: left_edge(line, word)) == words


def test_an_officer_sees_why_a_result_is_disputed_while_correcting_it(new_member, officer):
    winner, loser = new_member(), new_member()
    report_newcomers(winner, "Dotterel", "Stint")
    loser.goto(winner.url)
    dispute(loser, "It was to 7")
    expect(loser.get_by_role("main")).not_to_contain_text("It was to 7")
    officer.goto(winner.url)
    expect(officer.get_by_role("main")).to_contain_text("Disputed by a member")
    follow(officer, "Correct")
    expect(officer.locator(".warning")).to_contain_text("It was to 7")
    officer.goto(winner.url)
    press(officer, "It stands")
