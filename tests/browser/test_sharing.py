"""The Share button, and a club's own website on another origin."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

# The headless browser has no Share sheet.
_SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async ({ files: [file], text }) => {
  const { width, height } = await createImageBitmap(file);
  window.shared = { type: file.type, width, height, text };
};
"""


@contextmanager
def website(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_share_hands_over_the_card_and_the_link(phone, demo):
    page = phone(demo)
    page.add_init_script(_SHARE_SHEET)
    page.goto("/")
    with page.expect_response("**/card.png*"):
        page.get_by_role("button", name="Share").click()
    while not (shared := page.evaluate("window.shared")):
        page.wait_for_timeout(20)
    assert (shared["type"], shared["width"], shared["height"]) == ("image/png", 1200, 630)
    assert shared["text"].endswith(f"\n{demo.address}/")


def test_without_javascript_there_is_a_link_to_the_card(phone, demo):
    page = phone(demo, java_script_enabled=False)
    page.goto("/")
    expect(page.get_by_role("button", name="Share")).to_be_hidden()
    link = page.get_by_role("link", name="Picture to share").get_attribute("href")
    assert page.request.get(link).headers["content-type"] == "image/png"


def test_another_website_can_frame_the_table_and_read_the_api(phone, demo, chromium, tmp_path):
    page = phone(demo)
    page.goto("/")
    page.get_by_text("Put this on a website").click()
    code = page.get_by_label("Paste this into").input_value()
    (tmp_path / "index.html").write_text(f'{code}<iframe src="{demo.address}/"></iframe>')
    with website(tmp_path) as address, chromium.new_context() as context:
        page = context.new_page()
        # The second time, the embed comes from the site's cache.
        for _ in range(2):
            page.goto(address)
            embed, whole_page = page.frames[1:]
            expect(embed.locator("tbody tr")).to_have_count(10)
        assert embed.evaluate("document.documentElement.scrollHeight <= innerHeight")
        assert not whole_page.locator("table").count()
        read = "([url, options]) => fetch(url, options).then((r) => r.status, () => 'refused')"
        tries = [{}, {"credentials": "include"}, {"headers": {"Authorization": "Bearer x"}}]
        answers = [page.evaluate(read, [f"{demo.address}/api/v1/clubs", each]) for each in tries]
        assert answers == [200, "refused", "refused"]
