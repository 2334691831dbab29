"""For the few queries that every page makes. Writing their SQL takes longer than running it."""

import json
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import JSONField, Model
from django.db.models.base import ModelState

AnyModel = TypeVar("AnyModel", bound=Model)


def rows(query: str, *parameters: int | str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return list(cursor.fetchall())


def all_of(model: type[AnyModel]) -> list[AnyModel]:
    """Return a small table's rows by id. Its fields must be text, numbers, flags or JSON."""
    query, names, in_json = _layout(model)
    found = []
    for row in map(list, rows(query)):
        for column in in_json:
            row[column] = json.loads(row[column])
        # This is how one is unpickled. `from_db` takes longer than the query.
        each, state = model.__new__(model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        vars(each).update(zip(names, row, strict=True), _state=state)
        found.append(each)
    return found


@cache
def _layout(model: type[Model]) -> tuple[str, list[str], list[int]]:
    """Return the query for all of a model's rows, its fields' names, and which hold JSON."""
    fields = model._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return (
        f"SELECT {columns} FROM {model._meta.db_table} ORDER BY id",
        [field.attname for field in fields],
        [column for column, field in enumerate(fields) if isinstance(field, JSONField)],
    )
