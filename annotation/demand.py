"""The one place that decides how many judgments an item wants, and how soon."""

from django.db.models import BigIntegerField, Case, Exists, F, IntegerField, OuterRef, Q, When
from django.db.models.functions import Cast, Coalesce

from annotation.leases import settle_slots
from annotation.models import Assignment, ItemQuerySet, Label, Task
from projects.database import lock_until_commit


def lock_items_of(task: Task) -> None:
    """Changes to a task's items or to what they want go one at a time, each under the settings as they now are."""
    lock_until_commit(f"items {task.pk}")
    task.refresh_from_db()


def derive_demand(task: Task, items: ItemQuerySet) -> None:
    labels = Label.objects.filter(item=OuterRef("pk"), answers__has_keys=task.spec.label_keys)
    if task.judge_imported:
        labels = labels.exclude(source=Label.Source.IMPORTED)
    needs_none = Q(gold__isnull=False) | Q(is_retired=True) | Exists(labels)
    overlap = Coalesce("planned_overlap", task.overlap, output_field=IntegerField())
    wanted = Case(When(needs_none, then=0), default=overlap)
    priority = Cast("round_rank", BigIntegerField()) * 2**32 + F("plan_rank")
    changing = task.items.filter(pk__any=items.exclude(wanted=wanted, priority=priority).locked_ids())
    changing.update(wanted=wanted, priority=priority)
    surplus = Assignment.objects.filter(task=task, state=Assignment.State.ANSWERED, counts=False, attempt=None)
    settle_slots(changing.filter(pk__in=surplus.values("item")))
