"""A raw message, as far as it can be read. Nothing in it is believed yet."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email import policy
from email.errors import InvalidHeaderDefect, NoBoundaryInMultipartDefect
from email.message import EmailMessage
from email.parser import BytesParser
from email.utils import getaddresses, parsedate_to_datetime
from itertools import count
from typing import Any

from formbook.site.clubs.keys import digest
from formbook.site.mail.html_text import text_of
from formbook.site.mailbox.models import LONGEST_ADDRESS

LARGEST_MESSAGE = 5_000_000
LONGEST_TEXT = 300_000
MOST_PARTS = 100
# Of lines, and of HTML tags. The largest message, as one attachment, has 65,000 lines.
MOST_PIECES = 100_000
# Python's parser takes quadratic time over some long headers.
_LONGEST_HEADER = 1000
_LONGEST_HEAD = 200_000

_DELIVERY_HEADERS = ("x-original-to", "envelope-to", "delivered-to")
_ROBOTS = re.compile(r"(mailer-daemon|postmaster|(do-?not|no)-?reply|owner-.*|.*-request)@")
_REPLY_PREFIX = re.compile(
    r"\s*(\[.{0,30}?\]\s*)?(re|fwd?|aw|wg|sv|vs|tr|rv|r|res|enc|antw|odp|ответ|回复|答复|转发)"
    r"(\[\d+\])?\s?[:：]",
    re.IGNORECASE,
)
# Logos, cards and seals, which come with a message and are no part of what it says.
_TRIMMINGS = re.compile(r"image/|.*(signature|vcard|pgp-keys|ms-tnef)")
# Python knows these names too, and takes quadratic time over some.
_NOT_CHARSETS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape")
_UNSTORABLE = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff\ufeff]")


@dataclass(frozen=True)
class Message:
    # In lower case, and blank unless there is exactly one.
    address: str = ""
    name: str = ""
    message_id: str = ""
    date: datetime | None = None
    subject: str = ""
    text: str = ""
    attachments: tuple[str, ...] = ()
    # From To and Cc, and from the servers that delivered it.
    written_to: tuple[str, ...] = ()
    delivered_to: tuple[str, ...] = ()
    authentication: str = ""
    is_reply: bool = False
    # It must never be answered (RFC 3834).
    is_automatic: bool = False
    # Why it can't be read.
    fault: str = ""

    @property
    def own_subject(self) -> str:
        """That of a reply or a forward is an earlier message's."""
        return "" if _REPLY_PREFIX.match(self.subject) else self.subject

    @property
    def identity(self) -> str:
        """A Message-ID alone would let a forgery that borrows one shut the real message out."""
        said = (self.subject, self.text.split(), self.is_automatic, self.fault)
        return digest(self.address, self.message_id, self.date, said)


class _UnreadableError(Exception):
    pass


def parse(raw: bytes) -> Message:
    """It never raises: a message that can't be read has a `fault`."""
    message = Message(text=_clean(_decoded(raw[:LONGEST_TEXT])))
    try:
        message = _headed(_parser().parsebytes(raw[:_LONGEST_HEAD], headersonly=True), message)
        if len(raw) > LARGEST_MESSAGE:
            message = replace(message, text="")
            raise _UnreadableError(f"It is over {LARGEST_MESSAGE // 10**6} MB.")
        if len(raw) > _LONGEST_HEAD and not re.search(rb"\n\r?\n", raw[:_LONGEST_HEAD]):
            raise _UnreadableError("It is malformed: its headers have no end.")
        if raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n") > MOST_PIECES:
            raise _UnreadableError(f"It has more than {MOST_PIECES:,} lines.")
        return _with_body(message, _parser().parsebytes(raw))
    except _UnreadableError as error:
        return replace(message, fault=str(error))
    except Exception:
        # On malformed input the standard library raises errors of many undocumented kinds.
        return replace(message, fault="It is malformed.")


def _parser() -> "BytesParser[Any]":
    parts = count()

    def part(policy: Any) -> EmailMessage:
        if next(parts) > MOST_PARTS:
            raise _UnreadableError(f"It has more than {MOST_PARTS} parts.")
        return EmailMessage(policy)

    def header(name: str, value: str) -> Any:
        return policy.default.header_factory(name, value[:_LONGEST_HEADER])

    return BytesParser(policy=policy.default.clone(message_factory=part, header_factory=header))


def _headed(head: EmailMessage, unread: Message) -> Message:
    # As they came: an encoded word must not turn into an address or a verdict.
    raw: dict[str, list[str]] = {}
    for name, value in head.raw_items():
        raw.setdefault(name.lower(), []).append(" ".join(_clean(value).split()))
    if not raw:
        raise _UnreadableError("It is malformed: it has no headers.")

    def first(name: str) -> str:
        return raw.get(name, [""])[0]

    def addresses(*names: str) -> tuple[str, ...]:
        values = [value for name in names for value in raw.get(name, [])[:5]]
        found = re.findall(r"[^\s<>,;:\"()@]{1,64}@[\w.-]+", " ".join(values)[:20_000])
        return tuple(address.lower() for address in found)

    address, name = _sender(head, raw.get("from", []))
    subject = " ".join(_clean(str(head.get("subject", ""))).split())
    message_id = re.search(r"<[!-;=?-~]{1,250}>", first("message-id"))
    return replace(
        unread,
        address=address,
        name=name,
        message_id=message_id[0] if message_id else "",
        date=_date(first("date")),
        subject=subject,
        written_to=addresses("to", "cc"),
        delivered_to=addresses(*_DELIVERY_HEADERS),
        authentication=first("authentication-results"),
        is_reply=bool(first("in-reply-to") or _REPLY_PREFIX.match(subject)),
        is_automatic=_is_automatic(head, raw) or bool(_ROBOTS.match(address)),
    )


def _sender(head: EmailMessage, values: list[str]) -> tuple[str, str]:
    """An address only if every parser would take the same one, as DMARC's must have."""
    if len(values) == 1 and len(values[0]) < _LONGEST_HEADER:
        header = head["from"]
        found = [each.addr_spec for each in header.addresses]
        if (
            len(found) == 1
            and found == [address for _, address in getaddresses(values)]
            and re.fullmatch(r"[^@\s]+@[^@\s]+", found[0])
            and len(found[0]) <= LONGEST_ADDRESS
            and not any(isinstance(defect, InvalidHeaderDefect) for defect in header.defects)
        ):
            return found[0].lower(), _clean(header.addresses[0].display_name)
    return "", ", ".join(values)[:_LONGEST_HEADER]


def _is_automatic(head: EmailMessage, raw: dict[str, list[str]]) -> bool:
    def keywords(name: str) -> set[str]:
        return {re.split("[ ;(]", value.lower())[0] for value in raw.get(name, [])}

    return bool(
        keywords("auto-submitted") - {"no"}
        or keywords("return-path") & {"<>", "<", ""}
        or keywords("precedence") & {"bulk", "list", "junk", "auto_reply"}
        or any(name.startswith(("list-", "x-autoreply", "x-autorespond")) for name in raw)
        or head.get_content_type() == "multipart/report"
        # How a server that pipes a message spells a null return path.
        or (head.get_unixfrom() or "").upper().startswith("FROM MAILER-DAEMON")
    )


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
        return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _with_body(message: Message, whole: EmailMessage) -> Message:
    texts, attachments = [], []
    for part in _leaves(whole):
        kind = part.get_content_type()
        if kind in ("text/plain", "text/html") and not part.is_attachment():
            texts.append(_text(part))
        elif not _TRIMMINGS.match(kind):
            attachments.append(_clean(part.get_filename() or kind)[:80])
    text = "\n".join(texts).strip("\n")
    fault = f"Its text is over {LONGEST_TEXT:,} characters." if len(text) > LONGEST_TEXT else ""
    return replace(message, text=text[:LONGEST_TEXT], attachments=tuple(attachments), fault=fault)


def _leaves(part: Any) -> Iterator[EmailMessage]:
    """An attached message is one leaf, since its words are not the sender's."""
    if part.get_content_maintype() != "multipart":
        yield part
    elif not part.is_multipart() or any(
        isinstance(defect, NoBoundaryInMultipartDefect) for defect in part.defects
    ):
        raise _UnreadableError("It is malformed: its parts can't be told apart.")
    elif part.get_content_subtype() == "alternative":
        # Programs break the plain version's long lines, and "I hope" may lose "Ann beats Bob".
        bodies = [
            body for kind in ("html", "plain") if (body := part.get_body((kind,))) is not None
        ]
        yield from [body for body in bodies if _text(body).strip()][:1]
    else:
        for child in part.iter_parts():
            yield from _leaves(child)


def _text(part: Any) -> str:
    text = _clean(_decoded(part.get_payload(decode=True), part.get_content_charset()))
    if part.get_content_subtype() == "html":
        if text.count("<") > MOST_PIECES:
            raise _UnreadableError(f"It has more than {MOST_PIECES:,} HTML tags.")
        return _clean(text_of(text))
    if str(part.get_param("format")).lower() != "flowed":
        return text
    # RFC 3676: a line that ends in a space goes on. Quoted lines can stay as they are.
    joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n]|-- $)", rf"\1{joint}", text)


def _decoded(content: bytes, charset: str | None = None) -> str:
    for encoding in (charset or "utf-8", "utf-8"):
        with suppress(LookupError, ValueError):
            if codecs.lookup(encoding).name not in _NOT_CHARSETS:
                return content.decode(encoding)
    return content.decode("cp1252", "replace")


def _clean(text: str) -> str:
    return _UNSTORABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
