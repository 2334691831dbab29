"""The only code that adds to the ledger."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property

import polars as pl
from django.db import connection, transaction

from formbook.site.clubs.models import Club, Game, Player, name_keys
from formbook.site.clubs.roles import Actor
from formbook.site.ledger.models import Action, Change, Counter, Revision, State
from formbook.site.ledger.results import Result

_ROWS_AT_A_TIME = 50_000


@contextmanager
def locked() -> Iterator[Counter]:
    """One transaction, with every other writer waiting. Whatever it reads stays true to its end."""
    with transaction.atomic():
        counter, _ = Counter.objects.select_for_update().get_or_create(pk=1)
        before = counter.value
        yield counter
        if counter.value != before:
            counter.save(update_fields=["value"])


class Writer:
    """Records one change, under the lock. If it is asked for no revision, it writes nothing."""

    def __init__(
        self,
        counter: Counter,
        actor: Actor,
        club: Club,
        reason: str = "",
        request: tuple[str, str] | None = None,
    ) -> None:
        self._counter, self._club = counter, club
        key, body = request or (None, "")
        self._unsaved = Change(
            club=club,
            role=actor.role_at(club.pk),
            user_id=actor.user_id,
            token_id=actor.token_id,
            sender_id=actor.sender_id,
            device=actor.device,
            reason=reason,
            request_key=key,
            request_body=body,
        )

    @cached_property
    def _change(self) -> Change:
        self._unsaved.save()
        return self._unsaved

    def _next_numbers(self, count: int) -> range:
        self._counter.value += count
        return range(self._counter.value - count + 1, self._counter.value + 1)

    def add_players(self, names: Sequence[str]) -> list[int]:
        players = [
            Player(name=name, key=key) for name, key in zip(names, name_keys(names), strict=True)
        ]
        return [player.pk for player in Player.objects.bulk_create(players, batch_size=5000)]

    def add(self, game: Game, result: Result, state: State) -> Revision:
        (number,) = self._next_numbers(1)
        return Revision.objects.create(
            number=number,
            match=number,
            position=number,
            change=self._change,
            action=Action.REPORTED,
            state=state,
            game=game,
            club=self._club,
            **result.in_order().as_columns(),
        )

    def revise(
        self, current: Revision, action: Action, state: str, result: Result | None = None
    ) -> Revision:
        """A match that moves to another date goes to the end of that day."""
        revision = copy(current)
        (revision.number,) = self._next_numbers(1)
        revision.change, revision.action, revision.state = self._change, action, state
        revision.disputed = action == Action.DISPUTED
        if result:
            vars(revision).update(result.in_order().as_columns())
            revision.position = current.position if result.date == current.date else revision.number
        revision.save(force_insert=True)
        return revision

    def add_rows(self, game: Game, rows: pl.DataFrame) -> None:
        """Many matches, with a result's columns, `action` and `state`. Models would be too slow."""
        if rows.is_empty():
            return
        numbers = self._next_numbers(len(rows))
        number = pl.int_range(numbers.start, numbers.stop)
        rows = rows.with_columns(
            pl.col("date").cast(pl.String),
            number=number,
            match=number,
            position=number,
            change_id=self._change.pk,
            disputed=False,
            game_id=game.pk,
            club_id=self._club.pk,
        )
        columns = [field.attname for field in Revision._meta.fields]
        names = ", ".join(map(connection.ops.quote_name, columns))
        slots = ", ".join(["%s"] * len(columns))
        insert = f"INSERT INTO {Revision._meta.db_table} ({names}) VALUES ({slots})"
        with connection.cursor() as cursor:
            for chunk in rows.select(columns).iter_slices(_ROWS_AT_A_TIME):
                cursor.executemany(insert, chunk.rows())
