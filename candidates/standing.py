"""How far each stage has come, in figures that are cheap to count."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F

from annotation.kinds import Kind
from annotation.models import Assignment, ItemQuerySet, Task
from candidates.mining.type_pairs import pair_counts
from candidates.models import Concept, TextFile
from candidates.steps import existing_task


@dataclass(frozen=True)
class Workload:
    task: Task
    items: int
    finished: int


def workload(near: Task, kind: Kind) -> Workload | None:
    task = existing_task(near, kind)
    return workload_of(task, task.items.work()) if task else None


def workload_of(task: Task, items: ItemQuerySet) -> Workload:
    leased = Assignment.objects.filter(task=task, state=Assignment.State.OPEN).values("item")
    return Workload(task, items.count(), items.filter(taken__gte=F("wanted")).exclude(pk__in=leased).count())


def items_from(near: Task, kind: Kind, source: str) -> int:
    task = existing_task(near, kind)
    return task.items.filter(provenance__source=source).count() if task else 0


def mined_so_far(project_id: int) -> dict[str, list[dict[str, Any]]]:
    types = Concept.objects.filter(project=project_id).values("type").annotate(concepts=Count("*"))
    files = TextFile.objects.filter(project=project_id).order_by("pk")
    return {
        "types": [dict(each) for each in types.order_by("type")],
        "files": [dict(each) for each in files.values("id", "name", "sentences", "new_sentences")],
        "type_pairs": [{"types": types, "pairs": count} for types, count in pair_counts(project_id).items()],
    }
