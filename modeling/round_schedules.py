"""Rounds that start by themselves. A periodic check counts the judgments, so answering does no extra work."""

from django.db import transaction
from django.utils import timezone, translation

from annotation.models import Assignment, Task
from modeling.item_pool import awaited_items
from modeling.learners import learner_of
from modeling.models import RoundSchedule
from modeling.rounds import jobs_of, start_round
from modeling.strategies import strategy_named
from projects.access import require_lead
from projects.audit import log_action
from projects.models import Membership

MAX_INTERVAL = 1_000_000


@transaction.atomic
def schedule_rounds(lead: Membership, task: Task, every: int, size: int, strategy: str) -> RoundSchedule:
    require_lead(lead)
    strategy_named(strategy, learner_of(task).strategies)
    options = {"every": every, "size": size, "strategy": strategy, "set_by": lead, "set_at": timezone.now()}
    options["language"] = translation.get_language() or "en"
    schedule, _ = RoundSchedule.objects.update_or_create(task=task, defaults=options)
    log_action(lead, "Set a round of {task} to start every {every} judgments", task=task.name, every=every)
    return schedule


@transaction.atomic
def stop_scheduled_rounds(lead: Membership, task: Task) -> None:
    require_lead(lead)
    if RoundSchedule.objects.filter(task=task).delete()[0]:
        log_action(lead, "Stopped the automatic rounds of {task}", task=task.name)


def judgments_towards(schedule: RoundSchedule) -> int:
    """Since the last round started, whatever became of it, so a round that fails is not started over and over."""
    started = jobs_of(schedule.task).order_by("pk").values_list("created_at", flat=True).last()
    answered = schedule.task.assignments.filter(state=Assignment.State.ANSWERED, counts=True, item__gold__isnull=True)
    return answered.filter(answered_at__gt=started or schedule.set_at)[: schedule.every].count()


def start_due_rounds() -> None:
    for schedule in RoundSchedule.objects.filter(task__is_open=True).select_related("task", "set_by"):
        task = schedule.task
        busy = jobs_of(task).unfinished().exists()
        if busy or judgments_towards(schedule) < schedule.every:
            continue
        # Topping up, because batches that come faster than they are judged would bury each other half done.
        room = schedule.size - awaited_items(task)[: schedule.size].count()
        leads = task.project.members.leads()
        lead = leads.filter(pk=schedule.set_by_id).first() or leads.order_by("pk").first()
        if room and lead:
            with translation.override(schedule.language):
                start_round(lead, task, room, schedule.strategy)
