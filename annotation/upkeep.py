"""Keeping what is computed from a task's judgments up to date, without ever keeping a worker busy with it."""

import logging
import time
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, F, Sum
from django.utils import timezone

from annotation.models import Assignment, Task, Upkeep
from projects.database import lock_until_commit
from projects.models import AuditEntry

logger = logging.getLogger(__name__)

REST_PER_SECOND_OF_WORK = 4


def fingerprint(task: Task) -> str:
    """Changes with every answer and with everything that a lead does, and costs the same however large the task."""
    seats = task.seats.aggregate(count=Count("pk"), saves=Sum(F("saved_at") - task.created_at))
    # A lease that ends unanswered gives its slot to a late answer.
    leases = task.assignments.filter(state=Assignment.State.OPEN).aggregate(ids=Sum("pk"))
    actions = AuditEntry.objects.filter(project=task.project_id).count()
    return f"{seats['count']} {seats['saves']} {leases['ids']} {actions}"


def for_each(tasks: Iterable[Task], work: Callable[[Task], None]) -> None:
    """One task's failure holds up no other."""
    for task in tasks:
        try:
            work(task)
        except Exception:
            logger.exception("Task %s could not be brought up to date", task.pk)


def keep_up(task: Task, name: str, work: Callable[[], None], *, also: str = "", rested: bool = False) -> None:
    """Do `work` unless the task, and `also`, are as they were the last time. With `rested`, not too soon after it."""

    def is_due() -> bool:
        last = Upkeep.objects.filter(task=task, name=name).first()
        return last is None or (last.fingerprint != seen and not (rested and last.rests_until > timezone.now()))

    seen = f"{fingerprint(task)} {also}"
    if not is_due():
        return
    with transaction.atomic():
        lock_until_commit(f"upkeep {task.pk} {name}")
        if is_due():
            started = time.monotonic()
            task.refresh_from_db()
            work()
            rest = timedelta(seconds=REST_PER_SECOND_OF_WORK * (time.monotonic() - started))
            state = {"fingerprint": seen, "rests_until": timezone.now() + rest}
            Upkeep.objects.update_or_create(task=task, name=name, defaults=state)
