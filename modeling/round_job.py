"""One round on a worker: release, train, measure, score a part of the pool, and queue a batch."""

from dataclasses import replace
from typing import Any

import pandas as pd
from django.db.models import Sum
from django.utils.translation import gettext

from annotation.labels import labelled_items
from annotation.models import Task
from datasets.models import Release, SplitMethod
from datasets.releases import build_release
from modeling import rounds
from modeling.learners import learner_of
from modeling.learners.base import Request, Watch
from modeling.measures.plateau import GROWTH, judge_gain
from modeling.models import Round, Run
from modeling.runs import can_train, files_of, predictions_of, train_run
from modeling.strategies import candidates_of
from projects.errors import Refusal
from projects.jobs.running import RunningJob
from projects.progress import portion

SMALLEST_FROZEN_TEST = 30


def run_round(running: RunningJob) -> None:
    task, options = Task.objects.get(pk=running.params["task"]), running.params
    learner, size = learner_of(task), options["size"]
    release = _own_release(running, task) if learner.has_releases else None
    if learner.has_releases and release is None:
        return _without_model(running, task, rounds.NO_LABELS)
    splits = learner.splits(task, release)
    if not can_train(splits):
        labels = sum(map(len, (splits.train, splits.dev, splits.test)))
        return _without_model(running, task, rounds.ONE_CLASS if labels or release else rounds.NO_LABELS)

    run = Run(task=task, release=release, tested_on=release, variant={"model": learner.round_model})
    run.seed, test_set = options["seed"], None if options["new_test_set"] else _frozen_test_set(task)
    if test_set:
        run.tested_on, splits = test_set.tested_on, replace(splits, test=predictions_of(test_set)[splits.test.columns])
    trained = train_run(task, run, splits, Watch(portion(running.progress, 0.05, 0.6)))
    test = run.metrics["test"]
    gain = _gain(task, test_set, run, trained.predictions) if test_set else None
    if not test_set and test["items"] >= SMALLEST_FROZEN_TEST and test[learner.headline] is not None:
        test_set = run

    pool = learner.pool(task)
    candidates = candidates_of(pool, size, task.rounds.aggregate(all=Sum("selected", default=0))["all"])
    request = Request(options["strategy"], size + max(20, size // 5), options["seed"] + task.rounds.count())
    choice = learner.choose(task, trained.model, splits, candidates, request, portion(running.progress, 0.6, 0.98))

    with files_of(run, trained), running.completing() as result:
        run.save()
        made = Round(task=task, run=run, test_set=test_set, gain=gain, strategy=request.strategy)
        made.pool, made.considered = len(pool), len(candidates)
        rounds.queue_batch(running.lead, made, choice, size)
        result.update(_summary(made), metrics=test, dev_metrics=run.metrics["dev"], release=run.release_id)
        result.update(run=run.pk, encoder=run.settings.get("encoder"), trained_on=run.trained_on, gain=gain)
    return None


def _frozen_test_set(task: Task) -> Run | None:
    """Rounds are measured on the first test set that is large enough, so that their figures compare.

    After a fresh split, that set may be in train, and the curve starts again.
    """
    curve = rounds.curve_of(task)
    frozen = curve[-1].test_set if curve else None
    return None if frozen and frozen.tested_on and frozen.tested_on.is_superseded else frozen


def _own_release(running: RunningJob, task: Task) -> Release | None:
    """None when no item has a label."""
    progress = portion(running.progress, 0, 0.05)
    try:
        return build_release(running.lead, task, SplitMethod.CONCEPT, citable=False, progress=progress)
    except Refusal:
        if labelled_items(task)["source"].notna().any():
            raise
        return None


def _gain(task: Task, test_set: Run, run: Run, predictions: pd.DataFrame) -> dict[str, Any] | None:
    comparable = task.rounds.filter(test_set=test_set, run__trained_on__lte=run.trained_on / GROWTH)
    earlier = comparable.order_by("number").last()
    if not earlier or not earlier.run:
        return None
    learner = learner_of(task)
    before, now = (learner.statistics(rows)[learner.headline] for rows in (predictions_of(earlier.run), predictions))
    return judge_gain(before, now, len(predictions)) | {"earlier": earlier.number, "labels": earlier.run.trained_on}


def _without_model(running: RunningJob, task: Task, reason: str) -> None:
    with running.completing() as result:
        made = rounds.queue_diverse_batch(running.lead, task, reason, running.params["size"], running.params["seed"])
        names = learner_of(task).metrics
        undefined = {**dict.fromkeys(names), "items": 0, "reasons": dict.fromkeys(names, reason)}
        result.update(_summary(made), metrics=undefined)


def _summary(made: Round) -> dict[str, Any]:
    counts = {"selected": made.selected, "pool": made.pool, "considered": made.considered}
    return {"round": made.number, **counts, "reason": gettext(made.reason) if made.reason else None, **made.details}
