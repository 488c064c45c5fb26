import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files.base import File
from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile

from projects.errors import Refusal


class DurableStorage(FileSystemStorage):
    """A file is on the disk before the row that names it commits, so a power cut leaves no half release."""

    def _save(self, name: str, content: "File[Any]") -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            path = Path(self.path(name))
            for written in (path, path.parent):
                _sync(written)
        except OSError as error:
            self.delete(name)
            raise Refusal("The file could not be stored: {cause}.", cause=error.strerror or error) from error
        return name


def unused_name(prefix: str = "", suffix: str = "") -> str:
    """In a bucket, two workers that both found a name free would write over each other."""
    return f"{prefix}{uuid.uuid4().hex}{suffix}"


@contextmanager
def on_disk(file: FieldFile) -> Iterator[Path]:
    """A temporary copy, since a stored file may be in a bucket and have no path."""
    with tempfile.NamedTemporaryFile() as local, file.open("rb") as stored:
        shutil.copyfileobj(stored, local)
        local.flush()
        yield Path(local.name)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
