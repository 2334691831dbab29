"""Keeping the server's connections within the number of files that it may open."""

import logging
import sys
import time
from contextlib import suppress

from waitress.server import TcpWSGIServer

from formbook.site.server.channel import QuietChannel

MOST_CONNECTIONS = 500
# A connection has a socket, and a temporary file for a large request or reply.
_FILES_A_CONNECTION = 2
# These are for the threads' database connections, templates, backups and mail.
_OTHER_FILES = 100
_FEWEST_CONNECTIONS = 10
# A client that has only just connected or been answered may be about to send.
_SECONDS_UNTIL_IDLE = 1
_SECONDS_BETWEEN_COMPLAINTS = 60


def connection_limit() -> int:
    """Raise this process's limit on open files if it may, and return how many connections fit."""
    if sys.platform == "win32":
        return MOST_CONNECTIONS
    import resource

    wanted = MOST_CONNECTIONS * _FILES_A_CONNECTION + _OTHER_FILES
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft, hard = (
        wanted if each == resource.RLIM_INFINITY else min(each, wanted) for each in limits
    )
    if soft < hard:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, limits[1]))
            soft = hard
    return max((soft - _OTHER_FILES) // _FILES_A_CONNECTION, _FEWEST_CONNECTIONS)


class IdleClosingServer(TcpWSGIServer):
    """A server that makes room when it is full. Waitress would wait two minutes, in silence.

    Each phone keeps several connections open that it isn't using.
    """

    channel_class = QuietChannel
    _next_complaint = 0.0

    def readable(self) -> bool:
        is_accepting = super().readable()
        if self.in_connection_overflow:
            self._close_idle_connections()
        return is_accepting

    def _close_idle_connections(self) -> None:
        # Waitress's type stubs give this dict the type of its values.
        channels = self.active_channels.values()  # type: ignore[attr-defined]
        now = time.time()
        # One whose request is still arriving may be a slow upload, and is left to time out.
        unused = [
            each
            for each in channels
            if not (each.requests or each.request or each.total_outbufs_len)
        ]
        for channel in unused:
            channel.will_close |= channel.last_activity < now - _SECONDS_UNTIL_IDLE
        if not unused and now >= self._next_complaint:
            self._next_complaint = now + _SECONDS_BETWEEN_COMPLAINTS
            logging.getLogger(__name__).error(
                "All %d connections are busy, so new ones must wait.", len(channels)
            )
