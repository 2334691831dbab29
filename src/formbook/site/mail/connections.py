"""Reaching the mail servers, and saying what to change when that fails."""

import imaplib
import smtplib
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.mail.backends.smtp import EmailBackend
from imap_tools.errors import (
    ImapToolsError,
    MailboxFolderSelectError,
    MailboxFolderStatusError,
    MailboxLoginError,
    UnexpectedCommandStatusError,
)
from imap_tools.mailbox import BaseMailBox, MailBox, MailBoxStartTls, MailBoxUnencrypted

from formbook.site.mail_settings import PREFIX, Server

SECONDS_TO_WAIT = 20
# smtplib's errors and ssl's are among OSError's.
_FAULTS = (OSError, imaplib.IMAP4.error, ImapToolsError, UnicodeError)


class ServerError(Exception):
    """It says what to change, and holds no password."""


@contextmanager
def smtp(server: Server) -> Iterator[EmailBackend]:
    backend = EmailBackend(
        host=server.host,
        port=server.port,
        username=server.user,
        password=server.password,
        use_tls=server.security == "starttls",
        use_ssl=server.security == "tls",
        timeout=SECONDS_TO_WAIT,
    )
    with _explained(server):
        try:
            backend.open()
            yield backend
        finally:
            with suppress(*_FAULTS):
                backend.close()


@contextmanager
def imap(server: Server) -> Iterator[BaseMailBox]:
    """Signed in, with no folder chosen."""
    with _explained(server):
        where = (server.host, server.port, SECONDS_TO_WAIT)
        # imaplib's own default checks no certificate.
        context = ssl.create_default_context()
        box = (
            MailBoxUnencrypted(*where)
            if server.security == "plain"
            else (MailBox if server.security == "tls" else MailBoxStartTls)(
                *where, ssl_context=context
            )
        )
        try:
            is_ascii = (server.user + server.password).isascii()
            (box.login if is_ascii else box.login_utf8)(server.user, server.password, None)
            yield box
            box.logout()
        finally:
            with suppress(*_FAULTS):
                box.client.shutdown()


@contextmanager
def _explained(server: Server) -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        said = _words_of(error)
        # A server may repeat a command that it refuses.
        said = said.replace(server.password, "…") if server.password else said
        raise ServerError(f"{_advice(server, error)} ({' '.join(said.split())[:200]})") from None


def _words_of(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        # Its own words would show a letter of the password.
        return "not ASCII"
    said: object = getattr(error, "smtp_error", None) or getattr(error, "strerror", None) or error
    if isinstance(error, UnexpectedCommandStatusError):
        said = error.command_result[1][0]
    return said.decode(errors="replace") if isinstance(said, bytes) else str(said)


def _advice(server: Server, error: Exception) -> str:
    setting, scheme = f"{PREFIX}{server.protocol}", server.protocol.lower()
    match error:
        case socket.gaierror():
            return f"There is no server called {server.host}. Check the name in {setting}."
        case ConnectionRefusedError():
            return f"Nothing answers at {server}. Check the port in {setting}."
        case ssl.SSLCertVerificationError():
            return (
                f"The certificate of {server.host} can't be trusted. In {setting}, use the name "
                "that is on it. If it is from your own authority, name that in SSL_CERT_FILE."
            )
        case ssl.SSLError() if server.security == "tls":
            return f"{server} doesn't start with TLS. In {setting}, try {scheme}://."
        case smtplib.SMTPAuthenticationError() | MailboxLoginError() | UnicodeError():
            return (
                f"{server.host} refused to sign {server.user} in. Check {PREFIX}PASSWORD. Gmail "
                "takes only an app password. Outlook.com takes none, so use another mailbox."
            )
        case smtplib.SMTPSenderRefused():
            return (
                f"{server.host} won't send from {error.sender}. Check {PREFIX}ADDRESS, and whether "
                f"the server needs {PREFIX}SMTP_PASSWORD."
            )
        case MailboxFolderSelectError() | MailboxFolderStatusError():
            return f'The mailbox has no folder "{server.folder}". Check the end of {setting}.'
        case smtplib.SMTPNotSupportedError() | imaplib.IMAP4.abort() if "TLS" in str(error):
            return f"{server} doesn't offer STARTTLS. In {setting}, try {scheme}s://."
        case _ if "timed out" in str(error):
            return (
                f"{server} did not answer in {SECONDS_TO_WAIT} seconds. In {setting}, check the "
                f"port, and whether it needs {scheme}s://. A firewall may also be in the way."
            )
    return f"The connection to {server} failed. If that goes on, check {setting}."
