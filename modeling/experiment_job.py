"""An experiment on its workers. Each run commits when it ends, so a job that starts again does only what is left."""

import logging
import shutil
import time
from datetime import timedelta
from pathlib import Path

import numpy as np
from django.conf import settings
from django.core.files.base import ContentFile
from django.utils.translation import gettext

from modeling.comparison import comparison_of
from modeling.learners import learner_of
from modeling.learners.base import Watch
from modeling.models import Experiment, Run
from modeling.release_splits import Splits
from modeling.runs import can_train, files_of, train_run
from projects.errors import Refusal, gettext_noop
from projects.jobs.queueing import call_assistant, dismiss_assistants
from projects.jobs.running import LOST_DATABASE, RunningJob, failure_text
from projects.models import Job
from projects.progress import Progress, portion
from projects.storage import unused_name

logger = logging.getLogger(__name__)

CHECKPOINTS = "checkpoints"
CHECKPOINT_LIFETIME = timedelta(days=7)
MOST_LOSSES = 200
SECONDS_BETWEEN_WRITES = 1
SECONDS_BETWEEN_LOOKS = 1
WAITING = gettext_noop("Other workers are training the last runs")


def run_experiment(running: RunningJob) -> None:
    _delete_old_checkpoints()
    if running.job.assists_id:
        _assist(running, Experiment.objects.get(job=running.job.assists_id))
    else:
        _lead(running, Experiment.objects.get(job=running.job))


def _lead(running: RunningJob, experiment: Experiment) -> None:
    splits, runs = _splits(running, experiment), experiment.runs
    total = runs.count()
    while left := runs.waiting().count():
        progress = portion(running.progress, 1 - left / total, 1 - (left - 1) / total)
        if run := _take_run(running, experiment):
            _attempt(running, experiment, run, splits, progress)
        else:
            # If their worker dies, the other runs come free again.
            progress(WAITING, 0)
            time.sleep(SECONDS_BETWEEN_LOOKS)
        if runs.waiting().exists() and running.others_are_waiting():
            return running.give_way()

    dismiss_assistants(running.job)
    if errors := list(runs.exclude(error="").order_by("pk").values_list("error", flat=True)):
        message = gettext("{failed} of {total} runs failed. The first: {cause}")
        return running.fail(message.format(failed=len(errors), total=total, cause=errors[0]))
    with running.completing() as result:
        result.update(experiment=experiment.pk, comparison=comparison_of(experiment))
    return None


def _assist(running: RunningJob, experiment: Experiment) -> None:
    splits = _splits(running, experiment)
    while not running.others_are_waiting() and (run := _take_run(running, experiment)):
        _attempt(running, experiment, run, splits, running.progress)
    with running.completing() as result:
        result.update(experiment=experiment.pk)


def _splits(running: RunningJob, experiment: Experiment) -> Splits:
    """The same for every run, though labelling goes on. Else the runs would not compare."""
    if experiment.splits:
        with experiment.splits.open("rb") as file:
            return Splits.unpacked(file.read())
    splits = learner_of(experiment.task).splits(experiment.task, experiment.release)
    if experiment.release is None and can_train(splits):
        with running.committing():
            experiment.splits.save(unused_name("models/", ".json"), ContentFile(splits.packed()))
    return splits


def _take_run(running: RunningJob, experiment: Experiment) -> Run | None:
    with running.committing():
        # The lock makes the workers choose in turn.
        job = Job.objects.unfinished().select_for_update(no_key=True).filter(pk=experiment.job_id).first()
        free = list(experiment.runs.free_for(running.job).order_by("pk")[:2])
        if not (job and free):
            return None
        free[0].job = running.job
        free[0].save(update_fields=["job"])
        if free[1:]:
            call_assistant(job)
        return free[0]


def checkpoints_of(run: Run) -> Path:
    """Named by the time too, since a restored database gives out the same ids again."""
    return Path(settings.FEATURE_CACHE, CHECKPOINTS, f"{run.pk}-{run.created_at.timestamp():.0f}")


def _delete_old_checkpoints() -> None:
    """Those of runs that nobody resumed. Each can be more than a gigabyte."""
    for folder in Path(settings.FEATURE_CACHE, CHECKPOINTS).glob("*"):
        if time.time() - folder.stat().st_mtime > CHECKPOINT_LIFETIME.total_seconds():
            shutil.rmtree(folder, ignore_errors=True)


def _attempt(running: RunningJob, experiment: Experiment, run: Run, splits: Splits, progress: Progress) -> None:
    """One model's failure, such as a misspelt encoder, does not stop the others."""
    log = LossLog(running, run)
    try:
        trained = train_run(experiment.task, run, splits, Watch(progress, log.add, checkpoints_of(run)))
        run.losses = log.thinned()
        with files_of(run, trained), running.committing():
            run.save()
    except LOST_DATABASE:
        raise
    except Exception as error:
        if not isinstance(error, Refusal):
            logger.exception("Run %s failed", run.pk)
        with running.committing():
            experiment.runs.filter(pk=run.pk).update(error=failure_text(error))
    else:
        shutil.rmtree(checkpoints_of(run), ignore_errors=True)


class LossLog:
    def __init__(self, running: RunningJob, run: Run) -> None:
        self.running, self.run = running, run
        self.points: list[list[float]] = run.losses
        self.written_at = -np.inf

    def add(self, step: int, steps: int, loss: float) -> None:
        # A resumed run repeats the steps since its checkpoint.
        while self.points and self.points[-1][0] >= step:
            self.points.pop()
        if np.isfinite(loss):
            self.points.append([step, float(loss)])
        if time.monotonic() - self.written_at >= SECONDS_BETWEEN_WRITES:
            self.written_at = time.monotonic()
            with self.running.committing():
                Run.objects.filter(pk=self.run.pk).update(losses=self.thinned())

    def thinned(self) -> list[list[float]]:
        """Means over equal stretches of steps."""
        if len(self.points) <= MOST_LOSSES:
            return self.points
        steps, losses = np.array(self.points).T
        stretches = np.unique(np.ceil(steps / steps[-1] * MOST_LOSSES), return_inverse=True)[1]
        ends = np.flatnonzero(np.diff(stretches, append=-1))
        return np.column_stack([steps[ends], np.bincount(stretches, losses) / np.bincount(stretches)]).tolist()
