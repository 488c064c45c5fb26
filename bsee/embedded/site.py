"""The site as a command needs it: Django set up, and the database running and migrated."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import django
import psycopg
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from bsee.embedded.postgres import Cluster
from projects.errors import Refusal


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = os.environ.get("DJANGO_SETTINGS_MODULE") or "bsee.settings"
    if not apps.ready:
        django.setup()


@contextmanager
def opened(*, migrate: bool = True) -> Iterator[Cluster | None]:
    """Works alone or beside a server. Gives the embedded cluster, or None with a DATABASE_URL."""
    with nullcontext() if os.environ.get("DATABASE_URL") else Cluster().in_use() as cluster:
        set_up_django()
        try:
            if cluster is None:
                _check_reachable()
            if migrate:
                migrate_schema()
            yield cluster
        finally:
            disconnect()


def disconnect() -> None:
    connection.close()
    if close_pool := getattr(connection, "close_pool", None):
        close_pool()


def _check_reachable() -> None:
    # Past the pool, which would try for half a minute and then hide the cause.
    try:
        psycopg.connect(**{"connect_timeout": 10, **connection.get_connection_params()}).close()
    except psycopg.Error as error:
        raise Refusal("The database in DATABASE_URL cannot be reached: {cause}", cause=error) from error


@contextmanager
def starting_alone() -> Iterator[None]:
    """Servers and workers that start together, on whichever machines, change the schema one at a time."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtextextended('starting', 0))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtextextended('starting', 0))")


def migrate_schema() -> None:
    with starting_alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
