from formbook.site.clubs.models import Player
from formbook.site.ledger.models import Revision
from formbook.site.mail.links import token_of
from formbook.site.mail.receiving import receive
from formbook.site.mailbox import outbox
from formbook.site.mailbox.models import OutboundEmail, PeriodicTask
from tests.site.calls import ACCOUNT, ADMIN, ANYONE, OFFICER, Call, form_calls
from tests.site.mail.emails import raw_email

_THINGS = ("confirm", "news", "stop", "email", "seen", "first")

_LINES = {
    "lines": "Cy beat Bob",
    "club": "north",
    "game": "backgammon",
    "date": "2025-01-31",
    "seen": "{seen}",
    "add": "",
    "again": "",
}
_DISPUTE = {"match": "{first}", "do": "dispute", "reason": "I won"}
_ADDRESS = {"address": "pat@example.org", "password": "correct horse battery"}

CALLS = [
    Call("GET", "mail/confirm/<secret:token>", thing="confirm"),
    Call("POST", "mail/confirm/<secret:token>", thing="confirm"),
    Call("GET", "mail/results/<secret:token>", thing="news"),
    Call("POST", "mail/results/<secret:token>", ANYONE, _DISPUTE, "news"),
    Call("GET", "mail/stop/<secret:token>", thing="stop"),
    Call("POST", "mail/stop/<secret:token>", thing="stop"),
    Call("GET", "desk/mail", ACCOUNT, {"page": 1, "waiting": ""}),
    *form_calls("desk/mail/<id:email>", OFFICER, _LINES),
    Call("POST", "desk/mail/<id:email>/dismiss", OFFICER),
    *form_calls("desk/address", ACCOUNT, _ADDRESS),
    Call("POST", "desk/site/test-mail", ADMIN),
]


def furnish(club):
    """Store an unconfirmed email, news of the first match, and a server down."""
    first = Revision.objects.earliest("number")
    sender, other = (Player.objects.get(pk=each) for each in first.result.players)
    Player.objects.filter(pk=sender.pk).update(email="first@example.net", email_club=club)
    raw = raw_email(f"I beat {other}", "first@example.net", subject=f"With {other}", dmarc=None)
    stored = receive(raw).email
    outbox.tell_players(first)
    confirm, news = OutboundEmail.objects.order_by("pk")
    PeriodicTask.objects.create(name="send", failures=1)
    links = map(token_of, (confirm, news, news.recipient))
    return dict(zip(_THINGS, (*links, stored.pk, stored.version, first.match), strict=True))
