"""Starting and stopping the server, with its background threads."""

import gc
import signal
import sys
from threading import Event, Thread

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver

from formbook.site.address import Address
from formbook.site.backups.maintenance import run_maintenance
from formbook.site.chat.sending import handle_chat
from formbook.site.clubs.models import Game
from formbook.site.mail.service import handle_mail
from formbook.site.proxies import behind_proxies
from formbook.site.server.connection_limit import IdleClosingServer, connection_limit
from formbook.site.server.request_pools import PooledDispatcher
from formbook.site.standings.memory import standings_of

_SECONDS_TO_FINISH_A_TASK = 5
# After each query a report waits this long for a busy thread to let go. Python's default is 5 ms.
_SECONDS_BETWEEN_THREAD_SWITCHES = 0.0005


def prepare(address: Address) -> IdleClosingServer:
    """Return a server whose first page will not have to wait for the ledger's replay."""
    if settings.HAS_CLUBS:
        for game in Game.objects.all():
            standings_of(game).table()
        connection.close()
    get_resolver().check()
    listener = address.listener
    return IdleClosingServer(
        behind_proxies(get_wsgi_application(), address.trusted_proxies),
        dispatcher=PooledDispatcher(),
        # This is how waitress's own `create_server` passes a socket that is already bound.
        _sock=listener,
        bind_socket=False,
        sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
        sockets=[listener],
        url_scheme=(address.public_url or "http").partition(":")[0],
        # `behind_proxies` needs X-Forwarded-For, and Django reads none of the others.
        clear_untrusted_proxy_headers=False,
        # Waitress's own limit is 1 GiB.
        max_request_body_size=settings.LARGEST_UPLOAD + settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        connection_limit=connection_limit(),
        # select() fails on a file number past 1023.
        asyncore_use_poll=True,
        ident="Formbook",
    )


def run(server: IdleClosingServer) -> None:
    """Serve until Ctrl-C or SIGTERM, either of which lets requests under way finish."""
    # What start-up made lives on, so later collections need not look at it.
    gc.freeze()
    sys.setswitchinterval(_SECONDS_BETWEEN_THREAD_SWITCHES)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stop = Event()
    threads = [
        Thread(target=task, args=(stop,), name=task.__name__, daemon=True)
        for task in ((handle_mail, handle_chat, run_maintenance) if settings.HAS_CLUBS else ())
    ]
    for thread in threads:
        thread.start()
    server.run()
    stop.set()
    for thread in threads:
        thread.join(_SECONDS_TO_FINISH_A_TASK)
