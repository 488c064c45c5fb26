"""Turning triples into the sets that a ranking task asks about."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from annotation.demand import lock_items_of
from annotation.identity import item_key
from annotation.items import compare, insert_new_items
from annotation.job_kinds import SETS
from annotation.kinds import RANKING, SALIENCE
from annotation.kinds.ranking import OBJECT_FIELDS
from annotation.kinds.spec import Content
from annotation.models import Item, Task
from annotation.ranking.set_design import design_sets
from projects.audit import log_action
from projects.errors import Refusal
from projects.jobs.queueing import start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership
from projects.text import fold


def pivot_of(content: Content) -> str:
    return item_key((content["subject"], content["predicate"]))


def new_sets(task: Task, triples: Iterable[Content]) -> tuple[pd.DataFrame, dict[str, int]]:
    """Rows for `compare` that cover the triples which no set has yet, and the figures."""
    placed: dict[str, dict[str, str]] = defaultdict(dict)
    for content in task.items.work().order_by("pk").values_list("content", flat=True):
        placed[pivot_of(content)] |= {fold(content[field]): content[field] for field in OBJECT_FIELDS if content[field]}
    pivots: dict[str, Content] = {}
    fresh: dict[str, dict[str, str]] = defaultdict(dict)
    figures = {"existing": 0, "too_few": 0}
    for triple in triples:
        pivot = pivot_of(triple)
        pivots.setdefault(pivot, triple)
        if fold(triple["object"]) in placed[pivot]:
            figures["existing"] += 1
        else:
            fresh[pivot].setdefault(fold(triple["object"]), triple["object"])

    rows = []
    for pivot, objects in fresh.items():
        sets = design_sets(list(objects.values()), list(placed[pivot].values()), seed=int(pivot[:8], 16))
        figures["too_few"] += 0 if sets else len(objects)
        for members in sets:
            fields = [pivots[pivot]["subject"], pivots[pivot]["predicate"], *members, ""][: len(RANKING.fields)]
            rows.append([item_key(fields), *fields])
    # By key, which mixes the subjects: nobody should get the same one twenty times in a row.
    frame = pd.DataFrame(sorted(rows), columns=["key", *RANKING.fields], dtype=str)
    return frame.assign(item_id=frame["key"]), figures


def start_sets(lead: Membership, task: Task) -> Job:
    if task.kind != RANKING.key:
        raise Refusal("Only a ranking task has sets.")
    return start_job(lead, SETS, {"task": task.pk})


def run_sets(running: RunningJob) -> None:
    task = Task.objects.get(pk=running.params["task"])
    triples = Item.objects.work().filter(task__project=task.project_id, task__kind=SALIENCE.key).order_by("pk")
    if not triples.exists():
        raise Refusal("This project has no triples yet. Import some into a salience task, or into this one.")
    with running.completing() as result:
        lock_items_of(task)
        sets, figures = new_sets(task, triples.values_list("content", flat=True))
        comparison = compare(task, sets, task.name)
        insert_new_items(task, comparison, running.progress)
        result.update(comparison.summary | figures)
        log_action(running.lead, "Made {count} sets for {task}", count=result["added"], task=task.name)
