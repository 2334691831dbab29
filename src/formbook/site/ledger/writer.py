"""The only code that adds to the ledger."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from typing import Any

import polars as pl
from django.db import connection, transaction
from django.db.models import Field, Max, Model
from django.dispatch import Signal

from formbook.engine.replay import Progress
from formbook.site.clubs.models import Club, Game, Player, name_keys
from formbook.site.clubs.roles import Actor, Role
from formbook.site.ledger.models import Action, Change, Counter, Job, Revision, State
from formbook.site.ledger.results import Result

_ROWS_AT_A_TIME = 20_000
_recorded: ContextVar[list[pl.DataFrame] | None] = ContextVar("recorded", default=None)
# Sent under the lock, with `counter`, once a write has added the revisions above number `after`.
appended = Signal()


@contextmanager
def locked() -> Iterator[Counter]:
    """Open a transaction in which other writers wait, so that what it reads stays true."""
    with transaction.atomic():
        counter, _ = Counter.objects.select_for_update().get_or_create(pk=1)
        before = counter.value, counter.edits
        yield counter
        if counter.value != before[0]:
            appended.send(Counter, counter=counter, after=before[0])
        if (counter.value, counter.edits) != before:
            counter.save(update_fields=["value", "edits"])


@contextmanager
def recording_revisions() -> Iterator[list[pl.DataFrame]]:
    """Collect the revisions that this thread writes. Reading an import's back would be slow."""
    revisions: list[pl.DataFrame] = []
    token = _recorded.set(revisions)
    try:
        yield revisions
    finally:
        _recorded.reset(token)


class Writer:
    """The writer of one change, under the lock. If it is asked for nothing, it writes nothing."""

    def __init__(
        self,
        counter: Counter,
        actor: Actor,
        club: Club | None,
        reason: str = "",
        request: tuple[str, str] | None = None,
        *,
        job: Job | None = None,
        **about: int | None,
    ) -> None:
        """`about` is any of a change's `player_id`, `other_id` and `undoes_id`."""
        self._counter = counter
        key, body = request or (None, "")
        self._change = Change(
            club=club,
            job=job or "",
            role=actor.role_at(club.pk) if club else Role.ADMIN,
            user_id=actor.user_id,
            token_id=actor.token_id,
            sender_id=actor.sender_id,
            device=actor.device,
            reason=reason,
            request_key=key,
            request_body=body,
            **about,
        )

    @property
    def change(self) -> Change:
        if self._change.pk is None:
            self._change.save()
        return self._change

    @property
    def draft(self) -> Change:
        """The change, which may not have been saved: asking for this writes nothing."""
        return self._change

    @property
    def written(self) -> Change | None:
        return self._change if self._change.pk else None

    @property
    def stamp(self) -> int:
        return self._counter.stamp

    def count_edit(self) -> None:
        """Tell every process to read names, opening ratings and parameters again."""
        self._counter.edits += 1
        _ = self.change

    def _next_numbers(self, count: int) -> range:
        self._counter.value += count
        return range(self._counter.value - count + 1, self._counter.value + 1)

    def add_players(self, names: Sequence[str]) -> list[int]:
        """Add players, and return their ids in order."""
        if not names:
            return []
        last = Player.objects.aggregate(last=Max("pk", default=0))["last"]
        players = pl.DataFrame({"name": names, "key": name_keys(names)})
        _insert(Player, players.with_columns(email=pl.lit(""), erased=False))
        # Nobody else can have added any, since the ledger is locked.
        return list(Player.objects.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True))

    def add(
        self, game: Game, result: Result, state: State, hold: str = "", twin: int | None = None
    ) -> Revision:
        assert self._change.club
        (number,) = self._next_numbers(1)
        revision = Revision(
            number=number,
            match=number,
            position=number,
            change=self.change,
            action=Action.REPORTED,
            state=state,
            game=game,
            club=self._change.club,
            hold=hold,
            twin=twin,
            **result.as_columns(),
        )
        return _save(revision)

    def revise(
        self,
        current: Revision,
        action: Action,
        state: str,
        result: Result | None = None,
        **fields: object,
    ) -> Revision:
        """Append a revision of a match.

        Unless `fields` say otherwise, it settles any dispute, and only a waiting match keeps its
        hold and its twin. A match that moves to another date goes to the end of that day.
        """
        revision = copy(current)
        (revision.number,) = self._next_numbers(1)
        revision.change, revision.action, revision.state = self.change, action, state
        revision.disputed = action == Action.DISPUTED
        if state != State.WAITING:
            revision.hold, revision.twin = "", None
        vars(revision).update(fields)
        if result:
            vars(revision).update(result.as_columns())
            revision.position = current.position if result.date == current.date else revision.number
        return _save(revision)

    def add_rows(self, game: Game, rows: pl.DataFrame, progress: Progress | None = None) -> None:
        """Add many matches.

        The rows have a result's columns, `action` and `state`, and may have `hold` and `twin`.
        """
        number = pl.int_range(pl.len()) + self._counter.value + 1
        rows = rows.with_columns(
            match=number, position=number, disputed=False, game=game.pk, club=self._change.club_id
        )
        self._append(rows, progress)

    def revise_rows(self, rows: pl.DataFrame, action: Action) -> None:
        """Revise many matches, given as they are to stand in the form of `queries.as_frame`."""
        self._append(rows.with_columns(action=pl.lit(action.value)))

    def _append(self, rows: pl.DataFrame, progress: Progress | None = None) -> None:
        if rows.is_empty():
            return
        numbers = self._next_numbers(len(rows))
        rows = rows.with_columns(
            pl.col("date").cast(pl.String),
            number=pl.int_range(numbers.start, numbers.stop),
            change_id=self.change.pk,
            game_id="game",
            club_id="club",
        )
        columns = [
            field.attname
            for field in Revision._meta.fields
            if field.attname in rows and not _is_left_to_default(rows[field.attname], field)
        ]
        rows = rows.select(columns)
        _insert(Revision, rows, progress)
        if (recorded := _recorded.get()) is not None:
            recorded.append(rows)


def _save(revision: Revision) -> Revision:
    revision.save(force_insert=True)
    if (recorded := _recorded.get()) is not None:
        row = {field.attname: getattr(revision, field.attname) for field in Revision._meta.fields}
        recorded.append(pl.DataFrame([row | {"date": str(revision.date)}]))
    return revision


def as_void(rows: pl.DataFrame) -> pl.DataFrame:
    """Prepare rows for `Writer.revise_rows`, voided as `Writer.revise` would void them."""
    return rows.with_columns(
        state=pl.lit(State.VOID.value), disputed=False, hold=pl.lit(""), twin=None
    )


def _is_left_to_default(column: pl.Series, field: "Field[Any, Any]") -> bool:
    """Whether the database can fill the column in, which makes a large import quicker."""
    if field.null:
        return column.null_count() == len(column)
    return (
        field.has_default()
        and field.db_default == field.default
        and (column == field.default).all()
    )


def _insert(model: type[Model], rows: pl.DataFrame, progress: Progress | None = None) -> None:
    """Insert a frame by plain SQL. Making a model of each row takes several times as long."""
    names = ", ".join(map(connection.ops.quote_name, rows.columns))
    slots = ", ".join(["%s"] * rows.width)
    insert = f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({slots})"
    with connection.cursor() as cursor:
        for done in range(0, len(rows), _ROWS_AT_A_TIME):
            if progress:
                progress(done, len(rows))
            cursor.executemany(insert, rows.slice(done, _ROWS_AT_A_TIME).rows())
