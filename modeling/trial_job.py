"""Answers trials for as long as they keep coming."""

import os
import time
from contextlib import ExitStack
from typing import Any

import pandas as pd
from django.db import transaction
from django.db.models import QuerySet

from modeling.learners import learner_of
from modeling.models import Trial
from modeling.runs import loaded
from modeling.trials import lock_trials
from projects.errors import Refusal, gettext_noop
from projects.jobs.running import RunningJob, failure_text
from projects.models import Job
from projects.progress import silent

STAY_SECONDS = 120
POLL_SECONDS = 0.1


def answer_trials(running: RunningJob) -> None:
    # The GPU's memory belongs to training.
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    waiting = running.job.trials.filter(result__isnull=True, error="").order_by("pk")
    answered_at = time.monotonic()
    with HeldModel() as held:
        while True:
            running.progress(gettext_noop("Keeping the model ready"), 0)
            if trial := waiting.first():
                _answer(trial, held)
                answered_at = time.monotonic()
            elif time.monotonic() - answered_at < STAY_SECONDS and not _place_is_needed(running):
                time.sleep(POLL_SECONDS)
            elif _ends(running, waiting):
                return


@transaction.atomic
def _ends(running: RunningJob, waiting: QuerySet[Trial]) -> bool:
    lock_trials(running.job.project_id)
    if waiting.exists():
        return False
    with running.completing() as result:
        result["trials"] = running.job.trials.count()
    return True


class HeldModel(ExitStack):
    """The model that was used last."""

    run_id: int | None = None

    def of(self, trial: Trial) -> Any:
        if self.run_id != trial.run_id:
            self.close()
            self.run_id = None
            self.model = self.enter_context(loaded(trial.task, trial.run))
            self.run_id = trial.run_id
        return self.model


def _answer(trial: Trial, held: HeldModel) -> None:
    try:
        predicted = learner_of(trial.task).predict(held.of(trial), pd.DataFrame([trial.content]), silent)
        trial.result = predicted.drop(columns=list(trial.content)).to_dict("records")[0]
    except Refusal as refusal:
        trial.error = failure_text(refusal)
    trial.save(update_fields=["result", "error"])


def _place_is_needed(running: RunningJob) -> bool:
    """At most one idle job holds a worker, and only while nothing else waits for one."""
    others = Job.objects.unfinished().filter(kind=running.job.kind).exclude(pk=running.job.pk)
    return others.exists() or running.others_are_waiting()
