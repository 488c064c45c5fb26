"""The one place that decides how many judgments an item wants, and how soon."""

from django.db.models import Case, Exists, F, OuterRef, Q, When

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
    wanted = Case(When(Q(gold__isnull=False) | Exists(labels), then=0), default=task.overlap)
    changing = task.items.filter(pk__any=items.exclude(wanted=wanted, priority=F("round_rank")).locked_ids())
    changing.update(wanted=wanted, priority=F("round_rank"))
    surplus = Assignment.objects.filter(task=task, state=Assignment.State.ANSWERED, counts=False, attempt=None)
    settle_slots(changing.filter(pk__in=surplus.values("item")))
