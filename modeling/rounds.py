"""Active-learning rounds: starting one, and moving its batch to the front of the queue."""

from django.db import transaction
from django.db.models import Count, F

from annotation.demand import derive_demand, lock_items_of
from annotation.models import Item, Task
from modeling.job_kinds import ROUND
from modeling.learners import learner_of
from modeling.learners.base import Choice, Request
from modeling.models import Round
from modeling.strategies import strategy_named
from projects.audit import log_action
from projects.errors import gettext_noop
from projects.jobs.queueing import start_job
from projects.models import Job, JobQuerySet, Membership

MAX_BATCH = 10_000
NO_LABELS = gettext_noop("No item has a label yet, so there is nothing to train on. The batch is a diverse one.")
ONE_CLASS = gettext_noop("The labels for training are all alike so far. The batch is a diverse one.")


def start_round(
    lead: Membership, task: Task, size: int, strategy: str, seed: int = 0, new_test_set: bool = False
) -> Job:
    strategy_named(strategy, learner_of(task).strategies)
    options = {"size": size, "strategy": strategy, "seed": seed, "new_test_set": new_test_set}
    return start_job(lead, ROUND, {"task": task.pk, **options})


def jobs_of(task: Task) -> JobQuerySet:
    return Job.objects.filter(project=task.project_id, kind=ROUND.key, params__task=task.pk)


@transaction.atomic
def queue_diverse_batch(lead: Membership, task: Task, reason: str, size: int, seed: int) -> Round:
    lock_items_of(task)
    learner = learner_of(task)
    pool = learner.pool(task)
    choice = learner.choose_without_model(task, pool, Request("diverse", size, seed))
    made = Round(task=task, strategy="diverse", pool=len(pool), considered=len(pool), reason=reason)
    return queue_batch(lead, made, choice, size)


@transaction.atomic
def queue_batch(lead: Membership, made: Round, choice: Choice, size: int) -> Round:
    task = made.task
    lock_items_of(task)
    ids = learner_of(task).queue(task, choice, size, by_model=made.run is not None)
    made.number, made.selected, made.details = task.rounds.count() + 1, len(ids), choice.details
    made.save()
    move_to_front(task, ids, made.number)
    log_action(lead, "Round {number} of {task} chose {count} items", number=made.number, task=task.name, count=len(ids))
    return made


def move_to_front(task: Task, ids: list[int], number: int) -> None:
    """In this order, and ahead of the batches of rounds with lower numbers. Call `lock_items_of` first."""
    items = task.items.filter(pk__any=ids)
    items.locked_ids()
    ranked = [Item(pk=pk, round_rank=number * MAX_BATCH - place) for place, pk in enumerate(ids)]
    Item.objects.bulk_update(ranked, ["round_rank"], batch_size=500)
    derive_demand(task, items)


def curve_of(task: Task) -> list[Round]:
    """The rounds that were measured on the frozen test set."""
    measured = task.rounds.exclude(test_set=None).order_by("number")
    return list(measured.filter(test_set__in=measured.reverse().values("test_set")[:1]).select_related("run"))


def judged_by_round(task: Task) -> dict[int, int]:
    """How many items of each round's batch have a judgment."""
    judged = task.items.filter(round_rank__gt=0, assignments__counts=True)
    numbered = judged.values_list((F("round_rank") - 1) / MAX_BATCH + 1)
    return dict(numbered.annotate(Count("pk", distinct=True)))
