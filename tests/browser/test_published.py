"""The static site, on a plain web server under a sub-path, and from a disk."""

import os
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import urldefrag

import pytest
from playwright.sync_api import expect

from tests.browser.steps import heading

CLUBS = {
    "North": "2025-01-10,Ann,Bob,5\n2025-01-17,Bob,Ann,5\n",
    "South": "2025-01-12,Cy,Ann,7\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A web server's folder, with the site in club/ratings."""
    work = tmp_path_factory.mktemp("published")
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("DATABASE_URL", "FORMBOOK_"))
    }
    run = partial(subprocess.run, cwd=work, env=environment, check=True)
    for club, rows in CLUBS.items():
        (work / "results.csv").write_text(f"date,winner,loser,length\n{rows}")
        run([sys.executable, "-m", "formbook", "site", "import", "results.csv", "--club", club])
    run([sys.executable, "-m", "formbook", "site", "publish", "www/club/ratings"])
    return work / "www"


@pytest.fixture
def host(root):
    handler = partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield SimpleNamespace(address=f"http://127.0.0.1:{server.server_port}/club/ratings")
        server.shutdown()


@pytest.fixture
def disk(root):
    return SimpleNamespace(address=(root / "club" / "ratings").as_uri())


@pytest.mark.parametrize("where", ["host", "disk"])
def test_from_the_table_to_a_matchs_arithmetic(where, phone, request):
    site = request.getfixturevalue(where)
    page = phone(site)
    page.goto(f"{site.address}/index.html")
    page.get_by_role("link", name="North").click()
    page.get_by_role("link", name="Ann", exact=True).click()
    rows = page.locator(".history tbody tr")
    switch = page.get_by_role("switch", name="Hide matches played elsewhere")
    for is_on, count in ((False, 3), (True, 2), (False, 3)):
        expect(switch).to_be_checked(checked=is_on)
        expect(rows).to_have_count(count)
        switch.click()
    page.get_by_role("link", name="Beat Bob").click()
    expect(heading(page)).to_have_text("Ann beat Bob")
    # Two newcomers in a match to 5: 4 · 5 · √5 · ½.
    expect(page.locator(".working").first).to_contain_text("22.3607")
    expect(page.locator(".masthead")).to_have_css("display", "grid")


def test_every_link_leads_to_a_page_under_the_sub_path(phone, host):
    page, to_visit = phone(host), [f"{host.address}/"]
    seen = set(to_visit)
    while to_visit:
        address = to_visit.pop()
        assert address.startswith(f"{host.address}/")
        if address.endswith(".csv"):
            assert page.request.get(address).ok
            continue
        assert page.goto(address).ok, address
        links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
        found = {urldefrag(link).url for link in links}
        to_visit += found - seen
        seen |= found
    assert f"{host.address}/matches/3/index.html" in seen
