"""Real mail servers, each on a loopback port of its own."""

import grp
import imaplib
import os
import pwd
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack, contextmanager
from email import message_from_bytes, policy
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import trustme
from aiosmtpd.controller import Controller

from formbook.site.mail.service import do_what_is_due
from tests.conftest import cannot_run
from tests.site.mail.emails import ADDRESS

HOST = "127.0.0.1"
PASSWORD = "mailbox-s3cret"


def free_port():
    with socket.create_server((HOST, 0)) as free:
        return free.getsockname()[1]


def eventually(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


def link_in(mail, page):
    """The path of a link in a message's text."""
    return re.search(rf"https?://[^/\s]+(/{page}\S*)", mail.get_content())[1]


class Postbox:
    """An SMTP server that keeps what it is sent. `refusals` are its replies to some addresses."""

    def __init__(self, **options):
        self.port, self.mails, self.refusals = free_port(), [], {}
        self.url = f"smtp+plain://{HOST}:{self.port}"
        self._options, self._controller = options, None

    def __enter__(self):
        self._controller = Controller(self, HOST, self.port, server_hostname=HOST, **self._options)
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    @contextmanager
    def down(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.refusals.get(address) == "hang up":
            server.transport.close()
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        content = envelope.content.replace(b"\r\n", b"\n")
        self.mails.append(message_from_bytes(content, policy=policy.default))
        return "250 OK"

    def to(self, address):
        return [mail for mail in self.mails if mail["To"] == address]

    def collect(self):
        """Has the site do a round of its tasks, and gives what that sent, by address."""
        already = len(self.mails)
        do_what_is_due(Event())
        new = {mail["To"]: mail for mail in self.mails[already:]}
        assert len(new) == len(self.mails) - already
        return new


class Authority:
    """A certificate for loopback, from an authority that nothing trusts until it is told to."""

    def __init__(self, folder):
        authority = trustme.CA()
        self.file, self.server_file = folder / "authority.pem", folder / "server.pem"
        authority.cert_pem.write_to_path(self.file)
        authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(self.server_file)

    def context(self):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self.server_file)
        return context


_DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = {host}
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_failure_delay = 0
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:~/mail
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/home
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Dovecot(ExitStack):
    def __enter__(self):
        self._program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
        if not self._program:
            cannot_run("Dovecot is not installed.")
        # It won't keep mail as root, and another user may not be able to reach TMPDIR.
        user = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
        self._folder = folder = Path(self.enter_context(TemporaryDirectory(dir="/tmp")))
        shutil.chown(folder, user.pw_uid, user.pw_gid)
        self.authority = Authority(folder)
        self.port, self.tls_port = free_port(), free_port()
        self.url = f"imap+plain://{HOST}:{self.port}"
        (folder / "dovecot.conf").write_text(
            _DOVECOT.format(
                folder=folder,
                host=HOST,
                port=self.port,
                tls_port=self.tls_port,
                user=user.pw_name,
                group=grp.getgrgid(user.pw_gid).gr_name,
                password=PASSWORD,
            )
        )
        process = subprocess.Popen([self._program, "-F", "-c", folder / "dovecot.conf"])
        self.enter_context(process)
        self.callback(process.terminate)
        eventually(lambda: process.poll() is not None or self._is_listening())
        assert process.poll() is None, "Dovecot did not start."
        return self

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    @contextmanager
    def inbox(self):
        with imaplib.IMAP4(HOST, self.port, timeout=30) as box:
            box.login(ADDRESS, PASSWORD)
            box.select()
            yield box

    def deliver(self, *raws, flags=None, arrived=None):
        with self.inbox() as box:
            for raw in raws:
                assert box.append("INBOX", flags, arrived, raw)[0] == "OK"

    def file_with(self, content):
        files = (self._folder / "home").rglob("*/*,S=*")
        return next(file for file in files if content in file.read_bytes())

    def unread(self):
        with self.inbox() as box:
            return len(box.search(None, "UNSEEN")[1][0].split())
