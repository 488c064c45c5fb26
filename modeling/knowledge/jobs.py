"""Propagation and error analysis on a worker."""

from dataclasses import replace

import pandas as pd
from django.conf import settings

from annotation.frames import item_frame
from annotation.labels import labelled_items
from annotation.models import Task
from datasets.models import SplitMethod
from datasets.placements import placements_of
from modeling.knowledge.bins import current_bins
from modeling.knowledge.nouns import carry_out, plan_nouns
from modeling.plausibility.error_analysis import MOST_EVENTS, analyse
from modeling.plausibility.lexicon import Lexicon, folded
from modeling.plausibility.model import lexicon_for
from modeling.plausibility.settings import Settings
from projects.audit import log_action
from projects.errors import Refusal
from projects.jobs.running import RunningJob
from projects.progress import Progress, portion

FEWEST_EVENTS = 50


def run_propagation(running: RunningJob) -> None:
    task, count = Task.objects.get(pk=running.params["task"]), running.params["count"]
    lexicon = _lexicon(task, item_frame(task), portion(running.progress, 0, 0.6))
    plan = plan_nouns(task, lexicon, count, portion(running.progress, 0.6, 0.95))
    if only := running.params.get("only"):
        plan = replace(plan, nouns={asking: nouns for asking, nouns in plan.nouns.items() if asking == only})
    with running.completing() as result:
        asked = carry_out(task, plan, count)
        selected = len({noun for each in asked for noun in each["nouns"]})
        result.update(nouns=asked, selected=selected, predicted=len({noun for noun, *_ in plan.predicted}))
        log_action(
            running.lead, "Predicted bins for {task}, and asked for {count} nouns", task=task.name, count=selected
        )


def run_error_analysis(running: RunningJob) -> None:
    task = Task.objects.get(pk=running.params["task"])
    events = _outside_test(task)
    if len(events) < FEWEST_EVENTS or events["label"].nunique() < 2:
        raise Refusal(
            "An error analysis needs {fewest} labelled events outside test, both plausible and not. There are {count}.",
            fewest=FEWEST_EVENTS,
            count=len(events),
        )
    lexicon = _lexicon(task, events, portion(running.progress, 0, 0.2))
    found = analyse(events, lexicon, running.params["seed"], portion(running.progress, 0.2, 0.99))
    with running.completing() as result:
        result.update(found, labelled=len(events))


def _lexicon(task: Task, events: pd.DataFrame, progress: Progress) -> Lexicon:
    if events.empty:
        raise Refusal("This task has no events yet. Import or build some first.")
    sample = events.sample(min(len(events), MOST_EVENTS), random_state=0)
    return lexicon_for(sample, current_bins(task), Settings(encoder=settings.ENCODER), settings.FEATURE_CACHE, progress)


def _outside_test(task: Task) -> pd.DataFrame:
    """Attributes chosen to fix errors on test would make test figures too good."""
    events = labelled_items(task).dropna(subset=task.spec.target)
    concepts, keys = (
        [unit for unit, split in placements_of(task, method).items() if split == "test"]
        for method in (SplitMethod.CONCEPT, SplitMethod.RANDOM)
    )
    events = events[~folded(events)[["subject", "object"]].isin(concepts).all(axis=1) & ~events["key"].isin(keys)]
    return events.assign(label=events[task.spec.target].map(task.spec.question(task.spec.target).scores).astype(int))
