"""What the ORM lacks for bulk work in PostgreSQL."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models
from psycopg.sql import SQL, Identifier


@models.Field.register_lookup
class AnyOf(models.Lookup[Any]):
    """`pk__any=ids` is `pk__in` with one array parameter, which stays quick for 200,000 values."""

    lookup_name = "any"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, params = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s)", (*params, list(self.rhs))


def lock_until_commit(name: str) -> None:
    """Wait until no other transaction holds `name`. Unlike a row lock, this holds up no annotator."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])


def copy_target(table: str, columns: Sequence[str]) -> str:
    return SQL("{} ({})").format(Identifier(table), SQL(", ").join(map(Identifier, columns))).as_string()


def copy_rows(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert with COPY, which is many times as fast as `bulk_create`."""
    target = copy_target(model._meta.db_table, columns)
    with connection.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def refresh_statistics(model: type[models.Model]) -> None:
    """After a bulk load the planner must not go on believing that the table is empty."""
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table}")
