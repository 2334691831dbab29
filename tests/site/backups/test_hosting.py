"""The compose file's command, behind real Caddy with the Caddyfile, all on loopback."""

import json
import os
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

import yaml

from tests.conftest import cannot_run
from tests.running import running
from tests.site.mail.servers import eventually
from tests.site.processes import Server
from tests.site.routes import PASSWORD
from tests.site.support import filled_in

ROOT = Path(__file__).parents[3]
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
CADDYFILE = (ROOT / "Caddyfile").read_text()
DOMAIN = "ratings.example.org"
MEBIBYTE = 1 << 20


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    return found or cannot_run(f"{name} is not installed.")


def start_service(installation, domain):
    service = SERVICES["formbook"]
    command = re.sub(r"\$\{FORMBOOK_DOMAIN.*?\}", domain, service["command"])
    _, *arguments = shlex.split(command.replace("0.0.0.0", "127.0.0.1"))
    installation.environment |= service["environment"]
    return Server(installation.start(*arguments, "--port", 0, stderr=None))


def start_caddy(stack, home, plain, secure, upstream):
    """Returns the file of Caddy's own root certificate, which nothing else is told to trust."""
    here = (
        "admin off\nlocal_certs\nskip_install_trust\ndefault_bind 127.0.0.1\n"
        f"http_port {plain}\nhttps_port {secure}"
    )
    config = CADDYFILE.replace("admin off", here).replace("formbook:8000", f"127.0.0.1:{upstream}")
    home.mkdir()
    (home / "Caddyfile").write_text(config)
    place = {"cwd": home, "env": {"HOME": str(home), "FORMBOOK_DOMAIN": "127.0.0.1"}}
    adapted = json.loads(subprocess.check_output([program("caddy"), "adapt"], **place))
    apps = adapted["apps"]
    assert adapted["admin"]["disabled"]
    assert not apps["pki"]["certificate_authorities"]["local"]["install_trust"]
    issuers = [each["issuers"] for each in apps["tls"]["automation"]["policies"]]
    assert issuers == [[{"module": "internal"}]]
    assert [each["listen"] for each in apps["http"]["servers"].values()] == [
        [f"127.0.0.1:{secure}"]
    ]
    stack.enter_context(running([program("caddy"), "run"], **place))
    root = home / ".local/share/caddy/pki/authorities/local/root.crt"

    def is_serving():
        with suppress(OSError, URLError):
            return Browser(f"https://127.0.0.1:{secure}", root).open("/healthz").status == 200

    eventually(is_serving)
    return root


class Browser:
    def __init__(self, address, authority=None):
        context = ssl.create_default_context(cafile=authority)
        self.address, self.cookies = address, CookieJar()
        self._opener = build_opener(
            ProxyHandler({}), HTTPSHandler(context=context), HTTPCookieProcessor(self.cookies)
        )

    def open(self, path, body=None, **headers):
        request = Request(self.address + path, body, {"Origin": self.address, **headers})
        try:
            reply = self._opener.open(request, timeout=120)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            reply.text = reply.read().decode(errors="replace")
        return reply

    def submit(self, path, form, **headers):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.open(path).text)[1]
        return self.open(path, urlencode(form | {"csrfmiddlewaretoken": token}).encode(), **headers)


def test_the_site_works_behind_caddy(installation, tmp_path, capfd):
    (tmp_path / "results.csv").write_text("date,winner,loser,length\n2025-01-01,Ann,Bob,5\n")
    installation.run("site", "import", tmp_path / "results.csv", "--club", "North")
    plain, secure = free_ports(2)
    server = start_service(installation, f"127.0.0.1:{secure}")
    authority = start_caddy(installation, tmp_path / "caddy", plain, secure, server.port)
    address = f"https://127.0.0.1:{secure}"

    with closing(HTTPConnection("127.0.0.1", plain)) as link:
        link.request("GET", "/results?page=2")
        assert link.getresponse().headers["Location"] == "https://127.0.0.1/results?page=2"

    invitation = installation.run("site", "invite").out.strip()
    account = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD}
    Browser(address, authority).submit(invitation, account)
    admin = Browser(address, authority)
    desk = admin.submit("/sign-in", {"username": "admin", "password": PASSWORD})
    assert desk.url == f"{address}/desk"
    assert "max-age" in desk.headers["Strict-Transport-Security"]

    join = re.search(rf"{address}(/join/[\w-]+)", admin.open("/desk/clubs/north").text)[1]
    member = Browser(address, authority)
    member.open(join)
    reported = member.submit("/clubs/north/report", filled_in("Bob", "Ann"))
    assert reported.url == f"{address}/matches/2"
    assert server.get("/api/v1/matches")["total"] == 2
    assert {cookie.secure for cookie in [*admin.cookies, *member.cookies]} == {True}

    assert admin.open("/desk/site/backup").text.startswith("PK")
    refused = admin.open(join, bytes(MEBIBYTE + 1), Referer=address + join)
    # Caddy 2.6 calls this a fault of the gateway. Either way the site never got the body.
    assert refused.status in (413, 502)
    assert not refused.text
    assert join not in capfd.readouterr().err
    # It gets as far as the site, which finds that it is no form of its own.
    upload = admin.open("/desk/site", bytes(50 * MEBIBYTE), **{"Content-Type": "text/csv"})
    assert "That form had expired" in upload.text

    # Claiming to come from somewhere new each time earns no more tries at a password.
    guesser, guess = Browser(address, authority), {"username": "admin", "password": "wrong"}
    tries = [
        guesser.submit("/sign-in", guess, **{"X-Forwarded-For": f"127.0.1.{number}"}).status
        for number in range(10)
    ]
    assert tries[-1] == 429


def test_only_caddy_is_open_to_the_world_and_it_finds_the_site():
    formbook, caddy = SERVICES["formbook"], SERVICES["caddy"]
    assert "ports" not in formbook
    assert {"80:80", "443:443"} <= set(caddy["ports"])
    assert "reverse_proxy formbook:8000" in CADDYFILE
    assert "--port" not in formbook["command"]
    assert re.findall(r"\{\$(\w+)\}", CADDYFILE) == list(caddy["environment"])
    steps = (ROOT / formbook["build"]["dockerfile"]).read_text()
    assert formbook["volumes"] == ["data:" + re.search(r"FORMBOOK_DATA=(\S+)", steps)[1]]


def test_djangos_deployment_check_is_clean(installation):
    environment = installation.environment | {"FORMBOOK_URL": f"https://{DOMAIN}"}
    check = ["check", "--deploy", "--fail-level", "WARNING", "--settings", "formbook.site.settings"]
    environment["FORMBOOK_DATA"] = str(installation.data)
    done = subprocess.run(
        [sys.executable, "-m", "django", *check], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
