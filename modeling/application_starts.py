"""Starting the applications."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.core.files.uploadedfile import UploadedFile

from annotation.kinds import RANKING, SALIENCE
from annotation.models import Task
from candidates.steps import start_step
from modeling.job_kinds import PREFERENCE, SCORE
from modeling.models import Run
from projects.errors import Refusal
from projects.jobs.kinds import JobKind
from projects.jobs.queueing import start_job
from projects.models import Job, Membership


def trained_run(task: Task, run_id: int | None) -> Run:
    """By default the latest."""
    runs = task.runs.trained().order_by("pk")
    if run := (runs if run_id is None else runs.filter(pk=run_id)).last():
        return run
    if run_id is None:
        raise Refusal("This task has no trained model yet. Start a round or an experiment.")
    raise Refusal("This task has no finished run with the id {id}.", id=run_id)


def start_scoring(lead: Membership, task: Task, file: "UploadedFile[Any]", run: int | None = None) -> Job:
    return start_step(lead, task, SCORE, file, run=trained_run(task, run).pk)


def start_on_titles(
    lead: Membership,
    task: Task,
    kind: JobKind,
    file: "UploadedFile[Any]",
    run: int | None = None,
    predicates: Sequence[str] = (),
) -> Job:
    """Tagging or the click study, on the task's triples. Without a run they go by the labels alone."""
    _require_salience(task)
    if run is None:
        return start_step(lead, task, replace(kind, queue="default"), file, run=None, predicates=predicates)
    return start_step(lead, task, kind, file, run=trained_run(task, run).pk, predicates=predicates)


def start_preference(lead: Membership, task: Task, ranking: int, run: int | None = None) -> Job:
    _require_salience(task)
    if not task.project.tasks.filter(pk=ranking, kind=RANKING.key).exists():
        raise Refusal("This project has no ranking task with the id {id}.", id=ranking)
    return start_job(lead, PREFERENCE, {"task": task.pk, "ranking": ranking, "run": trained_run(task, run).pk})


def _require_salience(task: Task) -> None:
    if task.kind != SALIENCE.key:
        raise Refusal("This needs a salience task.")
