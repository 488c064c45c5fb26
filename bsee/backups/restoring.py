import json
import time
import zipfile
import zlib
from pathlib import Path
from typing import Any

import psycopg
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.base import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from bsee import home
from bsee.backups import FILES, FORMAT, MANIFEST, SECRET_KEY, TABLES
from projects.database import copy_target
from projects.errors import Refusal

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, SuspiciousFileOperation)
BAD_ROWS = (psycopg.DataError, psycopg.IntegrityError, psycopg.ProgrammingError, IntegrityError)


def restore(path: Path) -> dict[str, Any]:
    """Builds the schema as it was at the backup and fills it, all or nothing. Returns the manifest."""
    try:
        with zipfile.ZipFile(path) as archive, transaction.atomic():
            manifest = json.loads(archive.read(MANIFEST))
            key = archive.read(SECRET_KEY).decode()
            _drop_unused_schema()
            _build_schema(manifest, path)
            _fill_tables(archive, manifest)
            _store_files(archive)
            home.keep_secret_key(key)
    except (*DAMAGE, *BAD_ROWS) as error:
        raise Refusal("{file} is not a whole backup of BSEE Workbench: {cause}", file=path, cause=error) from error
    return manifest


def _drop_unused_schema() -> None:
    existing = connection.introspection.table_names()
    with connection.cursor() as cursor:
        for table in {"projects_user", "projects_project"}.intersection(existing):
            cursor.execute(f"SELECT EXISTS (SELECT FROM {table})")
            if cursor.fetchone() == (True,):
                raise Refusal("This site already has data. Restore into an empty BSEE_HOME, or an empty database.")
        ours = {*connection.introspection.django_table_names(), "django_migrations"}
        for table in ours.intersection(existing):
            cursor.execute(f"DROP TABLE {table} CASCADE")


def _build_schema(manifest: dict[str, Any], path: Path) -> None:
    executor = MigrationExecutor(connection)
    targets = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] > FORMAT or not executor.loader.graph.nodes.keys() >= set(targets):
        raise Refusal(
            "{file} was made by a newer version, {version}. Upgrade first.", file=path, version=manifest["bsee"]
        )
    whole_plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(targets, plan=[step for step in whole_plan if (step[0].app_label, step[0].name) in targets])


def _fill_tables(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # the migrations have made some immediate
        for table, described in manifest["tables"].items():
            target = copy_target(table, described["columns"])
            with archive.open(TABLES + table) as member, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                while chunk := member.read(2**20):
                    copy.write(chunk)
            for sequence in connection.introspection.get_sequences(cursor, table):
                # A browser may hold unsent answers to assignments made after the backup. Their ids stay unused.
                least = int(time.time() * 1000) if table == "annotation_assignment" else 1
                last = f"SELECT max({sequence['column']}) FROM {connection.ops.quote_name(table)}"
                cursor.execute(f"SELECT setval(%s, greatest(%s, ({last})))", [sequence["name"], least])
            cursor.execute(f"ANALYZE {connection.ops.quote_name(table)}")
    connection.check_constraints()


def _store_files(archive: zipfile.ZipFile) -> None:
    for member in archive.infolist():
        if member.filename.startswith(FILES) and not member.is_dir():
            name = member.filename.removeprefix(FILES)
            default_storage.delete(name)  # left by an earlier try
            with archive.open(member) as content:
                default_storage.save(name, File(content))
