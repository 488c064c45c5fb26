"""Active-learning rounds: starting one, and moving its batch to the front of the queue."""

import pandas as pd
from django.db.models import QuerySet

from annotation.demand import derive_demand, lock_items_of
from annotation.kinds import SALIENCE
from annotation.labels import labelled_items
from annotation.models import Item, Task
from datasets.models import SplitMethod
from datasets.placements import lock_placements, place, placements_of
from modeling.job_kinds import ROUND
from modeling.models import Round, Run
from modeling.strategies import choose_batch, diverse_batch
from projects.audit import log_action
from projects.errors import Refusal, gettext_noop
from projects.jobs.queueing import start_job
from projects.models import Job, Membership
from projects.text import fold

MAX_BATCH = 10_000
NO_LABELS = gettext_noop("No item has a label yet, so there is nothing to train on. The batch is a diverse one.")
ONE_CLASS = gettext_noop("The labels for training are not of both classes yet. The batch is a diverse one.")


def start_round(lead: Membership, task: Task, size: int, strategy: str, seed: int = 0) -> Job:
    if task.kind != SALIENCE.key:
        raise Refusal("Only a salience task has a model to choose its items.")
    return start_job(lead, ROUND, {"task": task.pk, "size": size, "strategy": strategy, "seed": seed})


def unlabelled(task: Task) -> pd.DataFrame:
    """The items that nobody has judged and no round has chosen."""
    items = labelled_items(task)
    return items[items["source"].isna() & (items["votes"] == 0) & (items["rank"] == 0)]


def bound_for_train(task: Task, items: pd.DataFrame) -> pd.DataFrame:
    """What a model chooses is no fair sample, so it may choose only what can stay out of dev and test."""
    placed = placements_of(task, SplitMethod.CONCEPT)
    concepts = items[list(task.spec.concept_fields)].to_numpy().tolist()
    fits = [all(placed.get(fold(concept), "train") == "train" for concept in each) for each in concepts]
    return items[pd.Series(fits, items.index, dtype=bool)]


def queue_model_batch(
    lead: Membership, task: Task, run: Run, scores: pd.Series, threshold: float, size: int, strategy: str, seed: int
) -> Round:
    lock_items_of(task)
    lock_placements(task)
    # Annotation and releases went on while the model trained.
    pool = bound_for_train(task, unlabelled(task))
    pool = pool[pool.index.isin(scores.index)]
    batch = pool.iloc[choose_batch(strategy, pool, scores[pool.index].to_numpy(), threshold, size, seed)]
    concepts = batch[list(task.spec.concept_fields)].to_numpy().ravel()
    place(task, SplitMethod.CONCEPT, {fold(concept): "train" for concept in concepts})
    place(task, SplitMethod.RANDOM, dict.fromkeys(batch["key"], "train"))
    return _move_to_front(lead, Round(task=task, run=run, strategy=strategy, pool=len(pool)), batch)


def queue_diverse_batch(lead: Membership, task: Task, reason: str, size: int, seed: int) -> Round:
    lock_items_of(task)
    pool = bound_for_train(task, unlabelled(task))
    batch = pool.iloc[diverse_batch(pool, size, seed)]
    return _move_to_front(lead, Round(task=task, strategy="diverse", pool=len(pool), reason=reason), batch)


def batch_of(made: Round) -> QuerySet[Item]:
    return made.task.items.filter(round_rank__range=((made.number - 1) * MAX_BATCH + 1, made.number * MAX_BATCH))


def _move_to_front(lead: Membership, made: Round, batch: pd.DataFrame) -> Round:
    made.number, made.selected = made.task.rounds.count() + 1, len(batch)
    made.save()
    items = made.task.items.filter(pk__any=batch.index.tolist())
    items.locked_ids()
    ranked = [Item(pk=pk, round_rank=made.number * MAX_BATCH - place) for place, pk in enumerate(batch.index.tolist())]
    Item.objects.bulk_update(ranked, ["round_rank"], batch_size=500)
    derive_demand(made.task, items)
    log_action(
        lead, "Round {number} of {task} chose {count} items", number=made.number, task=made.task.name, count=len(batch)
    )
    return made
