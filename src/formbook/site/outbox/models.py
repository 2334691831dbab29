"""What every queued message has, and the steps from the queue to sent.

A message is queued under the ledger's lock, in the transaction of what it tells of. It holds ids
only, and is put into words when it is sent. No lock is held while a server is spoken to.
"""

from datetime import timedelta
from typing import Any, ClassVar, Self

from django.db import models
from django.utils import timezone

from formbook.site.outbox.retries import LEASE, back_off


class OutgoingQuerySet(models.QuerySet[Any]):
    def waiting(self) -> Self:
        return self.filter(due__isnull=False)

    def due(self) -> Self:
        return self.filter(due__lte=timezone.now())

    def untried(self) -> Self:
        return self.waiting().filter(tries=0)

    def claim(self) -> bool:
        """Claim the message that this selects. Only one process's update finds the row due."""
        return bool(self.due().update(due=timezone.now() + LEASE, tries=models.F("tries") + 1))

    def gather(self, match: int, **fields: object) -> bool:
        """Add a match to the first untried message, and return whether there was one."""
        message = self.untried().first()
        # The sender may claim it at any moment, and then the update finds no row.
        return bool(
            message
            and self.untried()
            .filter(pk=message.pk)
            .update(matches=sorted({*message.matches, match}), **fields)
        )


class Outgoing(models.Model):
    # The wait after a first failure doubles with each further one, up to the longest.
    FIRST_RETRY: ClassVar[timedelta]
    LONGEST_RETRY: ClassVar[timedelta]

    matches = models.JSONField(default=list)
    queued = models.DateTimeField(default=timezone.now)
    # When to try next. It is None once the message is sent or given up.
    due = models.DateTimeField(null=True, db_index=True)
    tries = models.PositiveIntegerField(default=0)
    sent = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    def retry_later(self, **fields: object) -> None:
        wait = back_off(self.tries, self.FIRST_RETRY, self.LONGEST_RETRY)
        self._update(due=timezone.now() + wait, **fields)

    def release(self) -> None:
        """Give a claim back, as if the message had not been tried."""
        self._update(due=timezone.now(), tries=self.tries - 1)

    def finish(self, *, sent: bool, **fields: object) -> None:
        self._update(due=None, sent=timezone.now() if sent else None, **fields)

    def _update(self, **fields: object) -> None:
        # The row may be deleted at any moment, so it is never saved whole.
        type(self)._default_manager.filter(pk=self.pk).update(**fields)
