"""A connection that leaves its answer to the thread that is writing it."""

from waitress.channel import HTTPChannel
from waitress.task import WSGITask


class _OneSendTask(WSGITask):
    """Waitress would send an answer's headers alone, and wake the client twice."""

    channel: "QuietChannel"

    def write(self, data: bytes) -> None:
        pieces = self.channel.held = []
        try:
            super().write(data)
        finally:
            self.channel.held = None
        self.channel.write_soon(b"".join(pieces))


class QuietChannel(HTTPChannel):
    """Waitress's loop would spin on an answer that a thread is sending, and so slow that thread.

    The thread sends what it can by itself, and wakes the loop when it ends or its buffer is full.
    """

    task_class = _OneSendTask
    held: list[bytes] | None = None

    def write_soon(self, data: bytes) -> int:
        if self.held is None:
            return super().write_soon(data)
        self.held.append(data)
        return len(data)

    def writable(self) -> bool:
        if self.requests and self.total_outbufs_len < self.adj.outbuf_high_watermark:
            return self.will_close
        return super().writable()
