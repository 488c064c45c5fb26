"""What the steps of every pipeline share."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models.fields.files import FieldFile

from annotation.items import add_candidates
from annotation.kinds import Kind
from annotation.models import Task
from annotation.tasks import create_task
from projects.database import lock_until_commit
from projects.errors import Refusal
from projects.jobs.kinds import JobKind
from projects.jobs.queueing import start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership
from projects.progress import Progress, silent
from projects.tables.limits import check_size

MAX_ITEMS_AT_ONCE = 200_000


def start_step(
    lead: Membership, task: Task, kind: JobKind, file: "UploadedFile[Any] | None" = None, **params: Any
) -> Job:
    if file is not None:
        params["file"] = file.name or "file"
        check_size(params["file"], file.size or 0)
    return start_job(lead, kind, {"task": task.pk, **params}, file)


def task_of(running: RunningJob) -> Task:
    return Task.objects.get(pk=running.params["task"])


def lock_candidates_of(project_id: int) -> None:
    """A project's steps go one at a time, so that each sees what the last one added."""
    lock_until_commit(f"candidates {project_id}")


def existing_task(near: Task, kind: Kind) -> Task | None:
    """`near` itself if it is of that kind, else the project's first that is."""
    if near.kind == kind.key:
        return near
    return Task.objects.filter(project=near.project_id, kind=kind.key).order_by("pk").first()


def task_to_feed(lead: Membership, near: Task, kind: Kind) -> Task:
    return existing_task(near, kind) or create_task(lead, kind.key)


def add_rows(task: Task, rows: list[dict[str, Any]], progress: Progress = silent) -> tuple[list[int], int]:
    """`add_candidates` for a list, which may be empty."""
    return add_candidates(task, pd.DataFrame(rows), progress) if rows else ([], 0)


def keys_in(task: Task) -> set[str]:
    return set(task.items.values_list("key", flat=True))


@contextmanager
def local_copy(stored: FieldFile) -> Iterator[Path]:
    if not stored:
        raise Refusal("The uploaded file is no longer kept. Upload it again.")
    with tempfile.NamedTemporaryFile() as local, stored.open("rb") as source:
        shutil.copyfileobj(source, local)
        local.flush()
        yield Path(local.name)


def discard_upload(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(upload="")
    transaction.on_commit(lambda: job.upload.delete(save=False), robust=True)
