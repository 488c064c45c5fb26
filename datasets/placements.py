from collections.abc import Mapping

from annotation.frames import item_frame
from annotation.identity import item_key
from annotation.items import EDITED_FROM
from annotation.models import Task
from datasets.concepts import CONCEPT_SIDES, concepts_of
from datasets.models import Placement, SplitMethod
from projects.audit import log_action
from projects.database import copy_rows, lock_until_commit
from projects.models import Membership
from projects.text import fold


def placements_of(task: Task, method: str) -> dict[str, str]:
    stored = _stored(task, method)
    return _inherited(task, method, stored) | stored if stored else stored


def lock_placements(task: Task) -> None:
    """Nobody else can add a placement until this transaction ends."""
    lock_until_commit(f"placements {task.pk}")


def place(task: Task, method: str, placements: Mapping[str, str]) -> None:
    """Record the units that have no split yet."""
    lock_placements(task)
    placed = _stored(task, method)
    rows = ((task.pk, str(method), unit, split) for unit, split in placements.items() if unit not in placed)
    copy_rows(Placement, ["task_id", "method", "unit", "split"], rows)


def forget_placements(lead: Membership, task: Task, method: str) -> None:
    """Split afresh. What a model chose is no fair sample, so it stays in train."""
    lock_placements(task)
    chosen = item_frame(task).query("rank > 0")
    units = concepts_of(chosen) if method == SplitMethod.CONCEPT and len(chosen) else set(chosen["key"])
    staying = {unit: split for unit, split in placements_of(task, method).items() if unit in units and split == "train"}
    task.placements.filter(method=method).delete()
    place(task, method, staying)
    task.releases.filter(method=method).update(is_superseded=True)
    log_action(lead, "Split {task} afresh", task=task.name)


def _stored(task: Task, method: str) -> dict[str, str]:
    return dict(task.placements.filter(method=method).values_list("unit", "split"))


def _inherited(task: Task, method: str, stored: Mapping[str, str]) -> dict[str, str]:
    """A corrected triple means the same, so it goes where its latest wording with a split went."""

    def units(content: Mapping[str, str]) -> list[str]:
        if method == SplitMethod.CONCEPT:
            return [fold(content[side]) for side in CONCEPT_SIDES]
        return [item_key(content[field] for field in task.spec.fields)]

    inherited: dict[str, str] = {}
    edited = task.items.work().filter(provenance__has_key=EDITED_FROM).order_by("key")
    for content, provenance in edited.values_list("content", "provenance"):
        for earlier in provenance[EDITED_FROM]:
            split, *others = {stored.get(unit) for unit in units(earlier)}
            if split and not others:
                inherited |= dict.fromkeys(units(content), split)
    return inherited
