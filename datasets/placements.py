from collections.abc import Mapping

from annotation.models import Task
from datasets.models import Placement
from projects.database import copy_rows, lock_until_commit


def placements_of(task: Task, method: str) -> dict[str, str]:
    return dict(task.placements.filter(method=method).values_list("unit", "split"))


def lock_placements(task: Task) -> None:
    """Nobody else can add a placement until this transaction ends."""
    lock_until_commit(f"placements {task.pk}")


def place(task: Task, method: str, placements: Mapping[str, str]) -> None:
    """Record the units that have no split yet."""
    lock_placements(task)
    placed = placements_of(task, method)
    rows = ((task.pk, str(method), unit, split) for unit, split in placements.items() if unit not in placed)
    copy_rows(Placement, ["task_id", "method", "unit", "split"], rows)
