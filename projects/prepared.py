"""Prepared statements for the answer path, where building a query with the ORM costs several times running it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models

Row = TypeVar("Row", bound=models.Model)


def fetch(sql: str, params: Sequence[Any] | Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """Django's own cursors bind on the client, so only these are prepared. Django still sees and wraps the query."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    # A cursor that runs the same statement again keeps its converters.
    cursors = vars(database.connection).setdefault("prepared_cursors", {})
    if sql not in cursors:
        cursors[sql] = sql, psycopg.Cursor(database.connection)
    statement, cursor = cursors[sql]
    database._prepare_cursor(cursor).execute(statement, params)  # type: ignore[attr-defined]
    return list(cursor.fetchall())


def columns(model: type[models.Model], alias: str) -> str:
    """The select list that `instance` reads. Django has psycopg leave `jsonb` as text, but not `json`."""
    return ", ".join(
        f'{alias}."{field.column}"' + ("::json" if isinstance(field, models.JSONField) else "")
        for field in model._meta.concrete_fields
    )


def instance(model: type[Row], row: Sequence[Any], start: int = 0) -> Row:
    return model.from_db(DEFAULT_DB_ALIAS, (), row[start : start + len(model._meta.concrete_fields)])
