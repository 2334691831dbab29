"""Serving the site with waitress."""

import gc
import signal
from ipaddress import ip_address
from threading import Event, Thread
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver
from waitress.server import create_server

from formbook.site.address import Address
from formbook.site.backups.maintenance import run_maintenance
from formbook.site.clubs.models import Game
from formbook.site.mail.service import handle_mail
from formbook.site.standings.memory import standings_of

_THREADS = 8
_SECONDS_TO_FINISH_A_CHORE = 5


def prepare(address: Address) -> Any:
    """A server whose first page will not have to wait for the ledger's replay."""
    if settings.HAS_CLUBS:
        for game in Game.objects.all():
            standings_of(game).table()
        connection.close()
    get_resolver().check()
    proxy: dict[str, Any] = {}
    if address.proxied:
        bound = ip_address(address.listener.getsockname()[0])
        proxy = {"url_scheme": address.proxied.partition(":")[0]}
        # Only a proxy on this machine is believed about who is calling.
        if bound.is_loopback:
            proxy |= {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
    return create_server(
        get_wsgi_application(),
        sockets=[address.listener],
        threads=_THREADS,
        # Its own limit is 1 GiB.
        max_request_body_size=settings.LARGEST_UPLOAD + settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        connection_limit=500,
        ident="Formbook",
        **proxy,
    )


def run(server: Any) -> None:
    """Until Ctrl-C or SIGTERM, either of which lets requests under way finish."""
    # What start-up made lives on, so later collections need not look at it.
    gc.freeze()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stop = Event()
    chores = [
        Thread(target=chore, args=(stop,), name=chore.__name__, daemon=True)
        for chore in ((handle_mail, run_maintenance) if settings.HAS_CLUBS else ())
    ]
    for chore in chores:
        chore.start()
    server.run()
    stop.set()
    for chore in chores:
        chore.join(_SECONDS_TO_FINISH_A_CHORE)
