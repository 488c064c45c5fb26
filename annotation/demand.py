"""The one place that decides how many judgments an item wants, and how soon."""

from django.db.models import BigIntegerField, Case, Exists, F, IntegerField, OuterRef, Q, QuerySet, When
from django.db.models.functions import Cast, Coalesce, Greatest, Least

from annotation.leases import settle_slots
from annotation.models import Assignment, ItemQuerySet, Label, Task
from projects.database import lock_until_commit


def lock_items_of(task: Task) -> None:
    """Changes to a task's items or to what they want go one at a time, each under the settings as they now are."""
    lock_until_commit(f"items {task.pk}")
    task.refresh_from_db()


def settling_labels(task: Task) -> QuerySet[Label]:
    """A subquery for the labels that make judging the outer item needless."""
    sources = [Label.Source.ADJUDICATED, *([] if task.judge_imported else [Label.Source.IMPORTED])]
    return Label.objects.filter(item=OuterRef("pk"), source__in=sources, answers__has_keys=task.spec.label_keys)


def derive_demand(task: Task, items: ItemQuerySet) -> None:
    needs_none = Q(gold__isnull=False) | Q(is_retired=True) | Exists(settling_labels(task))
    first = Coalesce("planned_overlap", task.opening, output_field=IntegerField())
    # A round's choice comes first, then the sample for kappa, then the order of the planned split.
    priority = Cast("round_rank", BigIntegerField()) * 2**33 + F("plan_rank")
    if task.budget is None:
        wanted = Case(When(needs_none, then=0), default=first)
    else:
        doubted = Least("doubt_overlap", task.overlap, output_field=IntegerField())
        further = Case(When(is_sampled=True, then=task.overlap), default=doubted)
        wanted = Case(When(needs_none, then=0), default=Greatest(first, further, output_field=IntegerField()))
        priority += Case(When(is_sampled=True, then=2**32), default=0, output_field=BigIntegerField())
    changing = task.items.filter(pk__any=items.exclude(wanted=wanted, priority=priority).locked_ids())
    changing.update(wanted=wanted, priority=priority)
    surplus = Assignment.objects.filter(task=task, state=Assignment.State.ANSWERED, counts=False, attempt=None)
    settle_slots(changing.filter(pk__in=surplus.values("item")))
