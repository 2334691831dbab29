"""Messages as mail programs and servers write them."""

from email.message import EmailMessage
from email.utils import format_datetime, make_msgid

from django.utils import timezone

ADDRESS = "results@club.example"
SERVER = "mx.club.example"
ANN, BOB, CY = "ann@one.example", "bob@two.example", "cy@three.example"


def message(text, sender=ANN, *, to=ADDRESS, subject="Result", dmarc="pass", **headers):
    """In a header's name, an underscore stands for a hyphen. A header of None is left out."""
    built = EmailMessage()
    if dmarc:
        domain = sender.rpartition("@")[2].rstrip(">")
        built["Authentication-Results"] = f"{SERVER}; dmarc={dmarc} header.from={domain}"
    usual = {
        "From": sender,
        "To": to,
        "Subject": subject,
        "Date": format_datetime(timezone.now()),
        "Message_ID": make_msgid(domain="one.example"),
    }
    for name, value in (usual | headers).items():
        if value is not None:
            built[name.replace("_", "-")] = value
    built.set_content(text)
    return built


def raw_email(*arguments, **options):
    return message(*arguments, **options).as_bytes()
