"""The applications on a worker. Each ends in a table to download, and a few figures."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile

from annotation.importing import discard_upload, local_copy
from annotation.item_files import read_items
from annotation.labels import labelled_items
from annotation.models import Task
from annotation.predicates import phrasings_of
from annotation.ranking.results import rankings_of
from modeling.applications.clicks import correlate_clicks
from modeling.applications.files import read_clicks, read_titles
from modeling.applications.knowledge import FIELDS, Knowledge, Predict
from modeling.applications.rankings import compare_with_rankings
from modeling.applications.tables import cells_of, table_bytes
from modeling.applications.tagging import tag_titles
from modeling.learners import learner_of
from modeling.models import Output
from modeling.runs import loaded
from modeling.split_files import TARGET
from projects.errors import gettext_noop
from projects.jobs.running import RunningJob
from projects.progress import portion
from projects.storage import unused_name

PREVIEW_ROWS = 12


def score_file(running: RunningJob) -> None:
    task = _task(running)
    with local_copy(running.job) as path:
        rows = read_items(path, replace(task.spec, questions=()), name=running.params["file"]).frame
    with loaded(task, task.runs.get(pk=running.params["run"])) as model:
        identified = rows[[task.spec.id_field, *task.spec.fields]]
        scored = learner_of(task).predict(model, identified, portion(running.progress, 0.05, 0.9))
    scored = scored.astype({"predicted": str}).rename(columns={"predicted": task.spec.target})
    _finish(running, task, scored, {"labels": scored[task.spec.target].value_counts().to_dict()})


def tag_file(running: RunningJob) -> None:
    task = _task(running)
    with local_copy(running.job) as path, _knowledge(running, task) as knowledge:
        found = tag_titles(read_titles(path, running.params["file"]), knowledge, running.params["predicates"])
    _finish(running, task, *found)


def correlate_file(running: RunningJob) -> None:
    task = _task(running)
    with local_copy(running.job) as path, _knowledge(running, task) as knowledge:
        found = correlate_clicks(read_clicks(path, running.params["file"]), knowledge, running.params["predicates"])
    _finish(running, task, *found)


def compare_rankings(running: RunningJob) -> None:
    task = _task(running)
    ranked, _ = rankings_of(task.project.tasks.get(pk=running.params["ranking"]))
    with _predicting(running, task) as predict:
        found = compare_with_rankings(ranked.rename(columns={"score": "preference"}), predict)
    _finish(running, task, *found)


def _task(running: RunningJob) -> Task:
    running.progress(gettext_noop("Reading the file"), 0.02)
    return Task.objects.get(pk=running.params["task"])


@contextmanager
def _predicting(running: RunningJob, task: Task) -> Iterator[Predict]:
    with loaded(task, task.runs.get(pk=running.params["run"])) as model:
        yield lambda rows: model.predict(rows, portion(running.progress, 0.1, 0.9))


@contextmanager
def _knowledge(running: RunningJob, task: Task) -> Iterator[Knowledge]:
    items = labelled_items(task)
    triples = items[FIELDS].assign(label=items[TARGET.key].map(TARGET.scores).astype(float), score=np.nan, category="")
    if running.params["run"] is None:
        yield Knowledge(triples, phrasings_of(task))
    else:
        with _predicting(running, task) as predict:
            yield Knowledge(triples, phrasings_of(task), predict)


def _finish(running: RunningJob, task: Task, rows: pd.DataFrame, figures: dict[str, Any]) -> None:
    running.progress(gettext_noop("Writing the files"), 0.9)
    data, workbook = (ContentFile(table_bytes(rows, end), unused_name(suffix=end)) for end in (".jsonl", ".xlsx"))
    with running.completing() as result:
        output = Output.objects.create(task=task, job=running.job, data=data, workbook=workbook)
        first_rows = {"columns": list(rows.columns), "rows": cells_of(rows.head(PREVIEW_ROWS))}
        result.update(figures, output=output.pk, rows=len(rows), first_rows=first_rows)
        discard_upload(running.job)
