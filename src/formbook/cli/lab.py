"""formbook lab"""

import sys
import webbrowser
from threading import Thread

from formbook.cli.output import print_text
from formbook.site import boot
from formbook.site.address import Address


def lab(*, host: str = "127.0.0.1", port: int = 8000) -> None:
    """Open the lab and the explanation in a browser. It needs no database or account.

    Args:
        host: The address to listen on. 0.0.0.0 serves this machine's whole network.
        port: The port to listen on. 0 takes any free one.
    """
    address = Address.bind(host, port, None)
    address.export_settings()
    boot.lab()
    from formbook.site import server

    ready = server.prepare(address)
    phones = [f"For phones:  {each}/lab" for each in address.for_phones]
    lines = [
        f"The lab is at {address.local}/lab",
        f"Ratings are explained at {address.local}/explained",
    ]
    print_text("\n".join([*lines, *phones, "Stop it with Ctrl-C."]))
    if sys.stdout.isatty():
        # Some browsers don't return until they are closed.
        Thread(target=webbrowser.open, args=[f"{address.local}/lab"], daemon=True).start()
    server.run(ready)
