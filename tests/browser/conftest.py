"""Chromium, running sites, and a phone for each role.

Tests share the sites, so each brings players of its own. Every page that a test opens is watched
for script errors, breaches of the content security policy and requests to another host.
"""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.server import serving
from tests.browser.steps import found_club, sign_in
from tests.conftest import cannot_run

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
# Chromium logs a refused form's status as an error.
_REFUSED = "the server responded with a status of 4"
_OFFLINE = "ERR_INTERNET_DISCONNECTED"

expect.set_options(timeout=20_000)


# While Playwright runs, its event loop makes Django refuse queries. So it stops with this package.
@pytest.fixture(scope="package")
def chromium():
    # The headless shell, which is also Playwright's own choice, builds no window around each page.
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    program = os.environ.get("FORMBOOK_TEST_BROWSER") or found
    with sync_playwright() as playwright, _launch(playwright, program) as browser:
        yield browser


def _launch(playwright, program):
    for path in dict.fromkeys([program, None]):
        try:
            return playwright.chromium.launch(
                executable_path=path, args=["--disable-background-networking"]
            )
        except Error as error:
            cause = error.message.splitlines()[0]
    return cannot_run(f"No browser starts. Run `playwright install chromium`. {cause}")


@pytest.fixture
def phone(chromium):
    """Opens a site on a phone that has never seen it."""
    contexts, faults = [], []

    def open_site(server, **options):
        def note_message(message):
            is_refusal = _REFUSED in message.text and "/static/" not in message.location["url"]
            if message.type == "error" and not (is_refusal or _OFFLINE in message.text):
                faults.append(message.text)

        def note_request(request):
            if not request.url.startswith((f"{server.address}/", "data:")):
                faults.append(f"A request went to {request.url}")

        contexts.append(chromium.new_context(base_url=server.address, **PHONE | options))
        page = contexts[-1].new_page()
        page.on("console", note_message)
        page.on("request", note_request)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("response", lambda reply: reply.status < 500 or faults.append(reply.url))
        return page

    yield open_site
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def demo():
    with serving("--demo") as server:
        yield server


@pytest.fixture
def new_member(phone, demo):
    """Opens Harbour Club's member link, and then its report form."""

    def join(**options):
        page = phone(demo, **options)
        page.goto(demo.link("join"))
        page.goto("/clubs/harbour-club/report")
        return page

    return join


@pytest.fixture
def member(new_member):
    return new_member()


def _signed_in(chromium, demo):
    with chromium.new_context(base_url=demo.address) as context:
        sign_in(context.new_page(), demo.find(r"username (\S+)"), demo.find(r"password (\S+)"))
        return context.storage_state()


@pytest.fixture(scope="package")
def officer_cookies(chromium, demo):
    return _signed_in(chromium, demo)


@pytest.fixture(scope="module")
def own_demo(chromium):
    """A demo for tests that change what others expect, and its officer's cookies."""
    with serving("--demo") as server:
        yield server, _signed_in(chromium, server)


@pytest.fixture
def officer(phone, demo, officer_cookies):
    return phone(demo, storage_state=officer_cookies)


@contextmanager
def _new_site(chromium, folder, open_site):
    """The running site, and its admin's cookies."""
    with serving("--data", folder) as server:
        with chromium.new_context() as context:
            page = context.new_page()
            page.goto(server.link("invitation"))
            open_site(page)
            cookies = context.storage_state()
        yield server, cookies


def _open_games_room(page):
    page.get_by_label("Board games.").check()
    page.get_by_label("Game's name").fill("Darts")
    page.get_by_text("Choose the rating system").click()
    page.get_by_label("TrueSkill.").check()
    found_club(page, "Games Room")


@pytest.fixture(scope="package")
def games_room(chromium, tmp_path_factory):
    """A site whose one game has draws, teams and fields."""
    with _new_site(chromium, tmp_path_factory.mktemp("site"), _open_games_room) as site:
        yield site


@pytest.fixture
def admin(phone, games_room):
    server, cookies = games_room
    return phone(server, storage_state=cookies)


@pytest.fixture(scope="module")
def empty_club(chromium, tmp_path_factory):
    """Its tests must add no player."""
    with _new_site(chromium, tmp_path_factory.mktemp("site"), found_club) as site:
        yield site


@pytest.fixture
def founder(phone, empty_club):
    server, cookies = empty_club
    return phone(server, storage_state=cookies)
