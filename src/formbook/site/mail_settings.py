"""The mail settings, from the environment."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote, urlsplit

from formbook.errors import InputError

PREFIX = "FORMBOOK_MAIL_"
# It needs no other setting, since `formbook site mail` may run without them.
AUTHSERV_ID = f"{PREFIX}AUTHSERV_ID"

Security = Literal["tls", "starttls", "plain"]

_SCHEMES: dict[str, dict[str, tuple[Security, int]]] = {
    "SMTP": {"smtps": ("tls", 465), "smtp": ("starttls", 587), "smtp+plain": ("plain", 25)},
    "IMAP": {"imaps": ("tls", 993), "imap": ("starttls", 143), "imap+plain": ("plain", 143)},
}
_USUAL_SECONDS = "30"


@dataclass(frozen=True)
class Server:
    # "SMTP" or "IMAP".
    protocol: str
    host: str
    port: int
    security: Security
    user: str
    password: str = field(repr=False)
    folder: str

    def __str__(self) -> str:
        return f"{self.host}, port {self.port}"


@dataclass(frozen=True)
class MailSettings:
    address: str
    smtp: Server
    imap: Server | None
    seconds_between_polls: int

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    def is_own(self, address: str) -> bool:
        """Whether this is the site's address, with a tag or without."""
        return untagged(address) == self.address

    def tagged(self, tag: str) -> str:
        return self.address.replace("@", f"+{tag}@")


def untagged(address: str) -> str:
    return re.sub(r"\+.*@", "@", address)


def mail_settings(environment: Mapping[str, str]) -> MailSettings | None:
    given = {
        name.removeprefix(PREFIX): value
        for name, value in environment.items()
        if name.startswith(PREFIX) and value
    }
    if not given.keys() & {"ADDRESS", "SMTP", "IMAP"}:
        return None
    address = given.get("ADDRESS", "").strip().lower()
    if not re.fullmatch(r"[\w.'-]+@[\w.-]+", address, re.ASCII):
        raise InputError(
            f"{PREFIX}ADDRESS must be the address that players write to, with no name and no +, "
            "such as results@example.org."
        )
    seconds = given.get("SECONDS", _USUAL_SECONDS)
    if not re.fullmatch("[1-9][0-9]{0,4}", seconds):
        raise InputError(f"{PREFIX}SECONDS must be a whole number from 1 to 99999.")
    imap = _server("IMAP", given, address) if "IMAP" in given else None
    if imap and not imap.password:
        raise InputError(f"Set {PREFIX}PASSWORD to the mailbox's password.")
    return MailSettings(address, _server("SMTP", given, address), imap, int(seconds))


def _server(protocol: str, given: Mapping[str, str], address: str) -> Server:
    # The value is never shown, in case it holds a password.
    advice = (
        f"{PREFIX}{protocol} must name a server, such as {protocol.lower()}s://mail.example.org. "
        f"It can start with {', '.join(f'{scheme}://' for scheme in _SCHEMES[protocol])}."
    )
    try:
        url = urlsplit(given.get(protocol, "").strip())
        security, usual_port = _SCHEMES[protocol][url.scheme]
        port = url.port or usual_port
    except (KeyError, ValueError):
        raise InputError(advice) from None
    if not url.hostname:
        raise InputError(advice)
    if url.password:
        raise InputError(f"Take the password out of {PREFIX}{protocol}, and set {PREFIX}PASSWORD.")
    # A relay without TLS is not sent the mailbox's password.
    shared = "" if (protocol, security) == ("SMTP", "plain") else given.get("PASSWORD", "")
    return Server(
        protocol,
        url.hostname,
        port,
        security,
        unquote(url.username or "") or address,
        given.get(f"{protocol}_PASSWORD", shared),
        unquote(url.path.strip("/")) or "INBOX",
    )
