"""What others may want to hear of. Each is sent inside the transaction, under the ledger's lock.

So a receiver should only write rows, such as a message in an outbox: a preview rolls them back.
"""

from django.dispatch import Signal

# With `draw`, and `pairings`: those that have just been called to a board.
pairings_ready = Signal()
# With `draw`, whose `play.winners` are the champions. If it is reopened, it is sent again.
event_finished = Signal()
