"""One round on a worker: release, train, measure, score the pool, and queue a batch."""

import json
import tempfile
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
from django.conf import settings
from django.core.files.base import ContentFile
from django.utils.translation import gettext

from annotation.labels import labelled_items
from annotation.models import Task
from annotation.predicates import phrasings_of
from datasets.archive import zipped
from datasets.models import Release, SplitMethod
from datasets.releases import build_release
from modeling import rounds
from modeling.metrics import evaluate
from modeling.models import Round, Run
from modeling.salience.settings import Settings
from modeling.salience.training import SalienceModel, has_both_classes, train_model
from projects.jobs.running import RunningJob
from projects.progress import Progress, portion

SMALLEST_FROZEN_TEST = 30


def run_round(running: RunningJob) -> None:
    task, options = Task.objects.get(pk=running.params["task"]), running.params
    classes = labelled_items(task)[task.spec.target].nunique()
    if classes < 2:
        return _without_model(running, task, rounds.ONE_CLASS if classes else rounds.NO_LABELS)
    release = build_release(
        running.lead, task, SplitMethod.CONCEPT, citable=False, progress=portion(running.progress, 0, 0.05)
    )
    train, dev = _read_split(release, "train"), _read_split(release, "dev")
    if not has_both_classes(train):
        return _without_model(running, task, rounds.ONE_CLASS)

    model = train_model(
        train,
        dev,
        settings=Settings(encoder=settings.ENCODER, seed=options["seed"]),
        phrasings=phrasings_of(task),
        cache=settings.FEATURE_CACHE,
        progress=portion(running.progress, 0.05, 0.65),
    )
    tested_on = _frozen_test_release(task) or release
    metrics = {
        "dev": _measure(model, dev, portion(running.progress, 0.65, 0.66)),
        "test": _measure(model, _read_split(tested_on, "test"), portion(running.progress, 0.66, 0.75)),
    }
    pool = rounds.bound_for_train(task, rounds.unlabelled(task))
    scores = pd.Series(model.score(pool, portion(running.progress, 0.75, 0.98)), pool.index)

    with running.completing() as result:
        run = Run(release=release, tested_on=tested_on, settings=asdict(model.settings), metrics=metrics)
        run.archive.save(f"models/{running.job.pk}.zip", ContentFile(_packed(model)))
        made = rounds.queue_model_batch(
            running.lead, task, run, scores, model.threshold, options["size"], options["strategy"], options["seed"]
        )
        result.update(_summary(made), metrics=metrics["test"], dev_metrics=metrics["dev"], release=release.pk)
        result.update(run=run.pk, encoder=model.settings.encoder, trained_on=len(train))
    return None


def _without_model(running: RunningJob, task: Task, reason: str) -> None:
    with running.completing() as result:
        made = rounds.queue_diverse_batch(running.lead, task, reason, running.params["size"], running.params["seed"])
        undefined = evaluate([], [], [])
        result.update(_summary(made), metrics=undefined | {"reasons": dict.fromkeys(undefined["reasons"], reason)})


def _summary(made: Round) -> dict[str, Any]:
    reason = gettext(made.reason) if made.reason else None
    return {"round": made.number, "selected": made.selected, "pool": made.pool, "reason": reason}


def _frozen_test_release(task: Task) -> Release | None:
    """All rounds are measured on the first test set that is large enough, so that their figures compare."""
    runs = Run.objects.filter(release__task=task, metrics__test__items__gte=SMALLEST_FROZEN_TEST).order_by("pk")
    return next((run.tested_on for run in runs if run.metrics["test"]["auc"] is not None), None)


def _read_split(release: Release, name: str) -> pd.DataFrame:
    spec = release.task.spec
    with release.archive.open("rb") as file, zipfile.ZipFile(file) as archive:
        rows = [json.loads(line) for line in archive.read(f"{name}.jsonl").splitlines()]
    triples = pd.DataFrame(rows, columns=[*spec.fields, spec.target])
    return triples.assign(label=triples[spec.target].astype(int))


def _measure(model: SalienceModel, triples: pd.DataFrame, progress: Progress) -> dict[str, Any]:
    scores = model.score(triples, progress)
    return evaluate(triples["label"], scores, scores >= model.threshold)


def _packed(model: SalienceModel) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder))
        return zipped({path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())})
