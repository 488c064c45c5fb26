"""An experiment's variants side by side, each averaged over the seeds that it has finished."""

from collections.abc import Iterable
from statistics import fmean, stdev
from typing import Any

from modeling.learners import learner_of
from modeling.measures.paired_t import paired_t_test
from modeling.models import Experiment, Run


def runs_by_variant(runs: Iterable[Run]) -> list[list[Run]]:
    groups: dict[str, list[Run]] = {}
    for run in runs:
        groups.setdefault(repr(sorted(run.variant.items())), []).append(run)
    return list(groups.values())


def comparison_of(experiment: Experiment) -> list[dict[str, Any]]:
    """The best variant is the best on dev. Each of the others has a t-test against it, on test."""
    learner = learner_of(experiment.task)
    groups = runs_by_variant(experiment.runs.trained().order_by("pk"))
    on_dev = [_mean(run.metrics["dev"][learner.headline] for run in runs) for runs in groups]
    best = max(range(len(groups)), key=lambda place: on_dev[place] or 0, default=0)
    return [
        {
            "variant": runs[0].variant,
            "runs": [run.pk for run in runs],
            "is_best_on_dev": place == best and on_dev[place] is not None,
            "dev": {learner.headline: on_dev[place]},
            "threshold": _mean(run.settings.get("threshold") for run in runs),
            "seconds": fmean(run.seconds for run in runs),
            "test": {name: _summary(runs, name) for name in learner.metrics},
            "against_best": None
            if place == best
            else {name: paired_t_test(_by_seed(runs, name), _by_seed(groups[best], name)) for name in learner.metrics},
        }
        for place, runs in enumerate(groups)
    ]


def _by_seed(runs: list[Run], metric: str) -> dict[int, float]:
    return {run.seed: value for run in runs if (value := run.metrics["test"][metric]) is not None}


def _summary(runs: list[Run], metric: str) -> dict[str, Any]:
    """`interval` is the mean of the runs' bootstrap intervals, and `spread` the standard deviation across seeds."""
    values = list(_by_seed(runs, metric).values())
    intervals = [ends for run in runs if (ends := run.analysis["intervals"][metric])]
    return {
        "mean": _mean(values),
        "interval": [fmean(ends) for ends in zip(*intervals, strict=True)] or None,
        "spread": stdev(values) if len(values) > 1 else None,
        "reason": None if values else runs[0].metrics["test"]["reasons"][metric],
    }


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
