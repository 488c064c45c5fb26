from statistics import fmean
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from annotation.access import led_task
from annotation.views.shortcuts import task_page
from modeling.access import led_experiment
from modeling.comparison import comparison_of, runs_by_variant
from modeling.experiments import start_experiment
from modeling.learners import learner_of
from modeling.learners.base import Learner
from modeling.models import Experiment, Run
from modeling.views.charts import loss_chart, score_curves, study_chart
from modeling.views.experiment_form import ExperimentForm
from modeling.views.wording import metric_names, variant_name
from projects.charts.lines import COLOURS
from projects.forms import refusals_on
from projects.jobs.presence import has_worker
from projects.jobs.queueing import cancel_job, retry_job
from projects.views.shortcuts import page_of, posted


@login_required
def experiment_list(request: HttpRequest, task_id: int) -> HttpResponse:
    lead, task = led_task(request, task_id)
    learner, form = learner_of(task), ExperimentForm(task, posted(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect(start_experiment(lead, task, **form.arguments()))
    counted = task.experiments.annotate(total=Count("runs"), trained=Count("runs", filter=~Q(runs__archive="")))
    page = page_of(request, counted.select_related("job", "release").order_by("-pk"))
    variants: dict[int | None, list[dict[str, Any]]] = {}
    for key, variant in task.runs.filter(experiment__in=list(page)).order_by("pk").values_list("experiment", "variant"):
        variants.setdefault(key, []).append(variant)
    return task_page(
        request,
        "modeling/experiments.html",
        task,
        form=form,
        page=page,
        rows=[(each, _title(learner, each, variants[each.pk])) for each in page],
        is_live=any(each.job.is_unfinished for each in page),
        lacks_release=learner.has_releases and not task.releases.citable().exists(),
    )


@login_required
def experiment_page(request: HttpRequest, experiment_id: int) -> HttpResponse:
    lead, task, experiment = led_experiment(request, experiment_id)
    for action, operation in (("retry", retry_job), ("cancel", cancel_job)):
        if posted(request, action):
            operation(lead, experiment.job)
            return redirect(experiment)

    learner, runs = learner_of(task), list(experiment.runs.select_related("job").order_by("pk"))
    common = frozenset(key for key in learner.options if len({run.variant.get(key) for run in runs}) == 1)

    def name_of(variant: dict[str, Any]) -> str:
        return variant_name(learner, variant, common)

    comparison = comparison_of(experiment)
    groups = runs_by_variant(run for run in runs if run.archive)
    firsts = [(name_of(group[0].variant), group[0]) for group in groups]
    study = learner.studies.get(experiment.study)
    seeded = gettext("{model}, seed {seed}")
    return task_page(
        request,
        "modeling/experiment.html",
        task,
        section="experiments",
        experiment=experiment,
        title=_title(learner, experiment, [run.variant for run in runs]),
        job=experiment.job,
        has_worker=has_worker(experiment.job.queue),
        names=metric_names(learner),
        headline=gettext(learner.metrics[learner.headline]),
        comparison=[_comparison_row(learner, name_of(row["variant"]), row) for row in comparison],
        reasons=_reasons(comparison),
        test_size=firsts[0][1].metrics["test"]["items"] if firsts else 0,
        study_chart=study_chart(learner, study.axis, comparison) if study and study.axis and comparison else None,
        loss=loss_chart([(seeded.format(model=name_of(run.variant), seed=run.seed), run) for run in runs]),
        curves=score_curves(firsts),
        group_heading=learner.grouped_by[1],
        group_columns=[name for name, _run in firsts[:COLOURS]],
        groups=_error_rates(groups[:COLOURS]),
        runs=[(name_of(run.variant), run, run.metrics.get("test", {}).get(learner.headline)) for run in runs],
    )


def _title(learner: Learner[Any], experiment: Experiment, variants: list[dict[str, Any]]) -> str:
    if experiment.study:
        return gettext(learner.studies[experiment.study].title)
    return ", ".join(dict.fromkeys(gettext(learner.models[variant["model"]][0]) for variant in variants))


def _comparison_row(learner: Learner[Any], name: str, row: dict[str, Any]) -> dict[str, Any]:
    tests = row["against_best"] or {}
    cells = [row["test"][key] | {"t_test": tests.get(key)} for key in learner.metrics]
    return row | {"name": name, "cells": cells, "on_dev": row["dev"][learner.headline]}


def _reasons(comparison: list[dict[str, Any]]) -> list[str]:
    """Why a figure or a t-test is missing."""
    cells = [cell for row in comparison for part in (row["test"], row["against_best"] or {}) for cell in part.values()]
    return list(dict.fromkeys(cell["reason"] for cell in cells if cell["reason"]))


def _error_rates(variants: list[list[Run]]) -> list[tuple[str, int, list[float | None]]]:
    """For each group of the first run. An experiment from before splits were kept may have runs with other groups."""

    def rate(runs: list[Run], name: str) -> float | None:
        groups = [group for run in runs for group in run.analysis["groups"] if group["name"] == name]
        return fmean(group["errors"] / group["items"] for group in groups) if groups else None

    first = variants[0][0].analysis["groups"] if variants else []
    return [(group["name"], group["items"], [rate(runs, group["name"]) for runs in variants]) for group in first]
