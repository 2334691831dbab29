"""Changing rows that are not matches, with a record from which the change can be undone."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model

from formbook.site.clubs.models import Player
from formbook.site.ledger.models import Edit
from formbook.site.ledger.writer import Writer

_ROWS_AT_A_TIME = 2000


def create(writer: Writer, rows: Sequence[Model]) -> None:
    """Insert rows, all of one model, and record the edit."""
    if rows:
        type(rows[0])._default_manager.bulk_create(rows, batch_size=_ROWS_AT_A_TIME)
        _record(writer, [_edit(row, None, _values(row)) for row in rows])


def update(writer: Writer, row: Model, **fields: Any) -> None:
    update_each(writer, [(row, fields)])


def update_each(writer: Writer, changes: Iterable[tuple[Model, dict[str, Any]]]) -> None:
    """Give each row its own new values, and record the edits together."""
    made = []
    for row, fields in changes:
        if changed := {name: new for name, new in fields.items() if getattr(row, name) != new}:
            made.append(_edit(row, _values(row, changed), changed))
            vars(row).update(changed)
            row.save(update_fields=list(changed))
    if made:
        _record(writer, made)


def delete(writer: Writer, rows: Iterable[Model]) -> None:
    for row in rows:
        _record(writer, [_edit(row, _values(row), None)])
        row.delete()


def put_back(writer: Writer, made: Sequence[Edit]) -> bool:
    """Reverse edits, given in order. If a row has changed since, return False: roll back then."""
    for table, group in groupby(reversed(made), lambda edit: edit.table):
        model, edits = apps.get_model(table), list(group)
        rows = model._default_manager.in_bulk([edit.row for edit in edits])
        for edit in edits:
            row = rows.get(edit.row)
            if edit.after is None:
                model(pk=edit.row, **edit.before or {}).save(force_insert=True)
            elif row is None and edit.before is None:
                continue
            elif row is None or _as_stored(_values(row, edit.after)) != edit.after:
                return False
            elif edit.before is None:
                row.delete()
            else:
                model._default_manager.filter(pk=edit.row).update(**edit.before)
                row.refresh_from_db()
        writer.count_edit()
    return True


def _values(row: Model, names: Iterable[str] | None = None) -> dict[str, Any]:
    every = (field.attname for field in row._meta.concrete_fields if not field.primary_key)
    return {name: getattr(row, name) for name in (every if names is None else names)}


def _as_stored(values: dict[str, Any]) -> Any:
    return json.loads(json.dumps(values, cls=DjangoJSONEncoder))


def _edit(row: Model, before: dict[str, Any] | None, after: dict[str, Any] | None) -> Edit:
    player = row.pk if isinstance(row, Player) else getattr(row, "player_id", None)
    return Edit(
        table=row._meta.label_lower, row=row.pk, player_id=player, before=before, after=after
    )


def _record(writer: Writer, edits: list[Edit]) -> None:
    for edit in edits:
        edit.change = writer.change
    Edit.objects.bulk_create(edits, batch_size=_ROWS_AT_A_TIME)
    writer.count_edit()
