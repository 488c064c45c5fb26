"""Prepared statements for the answer path, where building a query with the ORM costs several times running it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import psycopg
from django.db import connection, models

Row = TypeVar("Row", bound=models.Model)


def fetch(sql: str, params: Sequence[Any] | Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """Django's own cursors bind on the client, so only these are prepared. Django still sees and wraps the query."""
    connection.ensure_connection()
    with connection._prepare_cursor(psycopg.Cursor(connection.connection)) as cursor:  # type: ignore[attr-defined]
        cursor.execute(sql, params)
        return list(cursor.fetchall())


def columns(model: type[models.Model], alias: str) -> str:
    """The select list that `instance` reads."""
    return ", ".join(f'{alias}."{field.column}"' for field in model._meta.concrete_fields)


def instance(model: type[Row], row: Sequence[Any], start: int = 0) -> Row:
    fields = model._meta.concrete_fields
    values = [
        json.loads(value) if value is not None and isinstance(field, models.JSONField) else value
        for field, value in zip(fields, row[start:], strict=False)
    ]
    return model.from_db(connection.alias, [field.attname for field in fields], values)
