"""A whole cup, from an officer's phone, the players' phones and a television."""

from playwright.sync_api import expect

from tests.browser.layout import faults_of
from tests.browser.steps import follow, heading, press

ON_PHONES = ["Jackdaw", "Kestrel", "Linnet"]
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}
WITHIN_FIVE_SECONDS = {"timeout": 5000}


def test_a_cup_of_13(phone, own_demo):
    server, cookies = own_demo
    officer = phone(server, storage_state=cookies)
    officer.goto("/desk/clubs/harbour-club/new-event")
    officer.get_by_label("Name", exact=True).fill("Friday Cup")
    officer.get_by_label("With a consolation").uncheck()
    officer.locator(".event-form button").click()
    expect(heading(officer)).to_have_text("Friday Cup")
    event = officer.url.partition("/desk")[2]

    phones = {name: phone(server) for name in ON_PHONES}
    for name, page in phones.items():
        page.goto(server.link("join"))
        press(page, name)
        expect(page.get_by_text("You are checked in.")).to_be_visible()
    officer.reload()
    for name in (
        "Avocet",
        "Bittern",
        "Curlew",
        "Dunlin",
        "Egret",
        "Fulmar",
        "Gannet",
        "Heron",
        "Ibis",
    ):
        officer.get_by_label(name, exact=True).check()
    officer.get_by_label("Someone else, or a walk-in").fill("Rava")
    press(officer, "Make the draw")

    television = phone(server, **TELEVISION)
    television.goto(f"{event}/screen")
    expect(television.locator(".boards li")).to_have_count(5)
    expect(television.locator(".chance")).to_have_count(13)
    reporter = phones["Jackdaw"]
    for _ in range(12):
        names = television.locator(".boards li").first.locator("bdi").all_inner_texts()
        winner = min(names, key=lambda name: (name not in phones, name))
        loser = next(name for name in names if name != winner)
        if page := phones.get(winner):
            # The match has come to this phone by itself.
            expect(page.locator(".call b")).to_contain_text(f"against {loser}, to ")
            page.get_by_role("button", name="I won").tap()
        else:
            reporter.goto(event)
            reporter.locator(".boards li", has_text=winner).get_by_role("link").tap()
            reporter.get_by_role("button", name=f"{winner} won").tap()
        latest = television.locator(".latest li").first
        expect(latest).to_have_text(f"{winner} beat {loser}", **WITHIN_FIVE_SECONDS)

    expect(television.locator(".champion a")).to_have_text("Jackdaw")
    follow(reporter, "Events")
    expect(reporter.get_by_role("link", name="Jackdaw Friday Cup")).to_contain_text("13 players")


def test_the_television_outlasts_a_lost_network(phone, own_demo):
    server, _ = own_demo
    television, member = phone(server, **TELEVISION), phone(server)
    television.goto("/events/2/screen")
    television.context.set_offline(True)
    expect(television.get_by_text("No connection.")).to_be_visible()
    member.goto(server.link("join"))
    member.goto("/events/2")
    member.get_by_role("link", name="Result", exact=True).first.tap()
    winner = member.locator(".outcomes bdi").first.inner_text()
    member.get_by_role("button", name=f"{winner} won").tap()
    television.context.set_offline(False)
    latest = television.locator(".latest li").first
    expect(latest).to_contain_text(f"{winner} beat", **WITHIN_FIVE_SECONDS)
    expect(television.get_by_text("No connection.")).to_be_hidden()


def test_an_event_s_pages_are_readable_on_the_narrowest_phone(member):
    for path in ("/events", "/events/1", "/events/2", "/events/2/play", "/events/2/play?who=me"):
        member.goto(path)
        assert faults_of(member) == [], path
