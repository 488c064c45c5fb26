"""The concepts of dev and test, which no adversarial example may hold."""

from annotation.frames import item_frame
from annotation.models import Task
from datasets.adversarial_rule import HELD_OUT
from datasets.concepts import concepts_of
from datasets.models import SplitMethod
from datasets.placements import placements_of
from datasets.plans import plan_of
from datasets.releases import latest_release


def is_split(task: Task) -> bool:
    return plan_of(task) is not None or task.releases.exists()


def held_out_concepts(task: Task) -> set[str]:
    """Folded. If the latest release was split at random, the concepts of its dev and test triples count too."""
    concepts = _held_out(task, SplitMethod.CONCEPT)
    latest = latest_release(task)
    if latest and latest.method == SplitMethod.RANDOM:
        items = item_frame(task)
        concepts |= concepts_of(items[items["key"].isin(_held_out(task, SplitMethod.RANDOM))])
    return concepts


def _held_out(task: Task, method: str) -> set[str]:
    return {unit for unit, split in placements_of(task, method).items() if split in HELD_OUT}
