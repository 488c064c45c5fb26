"""Importing a file of items or gold, as a job. From a page it stops at a preview; the API goes straight on."""

from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation import gold, items
from annotation.demand import lock_items_of
from annotation.item_files import ItemFile, read_items
from annotation.job_kinds import GOLD, JUDGMENTS
from annotation.kinds import RANKING, SALIENCE, Kind
from annotation.models import Task
from annotation.qualification import planned_test
from annotation.ranking.sets import new_sets
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal, gettext_noop
from projects.jobs.kinds import JobKind
from projects.jobs.queueing import requeue, start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership
from projects.progress import portion
from projects.storage import on_disk
from projects.tables.limits import check_size

PREVIEW_ROWS = 8


def start_import(lead: Membership, task: Task, kind: JobKind, upload: "UploadedFile[Any]", *, preview: bool) -> Job:
    name = upload.name or "file"
    if kind == GOLD:
        gold.require_options(task)
    if kind == JUDGMENTS and not task.spec.has_options:
        raise Refusal("Judgments can be imported only into a task whose questions have options.")
    check_size(name, upload.size or 0)
    return start_job(lead, kind, {"task": task.pk, "file": name, "preview": preview}, upload)


def confirm_import(lead: Membership, job: Job) -> None:
    require_lead(lead)
    previewed = Job.objects.filter(state=Job.State.DONE, params__preview=True)
    requeue(job, previewed, params=job.params | {"preview": False}, created_by=lead)


def run_import(running: RunningJob) -> None:
    task, name = Task.objects.get(pk=running.params["task"]), running.params["file"]
    is_gold = running.job.kind == GOLD.key
    running.progress(gettext_noop("Reading the file"), 0.05)
    # A ranking task is given triples, and makes its sets from them.
    makes_sets = task.kind == RANKING.key and not is_gold
    layout = replace(SALIENCE, questions=()) if makes_sets else _layout(task)
    with local_copy(running.job) as path:
        file = read_items(path, layout, name=name, required=task.graded_questions if is_gold else [])
    running.progress(gettext_noop("Looking for what is new"), 0.25)

    with running.completing() as result:
        lock_items_of(task)
        rows, figures = new_sets(task, file.frame.to_dict("records")) if makes_sets else (file.frame, {})  # type: ignore[arg-type]
        origin = {"source": "file", "file": name}
        comparison = items.compare(task, rows.assign(provenance=pd.Series([origin] * len(rows), rows.index)), name)
        result.update(comparison.summary | figures, understood=file.understood)
        if is_gold:
            result.update(gold.check_gold(task, comparison, name))
        else:
            gaining, figures = items.label_summary(task, comparison)
            result.update(figures)
        if running.params["preview"]:
            result["preview"] = _preview(file)
            return

        if is_gold:
            gold.store_gold(task, comparison)
            result["fair_test"] = planned_test(task) is not None
        else:
            ids = items.insert_new_items(task, comparison, portion(running.progress, 0.35, 0.8))
            running.progress(gettext_noop("Adding labels"), 0.8)
            items.add_labels(task, {ids[key]: comparison.answers[key] for key in gaining})
            for extension in task.extensions.order_by("pk"):
                items.copy_items(task, extension)
        log_action(
            running.lead, "Imported {file} into {task}: {added} added", file=name, task=task.name, added=result["added"]
        )
        discard_upload(running.job)


def discard_upload(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(upload="")
    transaction.on_commit(lambda: job.upload.delete(save=False), robust=True)


def _layout(task: Task) -> Kind:
    """A file may name an option by its key, or as the lead sees it on the page. Typed answers are not imported."""
    return replace(task.spec, questions=tuple(question for question in task.shown_questions if question.options))


def local_copy(job: Job) -> AbstractContextManager[Path]:
    if not job.upload:
        raise Refusal("The uploaded file is no longer kept. Upload it again.")
    return on_disk(job.upload)


def _preview(file: ItemFile) -> dict[str, Any]:
    columns = [name for name in file.frame.columns if name in file.understood["columns"]]
    head = file.frame[columns].head(PREVIEW_ROWS)
    return {
        "columns": [(name, file.understood["columns"][name]) for name in columns],
        "rows": [[int(row), *cells] for row, *cells in head.itertuples()],
    }
