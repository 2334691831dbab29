"""Starting and stopping the server, with its background threads."""

import gc
import signal
import sys
import time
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
# A large site's last backup may be going to a slow drive.
_SECONDS_TO_FINISH_A_BACKUP = 120
_SECONDS_OF_ONE_INTERRUPTION = 5
# After each query a report waits this long for a busy thread to let go. Python's default is 5 ms.
_SECONDS_BETWEEN_THREAD_SWITCHES = 0.0005


def prepare(address: Address) -> IdleClosingServer:
    """Return a server whose first page will not have to wait for the ledger's replay."""
    if settings.HAS_CLUBS:
        for game in Game.objects.all():
            standings_of(game).ranking()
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
    """Serve until Ctrl-C, SIGTERM or the terminal's closing, and finish what is under way."""
    # What start-up made lives on, so later collections need not look at it.
    gc.freeze()
    sys.setswitchinterval(_SECONDS_BETWEEN_THREAD_SWITCHES)
    _interrupt_on_signals()
    stop = Event()
    patience = {
        handle_mail: _SECONDS_TO_FINISH_A_TASK,
        handle_chat: _SECONDS_TO_FINISH_A_TASK,
        run_maintenance: _SECONDS_TO_FINISH_A_BACKUP,
    }
    threads = {
        Thread(target=task, args=(stop,), name=task.__name__, daemon=True): seconds
        for task, seconds in patience.items()
        if settings.HAS_CLUBS
    }
    for thread in threads:
        thread.start()
    server.run()
    stop.set()
    for thread, seconds in threads.items():
        thread.join(seconds)


def _interrupt_on_signals() -> None:
    """Signals that come together count as one, so that they can't cut the last backup short.

    People press Ctrl-C twice, and a launcher such as uv passes on what the server has had already.
    """
    quiet_until = time.monotonic()

    def interrupt(*_: object) -> None:
        nonlocal quiet_until
        if time.monotonic() >= quiet_until:
            quiet_until = time.monotonic() + _SECONDS_OF_ONE_INTERRUPTION
            raise KeyboardInterrupt

    for number in signal.Signals:
        # Windows has no SIGHUP, and nohup asks for it to be ignored.
        is_wanted = number.name in ("SIGINT", "SIGTERM", "SIGHUP")
        if is_wanted and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)
