import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from bsee.backups import FILES, FORMAT, MANIFEST, SECRET_KEY, TABLES
from projects.database import copy_target


def back_up(path: Path) -> dict[str, Any]:
    """Returns the manifest. An earlier file at `path` stays as it is until the new one is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".bsee-backup-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                manifest = _write(archive)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return manifest


@transaction.atomic
def _write(archive: zipfile.ZipFile) -> dict[str, Any]:
    with connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
    # This query fixes the moment. A file is stored before the row that names it, so all that are named now exist.
    migrations = sorted(MigrationRecorder(connection).applied_migrations())
    for name in _stored_names(""):
        with (
            suppress(FileNotFoundError),  # an upload that was just imported
            default_storage.open(name) as stored,
            archive.open(FILES + name, "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(stored, member)
    manifest = {
        "format": FORMAT,
        "bsee": version("bsee"),
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "migrations": migrations,
        "files": len(archive.namelist()),
        "tables": {
            table: _write_table(archive, table) for table in sorted(connection.introspection.django_table_names())
        },
    }
    archive.writestr(SECRET_KEY, settings.SECRET_KEY)
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def _write_table(archive: zipfile.ZipFile, table: str) -> dict[str, Any]:
    with connection.cursor() as cursor, archive.open(TABLES + table, "w", force_zip64=True) as member:
        columns = [column.name for column in connection.introspection.get_table_description(cursor, table)]
        # COPY gives one row at a time, and compressing each by itself is slow.
        with cursor.copy(f"COPY {copy_target(table, columns)} TO STDOUT") as copy:
            rows = iter(copy)
            while chunk := b"".join(islice(rows, 5000)):
                member.write(chunk)
        return {"columns": columns, "rows": cursor.rowcount}


def _stored_names(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in sorted(files))
        # Backwards, so that uploads, which are soon deleted, come first.
        for name in sorted(folders, reverse=True):
            yield from _stored_names(f"{folder}{name}/")
