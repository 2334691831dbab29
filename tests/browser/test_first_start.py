import re

from playwright.sync_api import expect

from tests.browser.server import serving
from tests.browser.steps import fill_account, follow, heading, press, report_newcomers, row


def test_from_an_empty_folder_to_a_private_site_with_a_table(phone, tmp_path):
    with serving("--data", tmp_path) as server:
        admin, member = phone(server, timezone_id="Europe/Lisbon"), phone(server)
        admin.goto("/")
        expect(heading(admin)).to_have_text("Not set up yet")

        admin.goto(server.link("invitation"))
        expect(admin.get_by_role("radio", name="Backgammon.")).to_be_checked()
        fill_account(admin, "admin", "short")
        admin.get_by_label("Club's name").fill("Corner Club")
        press(admin, "Open the site")
        expect(admin.get_by_label("Password again")).to_have_accessible_description(
            re.compile("too short")
        )
        expect(admin.get_by_label("Club's name")).to_have_value("Corner Club")
        fill_account(admin, "admin")
        press(admin, "Open the site")
        expect(admin.get_by_label("Time zone")).to_have_value("Europe/Lisbon")

        member.goto("/")
        expect(member.get_by_text("No rated match yet.")).to_be_visible()
        member.goto(admin.get_by_label("Member link", exact=True).input_value())
        report_newcomers(member, "Alder", "Birch")
        follow(member, "See the table")
        expect(row(member, "Alder")).to_contain_text("1522?")
        expect(row(member, "Birch")).to_contain_text("1478?")
        # With one club and one game there is nothing to choose.
        expect(member.get_by_role("main").get_by_role("navigation")).to_have_count(0)
        assert member.goto(server.link("invitation")).status == 404

        admin.goto("/desk/site")
        admin.get_by_label("Private").check()
        press(admin, "Save")
        expect(admin.get_by_role("status")).to_have_text("Saved.")
        stranger = phone(server)
        stranger.goto("/")
        expect(stranger.get_by_text("This site is private.")).to_be_visible()
        member.goto("/")
        expect(row(member, "Alder")).to_be_visible()
