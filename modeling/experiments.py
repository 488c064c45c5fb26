"""Starting an experiment: each variant is trained with each seed."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from annotation.models import Task
from datasets.models import Release
from modeling.encoder_names import require_hub_name
from modeling.job_kinds import EXPERIMENT
from modeling.learners import learner_of
from modeling.learners.base import Variant
from modeling.models import Experiment, Run
from projects.audit import log_action
from projects.errors import Refusal
from projects.jobs.queueing import start_job
from projects.models import Job, Membership

MAX_SEEDS = 10
MAX_VARIANTS = 30


@transaction.atomic
def start_experiment(
    lead: Membership,
    task: Task,
    *,
    release: int | None = None,
    models: Sequence[str | Mapping[str, Any]] = (),
    study: str = "",
    settings: Mapping[str, Any] | None = None,
    encoders: Sequence[str] = (),
    seeds: Sequence[int] = (0,),
) -> Experiment:
    """A model is a name, or a variant with settings of its own. `settings` apply where a variant has none.

    With `encoders`, every variant is trained on each of them.
    """
    variants = [
        _checked(task, {**(settings or {}), **variant, **encoder})
        for variant in _variants(task, models, study)
        for encoder in [{"encoder": name} for name in encoders] or [{}]
    ]
    variants = [variant for place, variant in enumerate(variants) if variant not in variants[:place]]
    if len(variants) > MAX_VARIANTS:
        raise Refusal("An experiment compares at most {limit} variants.", limit=MAX_VARIANTS)
    chosen = _release(task, release)
    job = start_job(lead, EXPERIMENT, {"task": task.pk})
    experiment = Experiment.objects.create(task=task, release=chosen, study=study, job=job)
    # Seed by seed, so that a first comparison of all the variants comes early.
    runs = Run.objects.bulk_create(
        Run(task=task, experiment=experiment, release=chosen, tested_on=chosen, variant=variant, seed=seed)
        for seed in dict.fromkeys(seeds)
        for variant in variants
    )
    log_action(
        lead,
        "Started experiment {number} of {task}, with {count} runs",
        number=experiment.pk,
        task=task.name,
        count=len(runs),
    )
    return experiment


def forget_failures(job: Job) -> None:
    Run.objects.filter(experiment__job=job).exclude(error="").update(error="", job=None)


def _variants(task: Task, models: Sequence[str | Mapping[str, Any]], study: str) -> Sequence[Mapping[str, Any]]:
    studies = learner_of(task).studies
    if bool(models) == bool(study):
        raise Refusal("Choose either models to compare or a study.")
    if study and study not in studies:
        raise Refusal("There is no study “{study}”. Choose one of: {known}.", study=study, known=", ".join(studies))
    return studies[study].variants if study else [{"model": each} if isinstance(each, str) else each for each in models]


def _checked(task: Task, asked: Mapping[str, Any]) -> Variant:
    learner, name = learner_of(task), asked.get("model")
    options = learner.options
    if not isinstance(name, str) or name not in learner.models:
        raise Refusal(
            "There is no model “{model}”. Choose one of: {known}.", model=name, known=", ".join(learner.models)
        )
    variant: Variant = {"model": name}
    for key in sorted(asked.keys() - {"model"}):
        if key not in options:
            raise Refusal("There is no setting “{name}”. Choose from: {known}.", name=key, known=", ".join(options))
        try:
            value = options[key].clean(None if asked[key] is None else str(asked[key]))
        except ValidationError as error:
            raise Refusal("{name}: {cause}", name=key, cause=" ".join(error.messages)) from error
        if value not in (None, "") and learner.applies(key, name):
            variant[key] = value
    if "encoder" in variant:
        require_hub_name(variant["encoder"])
    return variant


def _release(task: Task, release_id: int | None) -> Release | None:
    if not learner_of(task).has_releases:
        return None
    releases = task.releases.citable().order_by("pk")
    if release_id is not None and not (releases := releases.filter(pk=release_id)):
        raise Refusal("This task has no release with the id {id}.", id=release_id)
    if not (release := releases.last()):
        raise Refusal("An experiment trains on a release. Make one first.")
    return release
