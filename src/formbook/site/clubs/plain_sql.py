"""For the few queries that every page makes. Writing their SQL takes longer than running it."""

from typing import Any

from django.db import connection


def rows(query: str, *parameters: int | str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return list(cursor.fetchall())
