"""What `formbook serve --room` adds."""

import sys
import webbrowser
from io import StringIO
from threading import Thread

import segno

from formbook.errors import InputError
from formbook.site.address import Address

HOST = "0.0.0.0"


def check_options(host: str | None, *, has_proxy: bool) -> None:
    if has_proxy:
        raise InputError("--room serves phones directly, so it takes no --url or --trusted-proxy.")
    # Bound to any other address, the laptop could not be told from a phone.
    if host not in (None, HOST, "127.0.0.1"):
        raise InputError(f"With --room, --host is {HOST}, or 127.0.0.1 to keep phones out for now.")


def advice(address: Address) -> list[str]:
    from formbook.site.clubs.models import Club

    if not address.for_phones:
        return ["No phone can reach this machine. Join the room's Wi-Fi, and start it again."]
    lines = ["Officers sign in on this machine only. The desk can give a phone a pass."]
    clubs = list(Club.objects.all()[:2])
    if len(clubs) != 1:
        return [*lines, "Each club's QR code is on the desk, once the club is set up."]
    link = f"{address.for_phones[0]}/join/{clubs[0].member_key}"
    code = StringIO()
    if "▀".encode(sys.stdout.encoding, "ignore"):
        segno.make_qr(link).terminal(code, compact=True)
    return [*lines, f"The member link of {clubs[0]}: {link}", code.getvalue()]


def open_browser(link: str) -> None:
    # Some browsers return only when they are closed.
    Thread(target=webbrowser.open, args=(link,), daemon=True).start()
