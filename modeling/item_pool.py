"""A task's own items as the pool of its rounds."""

import pandas as pd
from django.db.models import Exists, F, OuterRef
from django.db.models.fields.json import KeyTextTransform

from annotation.models import Assignment, ItemQuerySet, Label, Task
from datasets.models import SplitMethod
from datasets.placements import lock_placements, place, placements_of
from projects.text import fold


def open_items(task: Task) -> pd.DataFrame:
    """The items that nobody has judged, that no round has chosen and that can go to train."""
    return _bound_for_train(task, _rows(task, _untouched(task)))


def awaited_items(task: Task) -> ItemQuerySet:
    """Those that rounds chose, and that still want judgments."""
    return task.items.work().filter(round_rank__gt=0, taken__lt=F("wanted"))


def awaited_rows(task: Task, limit: int) -> pd.DataFrame:
    return _rows(task, awaited_items(task).order_by("-round_rank")[:limit])


def reserve(task: Task, rows: pd.DataFrame, size: int, *, keep_in_train: bool) -> list[int]:
    """The first `size` of the rows that are still open."""
    lock_placements(task)
    still_open = _bound_for_train(task, _rows(task, _untouched(task).filter(pk__any=rows.index.tolist())))
    batch = still_open.loc[rows.index[rows.index.isin(still_open.index)][:size]]
    if keep_in_train:
        concepts = batch[list(task.spec.concept_fields)].to_numpy().ravel()
        place(task, SplitMethod.CONCEPT, {fold(concept): "train" for concept in concepts})
        place(task, SplitMethod.RANDOM, dict.fromkeys(batch["key"], "train"))
    return batch.index.tolist()


def _untouched(task: Task) -> ItemQuerySet:
    labels = Label.objects.filter(item=OuterRef("pk"), answers__has_key=task.spec.target)
    votes = Assignment.objects.filter(item=OuterRef("pk"), state=Assignment.State.ANSWERED, counts=True)
    return task.items.work().filter(~Exists(labels), ~Exists(votes), round_rank=0, wanted__gt=0).order_by("pk")


def _rows(task: Task, items: ItemQuerySet) -> pd.DataFrame:
    values = items.values_list("pk", "key", *(KeyTextTransform(field, "content") for field in task.spec.fields))
    return pd.DataFrame(list(values), columns=["item", "key", *task.spec.fields]).set_index("item")


def _bound_for_train(task: Task, items: pd.DataFrame) -> pd.DataFrame:
    """What a model chooses is no fair sample, so it may choose only what can stay out of dev and test."""
    held_out = {unit for unit, split in placements_of(task, SplitMethod.CONCEPT).items() if split != "train"}
    for field in task.spec.concept_fields:
        items = items[~items[field].isin([text for text in items[field].unique() if fold(text) in held_out])]
    return items
