"""Reading the mailbox. A message is marked as read only once it is stored."""

from collections.abc import Iterator

from imap_tools.errors import MailboxFetchError, MailboxFlagError
from imap_tools.mailbox import BaseMailBox
from imap_tools.utils import check_command_status

from formbook.site.clubs.keys import digest
from formbook.site.mail.connections import imap
from formbook.site.mail.message import LARGEST_MESSAGE
from formbook.site.mail.receiving import receive
from formbook.site.mail_settings import Server
from formbook.site.mailbox.models import ImapCursor


def fetch(server: Server) -> Iterator[None]:
    """Whatever is unread, and whatever is new even if a person has opened it. A step a message."""
    with imap(server) as box:
        status = box.folder.status(server.folder, ["UIDVALIDITY", "UIDNEXT"])
        box.folder.set(server.folder)
        folder = digest(server.host, server.user, server.folder, status["UIDVALIDITY"])
        end = status["UIDNEXT"]
        cursor, _ = ImapCursor.objects.get_or_create(folder=folder, defaults={"next_uid": end})
        start = cursor.next_uid
        wanted = f"OR UNSEEN UID {start}:{end - 1}" if start < end else "UNSEEN"
        for uid in sorted(map(int, box.uids(wanted))):
            if uid >= end:
                break
            if (raw := _raw(box, uid)) is not None:
                receive(raw)
                # The library's own flag() also expunges, and the mailbox is not ours to empty.
                flagged = box.client.uid("STORE", str(uid), "+FLAGS.SILENT", r"(\Seen)")
                check_command_status(flagged, MailboxFlagError)
            ImapCursor.objects.filter(folder=folder, next_uid__lte=uid).update(next_uid=uid + 1)
            yield


def _raw(box: BaseMailBox, uid: int) -> bytes | None:
    """No more than shows that it is too large. None if it has been deleted since."""
    reply = box.client.uid("FETCH", str(uid), f"(BODY.PEEK[]<0.{LARGEST_MESSAGE + 1}>)")
    check_command_status(reply, MailboxFetchError)
    return next((summary[1] for summary in reply[1] if isinstance(summary, tuple)), None)
