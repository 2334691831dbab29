"""Reading the mailbox. A message is marked as read only once it is stored."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.utils import timezone
from imap_tools.mailbox import BaseMailBox

from formbook.site.digests import digest
from formbook.site.mail.connections import imap
from formbook.site.mail.message import parse_date
from formbook.site.mail.receiving import holds_a_result, receive
from formbook.site.mail_settings import Server
from formbook.site.mailbox.limits import LARGEST_MESSAGE
from formbook.site.mailbox.models import ImapCursor, UnfetchedEmail
from formbook.site.outbox.retries import back_off

# The first look goes back no further than this many unread messages.
MOST_IN_A_BACKLOG = 200
# A message that arrived so long ago has been moved here from another folder.
_LONG_AGO = timedelta(days=90)
_INTERNALDATE = re.compile(rb'INTERNALDATE "([^"]+)"')


def fetch(server: Server) -> Iterator[None]:
    """Take each new message, even if a person has opened it, yielding after each."""
    with imap(server) as box:
        status = box.folder.status(server.folder, ["UIDVALIDITY", "UIDNEXT"])
        box.folder.set(server.folder)
        folder = digest(server.host, server.user, server.folder, status["UIDVALIDITY"])
        cursor = _cursor(box, folder, status["UIDNEXT"])
        for uid in _new_uids(box, cursor, status["UIDNEXT"]):
            _take(box, cursor, uid)
            yield
        # These go last, in case one of them makes the server hang up.
        for unfetched in list(cursor.unfetched.filter(due__lte=timezone.now()).order_by("due")):
            if _uids(box, unfetched.uid, unfetched.uid + 1):
                _take(box, cursor, unfetched.uid)
            else:
                unfetched.delete()
            yield


def _cursor(box: BaseMailBox, folder: str, end: int) -> ImapCursor:
    if cursor := ImapCursor.objects.filter(folder=folder).first():
        return cursor
    # Nothing would ever try these again, since their UIDs belong to another folder.
    UnfetchedEmail.objects.all().delete()
    start = min(_uids(box, 1, end, "UNSEEN")[-MOST_IN_A_BACKLOG:], default=end)
    defaults = {"next_uid": start, "first_new_uid": end}
    return ImapCursor.objects.get_or_create(folder=folder, defaults=defaults)[0]


def _new_uids(box: BaseMailBox, cursor: ImapCursor, end: int) -> list[int]:
    backlog = _uids(box, cursor.next_uid, cursor.first_new_uid, "UNSEEN")
    return backlog + _uids(box, max(cursor.next_uid, cursor.first_new_uid), end)


def _uids(box: BaseMailBox, start: int, end: int, criteria: str = "ALL") -> list[int]:
    # IMAP would read an empty range backwards.
    return sorted(map(int, box.uids(f"UID {start}:{end - 1} {criteria}"))) if start < end else []


def _take(box: BaseMailBox, cursor: ImapCursor, uid: int) -> None:
    """Deal with one message. Whatever goes wrong, the next look starts past it."""
    is_done = False
    try:
        if fetched := _download(box, uid):
            _deliver(box, cursor, uid, *fetched)
            is_done = True
    finally:
        # Some servers refuse a damaged message by hanging up, so an error counts as a try too.
        if is_done:
            cursor.unfetched.filter(uid=uid).delete()
        else:
            _postpone(cursor, uid)
        ImapCursor.objects.filter(pk=cursor.pk, next_uid__lte=uid).update(next_uid=uid + 1)


def _deliver(
    box: BaseMailBox, cursor: ImapCursor, uid: int, raw: bytes, arrived: datetime | None
) -> None:
    # What was there before the site may be anyone's private mail.
    is_backlog = uid < cursor.first_new_uid or (arrived and arrived < timezone.now() - _LONG_AGO)
    if not is_backlog or holds_a_result(raw):
        receive(raw, arrived)
        # The library's own flag() also expunges, and the mailbox is not ours to empty.
        # A refusal is ignored, since the cursor and not the flag says what has been read.
        box.client.uid("STORE", str(uid), "+FLAGS.SILENT", r"(\Seen)")


def _download(box: BaseMailBox, uid: int) -> tuple[bytes, datetime | None] | None:
    """Return a message and when it arrived, or None if the server won't give it."""
    # One byte past the limit shows that it is too large.
    wanted = f"(INTERNALDATE BODY.PEEK[]<0.{LARGEST_MESSAGE + 1}>)"
    status, items = box.client.uid("FETCH", str(uid), wanted)
    raw = next((item[1] for item in items if isinstance(item, tuple)), None)
    if status != "OK" or raw is None:
        return None
    # The date may come before the body or after it.
    around = b" ".join(item[0] if isinstance(item, tuple) else item or b"" for item in items)
    date = _INTERNALDATE.search(around)
    return raw, parse_date(date[1].decode("ascii", "replace")) if date else None


def _postpone(cursor: ImapCursor, uid: int) -> None:
    unfetched, _ = cursor.unfetched.get_or_create(uid=uid)
    unfetched.tries += 1
    wait = back_off(unfetched.tries, timedelta(minutes=1), timedelta(hours=4))
    unfetched.due = timezone.now() + wait
    unfetched.save()
