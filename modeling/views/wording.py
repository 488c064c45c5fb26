"""Runs and their figures, as people read them."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Max
from django.utils.translation import gettext

from annotation.models import Task
from modeling.learners.base import Learner

MOST_CHOICES = 200


def variant_name(learner: Learner[Any], variant: Mapping[str, Any], without: frozenset[str] = frozenset()) -> str:
    title = gettext(learner.models[variant["model"]][0])
    shown = [(key, variant[key]) for key in learner.options if key in variant and key not in without]
    settings = [
        value if key == "encoder" else f"{learner.options[key].label} {value:{'g' if isinstance(value, float) else ''}}"
        for key, value in shown
    ]
    return " · ".join([title, *settings])


def run_choices(learner: Learner[Any], task: Task) -> list[tuple[int, str]]:
    """The task's latest models."""
    runs = task.runs.trained().order_by("-pk").annotate(round=Max("rounds__number"))
    choices = []
    for run in runs.only("variant", "seed", "experiment")[:MOST_CHOICES]:
        origin = gettext("Round {number}") if run.round else gettext("Experiment {experiment}, seed {seed}")
        origin = origin.format(number=run.round, experiment=run.experiment_id, seed=run.seed)
        choices.append((run.pk, f"{origin}: {variant_name(learner, run.variant)}"))
    return choices


def metric_names(learner: Learner[Any]) -> list[str]:
    return [gettext(name) for name in learner.metrics.values()]


def split_table(learner: Learner[Any], metrics: Mapping[str, Any], intervals: Mapping[str, Any]) -> dict[str, Any]:
    """For `modeling/metrics.html`. The intervals are those of test."""
    rows = [
        {
            "name": name,
            "size": metrics[split]["items"],
            "cells": [(metrics[split][key], ends.get(key)) for key in learner.metrics],
        }
        for split, name, ends in (("dev", gettext("Dev"), {}), ("test", gettext("Test"), intervals))
    ]
    reasons = list(dict.fromkeys(metrics["test"]["reasons"].values()))
    return {"names": metric_names(learner), "rows": rows, "reasons": reasons}
