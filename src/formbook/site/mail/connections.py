"""Reaching the mail servers, and saying what to change when that fails."""

import imaplib
import smtplib
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.mail.backends.smtp import EmailBackend
from django.db.models import TextChoices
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


class ServerFault(TextChoices):
    """What went wrong, as a code to store and the advice to show."""

    NO_HOST = "no_host", "There is no server called {host}. Check the name in {setting}."
    NO_ANSWER = "no_answer", "Nothing answers at {server}. Check the port in {setting}."
    CERTIFICATE = (
        "certificate",
        "The certificate of {host} can't be trusted. In {setting}, use the name that is on it. "
        "If it is from your own authority, name that in SSL_CERT_FILE.",
    )
    NO_TLS = "no_tls", "{server} doesn't start with TLS. In {setting}, try {scheme}://."
    NO_STARTTLS = "no_starttls", "{server} doesn't offer STARTTLS. In {setting}, try {scheme}s://."
    SIGN_IN = (
        "sign_in",
        "{host} refused to sign {user} in. Check FORMBOOK_MAIL_PASSWORD. Gmail takes only an app "
        "password. Outlook.com and Microsoft 365 take none, so use another mailbox.",
    )
    SENDER = (
        "sender",
        "{host} won't send from the site's address. Check FORMBOOK_MAIL_ADDRESS, and whether the "
        "server needs FORMBOOK_MAIL_SMTP_PASSWORD.",
    )
    NO_FOLDER = "no_folder", 'The mailbox has no folder "{folder}". Check the end of {setting}.'
    TIMEOUT = (
        "timeout",
        "{server} did not answer in {seconds} seconds. In {setting}, check the port, and whether "
        "it needs {scheme}s://. A firewall may also be in the way.",
    )
    OTHER = "other", "The connection to {server} failed. If that goes on, check {setting}."


class ServerError(Exception):
    """A failure with a mail server. Its message says what to change, and holds no password."""

    def __init__(self, server: Server, fault: ServerFault, detail: str) -> None:
        advice = fault.label.format(
            server=server,
            host=server.host,
            user=server.user,
            folder=server.folder,
            setting=f"{PREFIX}{server.protocol}",
            scheme=server.protocol.lower(),
            seconds=SECONDS_TO_WAIT,
        )
        super().__init__(f"{advice} ({detail})")
        self.fault, self.detail = fault, detail


@contextmanager
def smtp(server: Server) -> Iterator[EmailBackend]:
    backend = EmailBackend(
        # From 6.1, Django wants each backend named. Earlier versions ignore this.
        alias="formbook",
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
    """Connect and sign in, with no folder chosen."""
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
        raise ServerError(server, _fault(server, error), " ".join(said.split())[:200]) from None


def _words_of(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        # Its own words would show a letter of the password.
        return "not ASCII"
    said: object = getattr(error, "smtp_error", None) or getattr(error, "strerror", None) or error
    if isinstance(error, UnexpectedCommandStatusError):
        said = error.command_result[1][0]
    return said.decode(errors="replace") if isinstance(said, bytes) else str(said)


def _fault(server: Server, error: Exception) -> ServerFault:
    match error:
        case socket.gaierror():
            return ServerFault.NO_HOST
        case ConnectionRefusedError():
            return ServerFault.NO_ANSWER
        case ssl.SSLCertVerificationError():
            return ServerFault.CERTIFICATE
        case ssl.SSLError() if server.security == "tls":
            return ServerFault.NO_TLS
        case smtplib.SMTPAuthenticationError() | MailboxLoginError() | UnicodeError():
            return ServerFault.SIGN_IN
        case smtplib.SMTPSenderRefused():
            return ServerFault.SENDER
        case MailboxFolderSelectError() | MailboxFolderStatusError():
            return ServerFault.NO_FOLDER
        case smtplib.SMTPNotSupportedError() | imaplib.IMAP4.abort() if "TLS" in str(error):
            return ServerFault.NO_STARTTLS
    return ServerFault.TIMEOUT if "timed out" in str(error) else ServerFault.OTHER
