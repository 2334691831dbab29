"""Two servers on one database, each with its own cache, while other processes write."""

import re
from contextlib import closing
from http.client import HTTPConnection

from tests.site.processes import Server

FILE = "date,winner,loser,length\n2025-01-10,Ann,Bob,5\n"
MODELS = "from formbook.site.clubs.models import *\n"


def cookie_from(server: Server, path):
    with closing(HTTPConnection("127.0.0.1", server.port)) as link:
        link.request("GET", path)
        return link.getresponse().headers["Set-Cookie"].partition(";")[0]


def test_neither_server_shows_a_stale_page_or_anothers(installation, tmp_path):
    (tmp_path / "results.csv").write_text(FILE, encoding="utf-8")
    assert not installation.run("site", "import", tmp_path / "results.csv", "--club", "North").code
    token = {"Authorization": f"Bearer {installation.run('site', 'token').out.strip()}"}
    installation.python(f"{MODELS}Club.objects.update(member_key='k' * 24)")
    assert not installation.run("site", "backup", tmp_path / "early.backup").code
    one, other = servers = installation.serve(2)
    member = {"Cookie": cookie_from(one, f"/join/{'k' * 24}")}

    def seen(pattern, path="/", headers=None):
        """Each server is asked twice, so that the second answer is a kept one."""
        replies = [server.call("GET", path, headers=headers) for server in servers * 2]
        (found,) = {(status, *re.findall(pattern, str(text))) for status, text in replies}
        return found

    def beats_ann(server, name):
        result = {"club": "north", "winner": {"new": name}, "loser": "Ann"}
        assert server.call("POST", "/api/v1/matches", result, token)[0] == 201

    names = r">(Cy|Di|Ed)<"
    assert seen(names) == (200,)
    beats_ann(one, "Cy")
    assert seen(names) == (200, "Cy")

    # After the restore, another match brings the counter back to the same number.
    assert not installation.run("site", "restore", tmp_path / "early.backup", "--replace").code
    beats_ann(other, "Di")
    assert seen(names) == (200, "Di")

    for language in ("de", "en", "ja"):
        assert seen('<html lang="(..)', headers={"Accept-Language": language}) == (200, language)
    for me, name in ((1, "Ann"), (2, "Bob")):
        assert seen(r"<h1>(\w+)", "/me", {"Cookie": f"me={me}"}) == (200, name)

    installation.python(f"{MODELS}Site(pk=1, private=True).save()")
    assert seen(names, headers=member) == (200, "Di")
    assert seen(names) == (302,)
    assert seen("'Di'", "/api/v1/ratings", token) == (200, "'Di'")
    installation.python(
        f"{MODELS}Token.objects.update(revoked=True); Club.objects.update(member_key='')"
    )
    assert seen(names, headers=member) == (302,)
    assert seen("'Di'", "/api/v1/ratings", token) == (401,)
