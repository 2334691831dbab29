"""For the few queries that every page makes. Writing their SQL takes longer than running it."""

import json
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import JSONField, Model

AnyModel = TypeVar("AnyModel", bound=Model)


def rows(query: str, *parameters: int | str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return list(cursor.fetchall())


def all_of(model: type[AnyModel]) -> list[AnyModel]:
    """Return a small table's rows by id. Its fields must be text, numbers, flags or JSON."""
    fields = model._meta.concrete_fields
    columns = ", ".join([f'"{field.column}"' for field in fields])
    names = [field.attname for field in fields]
    return [
        model.from_db(
            DEFAULT_DB_ALIAS,
            names,
            [
                json.loads(value) if isinstance(field, JSONField) else value
                for field, value in zip(fields, row, strict=True)
            ],
        )
        for row in rows(f"SELECT {columns} FROM {model._meta.db_table} ORDER BY id")
    ]
