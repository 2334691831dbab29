"""A connection that leaves its answer to the thread that is writing it."""

from waitress.channel import HTTPChannel


class QuietChannel(HTTPChannel):
    """Waitress's loop would spin on an answer that a thread is sending, and so slow that thread.

    The thread sends what it can by itself, and wakes the loop when it ends or its buffer is full.
    """

    def writable(self) -> bool:
        if self.requests and self.total_outbufs_len < self.adj.outbuf_high_watermark:
            return self.will_close
        return super().writable()
