"""A digest of what a job writes, which tells whether two runs of it did the same thing.

New matches and players get other ids whenever someone else has written in between. So they are
numbered here in the order that the job made them, and an unrelated write changes nothing.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import polars as pl
from django.db.models import Max

from formbook.matches import Array
from formbook.site.clubs.models import Player
from formbook.site.ledger.models import REMARKS, Counter, Edit, Revision
from formbook.site.ledger.results import seats_of
from formbook.site.ledger.writer import recording_revisions

_REVISION_NUMBERS = r"^(match|position|twin)$"
# The last two are a pairing's sides.
_PLAYER_FIELDS = {"player_id", "a", "b"}
# An event's rows copy these from the counter.
_STAMPS = {"version", "since"}


class Footprint:
    """What a job writes. It is made, and its digest is taken, under one lock of the ledger."""

    def __init__(self, counter: Counter, revisions: list[pl.DataFrame]) -> None:
        self._revisions = revisions
        self._last_revision = counter.value
        self._last_player = Player.objects.aggregate(last=Max("pk", default=0))["last"]
        self._last_edit = Edit.objects.aggregate(last=Max("pk", default=0))["last"]

    def digest(self, consequences: object = None) -> str:
        """`consequences` is whatever else the job's preview says that it would do."""
        added = Player.objects.filter(pk__gt=self._last_player).order_by("pk")
        players = dict(added.values_list("pk", "name"))
        written = list(players.values()), self._edits(players), consequences
        digest = hashlib.sha256(ascii(written).encode())
        if self._revisions:
            for array in self._revision_arrays(np.fromiter(players, np.int64)):
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def _edits(self, new_players: dict[int, str]) -> list[str]:
        numbers = {player: -number for number, player in enumerate(new_players, 1)}
        edits = Edit.objects.filter(pk__gt=self._last_edit)
        described = []
        for table, row, before, after in edits.values_list("table", "row", "before", "after"):
            values = after or {}
            values.update(dict.fromkeys(_STAMPS.intersection(values)))
            for field in _PLAYER_FIELDS.intersection(values):
                ids = values[field] if isinstance(values[field], list) else [values[field]]
                values[field] = [numbers.get(player, player) for player in ids]
            described.append(json.dumps([table, before and row, before, after], sort_keys=True))
        return sorted(described)

    def _revision_arrays(self, new_players: Array) -> Iterator[Array]:
        rows = pl.concat(self._revisions, how="diagonal_relaxed").sort("match", "number")
        sizes, players, places, leads = seats_of(rows)
        is_new = players > self._last_player
        players = players.copy()
        players[is_new] = -1 - new_players.searchsorted(players[is_new])
        yield from (sizes, players, places, leads)

        number, last = pl.col(_REVISION_NUMBERS), self._last_revision
        facts = rows.drop("number", "change_id", "sides", "places").with_columns(
            pl.when(number > last).then(last - number).otherwise(number).name.keep()
        )
        # The hashes are the same in every process that has this version of Polars.
        yield facts.hash_rows().to_numpy()
        if rows["match"][0] <= last:
            yield np.array([self._last_earlier_revision()])

    def _last_earlier_revision(self) -> int:
        """This number rises if anyone else changes a match that the job revises."""
        revised = Revision.objects.filter(number__gt=self._last_revision).values("match")
        earlier = Revision.objects.filter(match__in=revised, number__lte=self._last_revision)
        return int(earlier.exclude(action__in=REMARKS).aggregate(last=Max("number"))["last"])


@contextmanager
def footprint(counter: Counter) -> Iterator[Footprint]:
    with recording_revisions() as revisions:
        yield Footprint(counter, revisions)
