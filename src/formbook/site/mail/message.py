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

from formbook.site.digests import digest
from formbook.site.mail.html_text import text_of
from formbook.site.mailbox import limits
from formbook.site.mailbox.codes import Reason
from formbook.site.mailbox.models import LONGEST_ADDRESS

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
# Photos, clips, cards and seals, which come with a message and are no part of what it says.
_TRIMMINGS = re.compile(r"image/|video/|.*(signature|vcard|pgp-keys|ms-tnef)")
# Python knows these names too, and takes quadratic time over some.
_NOT_CHARSETS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape")
_ATTACHMENT_HEAD = re.compile(rb"^content-type:\s*(?:application|audio|image|video)/", re.I | re.M)
_BLANK_LINE = re.compile(rb"\n\r?\n")
# Plain text is struck out with a combining stroke after each character, or between tildes.
_STRUCK = re.compile("(?:.[\u0335-\u0338])+|~~[^~\n]+~~")
_UNSTORABLE = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff\ufeff]")


@dataclass(frozen=True)
class Message:
    # It is in lower case, and blank unless there is exactly one.
    address: str = ""
    name: str = ""
    message_id: str = ""
    date: datetime | None = None
    subject: str = ""
    text: str = ""
    attachments: tuple[str, ...] = ()
    # These come from To and Cc, and from the headers of the servers that delivered it.
    written_to: tuple[str, ...] = ()
    delivered_to: tuple[str, ...] = ()
    # The address that the site's own mail server says it was for. No header can set this.
    recipient: str = ""
    # Each name, in lower case, with its undecoded value, from the top down.
    headers: tuple[tuple[str, str], ...] = ()
    is_reply: bool = False
    # It must never be answered (RFC 3834).
    is_automatic: bool = False
    # Why it can't be read.
    fault: Reason | None = None

    @property
    def own_subject(self) -> str:
        """The subject, unless it is a reply's or a forward's, which repeats an earlier one."""
        return "" if _REPLY_PREFIX.match(self.subject) else self.subject

    @property
    def identity(self) -> str:
        """A hash for each delivery of this message. A forgery could borrow a mere Message-ID."""
        said = (self.subject, self.text.split(), self.is_automatic, str(self.fault or ""))
        return digest(self.address, self.message_id, self.date, said)


class _UnreadableError(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


def parse(raw: bytes) -> Message:
    """Parse a message without ever raising. One that can't be read has a `fault`."""
    message = Message(text=_clean(_decoded(raw[: limits.LONGEST_TEXT])))
    try:
        message = _headed(_parser().parsebytes(raw[:_LONGEST_HEAD], headersonly=True), message)
        light = _without_attachments(raw)
        if len(light) > limits.LARGEST_WITHOUT_ATTACHMENTS:
            message = replace(message, text="")
            raise _UnreadableError(Reason.TOO_LARGE)
        if len(raw) > _LONGEST_HEAD and not _BLANK_LINE.search(raw, 0, _LONGEST_HEAD):
            raise _UnreadableError(Reason.ENDLESS_HEADERS)
        if light.count(b"\n") + light.count(b"\r") - light.count(b"\r\n") > limits.MOST_PIECES:
            raise _UnreadableError(Reason.TOO_MANY_LINES)
        message = _with_body(message, _parser().parsebytes(light))
    except _UnreadableError as error:
        return replace(message, fault=error.reason)
    except Exception:
        # On malformed input the standard library raises errors of many undocumented kinds.
        return replace(message, fault=Reason.MALFORMED)
    # Its end was cut off and may have said more, but an officer can read what there is.
    is_cut = len(raw) > limits.LARGEST_MESSAGE
    return replace(message, fault=Reason.TOO_LARGE) if is_cut else message


def _without_attachments(raw: bytes) -> bytes:
    """Drop the contents of photos and other files, which would be slow to parse and are not read.

    Every part begins after a line of "--", and base64 has no hyphen.
    """
    parts = raw.split(b"\n--", 10 * limits.MOST_PARTS)
    for number, part in enumerate(parts):
        end = _BLANK_LINE.search(part, 0, _LONGEST_HEAD)
        head = part[: end.end()] if end else b""
        if _ATTACHMENT_HEAD.search(head) and b"base64" in head.lower():
            parts[number] = head
    return b"\n--".join(parts)


def _parser() -> "BytesParser[Any]":
    parts = count()

    def part(policy: Any) -> EmailMessage:
        if next(parts) > limits.MOST_PARTS:
            raise _UnreadableError(Reason.TOO_MANY_PARTS)
        return EmailMessage(policy)

    def header(name: str, value: str) -> Any:
        return policy.default.header_factory(name, value[:_LONGEST_HEADER])

    return BytesParser(policy=policy.default.clone(message_factory=part, header_factory=header))


def _headed(head: EmailMessage, unread: Message) -> Message:
    # They stay as they came: an encoded word must not turn into an address or a verdict.
    headers = [(name.lower(), " ".join(_clean(value).split())) for name, value in head.raw_items()]
    raw: dict[str, list[str]] = {}
    for name, value in headers:
        raw.setdefault(name, []).append(value)
    if not raw:
        raise _UnreadableError(Reason.MALFORMED)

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
        date=parse_date(first("date")),
        subject=subject,
        written_to=addresses("to", "cc"),
        delivered_to=addresses(*_DELIVERY_HEADERS),
        headers=tuple(headers),
        is_reply=bool(first("in-reply-to") or _REPLY_PREFIX.match(subject)),
        is_automatic=_is_automatic(head, raw) or bool(_ROBOTS.match(address)),
    )


def _sender(head: EmailMessage, values: list[str]) -> tuple[str, str]:
    """Return the address and name. The address is blank unless every parser would agree on it."""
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


def parse_date(text: str) -> datetime | None:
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
            texts.append(_STRUCK.sub("", _text(part) or ""))
        elif not _TRIMMINGS.match(kind):
            attachments.append(_clean(part.get_filename() or kind)[:80])
    text = "\n".join(texts).strip("\n")
    fault = Reason.TEXT_TOO_LONG if len(text) > limits.LONGEST_TEXT else None
    return replace(
        message, text=text[: limits.LONGEST_TEXT], attachments=tuple(attachments), fault=fault
    )


def _leaves(part: Any) -> Iterator[EmailMessage]:
    """Yield the parts that hold content. An attached message is one, and is not read."""
    if part.get_content_maintype() != "multipart":
        yield part
    elif not part.is_multipart() or any(
        isinstance(defect, NoBoundaryInMultipartDefect) for defect in part.defects
    ):
        raise _UnreadableError(Reason.MALFORMED)
    elif part.get_content_subtype() == "alternative":
        # Programs break the plain version's long lines, and "I hope" may lose "Ann beats Bob".
        bodies = [
            body for kind in ("html", "plain") if (body := part.get_body((kind,))) is not None
        ]
        yield from [body for body in bodies if _text(body) is not None][:1]
    else:
        for child in part.iter_parts():
            yield from _leaves(child)


def _text(part: Any) -> str | None:
    """Return a part's text, or None if it is HTML with no words in it."""
    text = _clean(_decoded(part.get_payload(decode=True), part.get_content_charset()))
    if part.get_content_subtype() == "html":
        if text.count("<") > limits.MOST_PIECES:
            raise _UnreadableError(Reason.TOO_MANY_TAGS)
        shown = text_of(text)
        return shown and _clean(shown)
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
