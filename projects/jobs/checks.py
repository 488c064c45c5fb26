"""Functions that a worker calls every few seconds, each to see whether something is due."""

from django.db import connection
from django.utils.module_loading import import_string

CHECKS: list[str] = []


def register_check(path: str) -> None:
    """`path` is the dotted path of a function without arguments."""
    CHECKS.append(path)


def run_check(path: str) -> None:
    """Does nothing while the last call, on whichever worker, is still running."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", [path])
        if cursor.fetchone() == (True,):
            try:
                import_string(path)()
            finally:
                cursor.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [path])
