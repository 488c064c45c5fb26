"""What the steps of every pipeline share."""

from itertools import chain
from typing import Any

import pandas as pd
from django.core.files.uploadedfile import UploadedFile

from annotation.items import add_candidates
from annotation.kinds import Kind
from annotation.models import ItemQuerySet, Task
from annotation.tasks import create_task
from projects.database import lock_until_commit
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


def keys_of(items: ItemQuerySet) -> set[str]:
    """A candidate's id is its first key, so one that the lead has edited since is still known."""
    return set(chain.from_iterable(items.values_list("key", "external_id")))
