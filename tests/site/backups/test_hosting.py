"""The manual's service and proxy, run as they are written there."""

import os
import re
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from http.cookiejar import CookieJar
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

import pytest
import trustme

from tests.conftest import cannot_run
from tests.site.processes import Server
from tests.site.routes import PASSWORD
from tests.site.support import filled_in

MANUAL = (Path(__file__).parents[3] / "docs" / "hosting.md").read_text(encoding="utf-8")
DOMAIN = "ratings.example.org"
MEBIBYTE = 1 << 20


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", MANUAL, re.M | re.S)[1]


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def start_service(installation, host):
    command = re.search(r"^ExecStart=\S+ (.*)", block("ini"), re.M)[1]
    command = command.replace("--data /var/lib/formbook", "").replace("8000", "0")
    return Server(installation.start(*shlex.split(command.replace(DOMAIN, host)), stderr=None))


def program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    return found or cannot_run(f"{name} is not installed.")


def as_in_the_manual(start):
    name, *arguments = shlex.split(re.search(rf"^    ({start}[^&\n]*)", MANUAL, re.M)[1])
    return [program(name), *arguments]


def start_nginx(stack, authority, plain, secure, upstream):
    # Started by root, its workers run as another user, who must reach its temporary files.
    work = Path(stack.enter_context(TemporaryDirectory()))
    work.chmod(0o711)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_pem.write_to_path(work / "privkey.pem")
    certificate.cert_chain_pems[0].write_to_path(work / "fullchain.pem")
    config = block("nginx")
    for written, here in {
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        f"/etc/letsencrypt/live/{DOMAIN}": str(work),
        f"https://{DOMAIN}": f"https://127.0.0.1:{secure}",
    }.items():
        assert written in config
        config = config.replace(written, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (work / "nginx.conf").write_text(
        f"daemon off; pid pid; events {{}} http {{ access_log off; {scratch} {config} }}"
    )
    here = ["-p", work, "-c", "nginx.conf", "-e", "stderr"]
    subprocess.run([*as_in_the_manual("nginx -t"), *here], check=True)
    nginx = subprocess.Popen([program("nginx"), *here])
    stack.enter_context(nginx)
    stack.callback(nginx.terminate)
    while nginx.poll() is None:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", secure)):
            return
        time.sleep(0.05)
    pytest.fail("nginx did not start.")


class Browser:
    def __init__(self, address, authority):
        authority.configure_trust(context := ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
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

    def status_of_upload(self, path, size):
        """nginx refuses by the stated length, before the body is sent."""
        return self.open(path, b"", **{"Content-Length": str(size)}).status


def test_the_site_works_behind_the_manuals_proxy(installation, tmp_path):
    (tmp_path / "results.csv").write_text("date,winner,loser,length\n2025-01-01,Ann,Bob,5\n")
    installation.run("site", "import", tmp_path / "results.csv", "--club", "North")
    (plain, secure), authority = free_ports(2), trustme.CA()
    server = start_service(installation, f"127.0.0.1:{secure}")
    start_nginx(installation, authority, plain, secure, server.port)
    address = f"https://127.0.0.1:{secure}"

    with closing(HTTPConnection("127.0.0.1", plain)) as link:
        link.request("GET", "/results?page=2")
        assert link.getresponse().headers["Location"] == f"{address}/results?page=2"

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
    assert admin.status_of_upload("/clubs/north/report", MEBIBYTE + 1) == 413
    assert admin.status_of_upload("/desk/site", 52 * MEBIBYTE) == 413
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


def test_the_service_is_set_up_in_a_folder_that_stands_for_root(tmp_path):
    units, installed = tmp_path / "etc/systemd/system", tmp_path / "opt/formbook/bin"
    units.mkdir(parents=True)
    installed.mkdir(parents=True)
    shutil.copy(Path(sys.executable).with_name("formbook"), installed)
    (units / "formbook.service").write_text(block("ini"))
    for file in ("passwd", "group"):
        (tmp_path / "etc" / file).touch()

    subprocess.run([*as_in_the_manual("useradd"), "--prefix", tmp_path], check=True)
    user, *_, home, _ = (tmp_path / "etc/passwd").read_text().split(":")
    assert f"\nUser={user}\n" in block("ini")
    assert f" --data {home} " in block("ini")

    verify = [program("systemd-analyze"), "verify", "--recursive-errors=no", "formbook.service"]
    subprocess.run([*verify, f"--root={tmp_path}"], check=True)
    enable = as_in_the_manual("systemctl enable")
    # Even with --root, that would ask this machine's own systemd to start it.
    enable.remove("--now")
    subprocess.run([*enable, f"--root={tmp_path}"], check=True)
    assert (units / "multi-user.target.wants/formbook.service").is_symlink()


def test_djangos_deployment_check_is_clean(installation):
    environment = installation.environment | {"FORMBOOK_URL": f"https://{DOMAIN}"}
    check = ["check", "--deploy", "--fail-level", "WARNING", "--settings", "formbook.site.settings"]
    environment["FORMBOOK_DATA"] = str(installation.data)
    done = subprocess.run(
        [sys.executable, "-m", "django", *check], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
