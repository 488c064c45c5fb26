"""A task's data as DataFrames, for the mathematics."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from django.db.models import F, QuerySet
from django.db.models.fields.json import KeyTextTransform

from annotation.models import Judgment, Label, Task

# What these frames and `labelled_items` call their own columns. No question may have such a key.
RESERVED_COLUMNS = (
    "item",
    "worker",
    "key",
    "wanted",
    "rank",
    "votes",
    "finished",
    "source",
    "disputed",
    "provenance",
    "confidence",
    "answered_at",
    "seconds",
    "version",
)
WHO_AND_WHAT = {"item": "assignment__item", "worker": "assignment__member"}
DETAILS = {"answered_at": "assignment__answered_at", "seconds": "seconds", "version": "instructions_version"}


def _frame(rows: QuerySet[Any], columns: dict[str, str], json_field: str, json_keys: Iterable[str]) -> pd.DataFrame:
    selected = {name: F(field) for name, field in columns.items()}
    from_json = {key: KeyTextTransform(key, json_field) for key in json_keys}
    values = rows.values_list(*selected.values(), *from_json.values())
    return pd.DataFrame(list(values), columns=[*selected, *from_json])


def _question_keys(task: Task) -> list[str]:
    return [question.key for question in task.questions]


def item_frame(task: Task, *, with_content: bool = True) -> pd.DataFrame:
    """The items that are neither gold nor retired, by their database id."""
    columns = {"item": "pk", task.spec.id_field: "external_id", "key": "key", "wanted": "wanted", "rank": "round_rank"}
    items = task.items.work().order_by("pk")
    return _frame(items, columns, "content", task.spec.fields if with_content else ()).set_index("item")


def judgment_frame(task: Task, *, details: bool = False) -> pd.DataFrame:
    """`item`, `worker` and a column for each question. The details are `answered_at`, `seconds` and `version`."""
    columns = WHO_AND_WHAT | (DETAILS if details else {})
    return _frame(Judgment.objects.counted(task), columns, "answers", _question_keys(task))


def gold_frame(task: Task) -> pd.DataFrame:
    """The right answers of the bank's items."""
    return _frame(task.items.bank(), {"item": "pk"}, "gold", _question_keys(task)).set_index("item")


def gold_judgment_frame(task: Task) -> pd.DataFrame:
    """As `judgment_frame`, for the answers to the bank's items in tests and hidden checks."""
    graded = Judgment.objects.current().filter(assignment__is_correct__isnull=False)
    return _frame(graded.filter(assignment__item__in=task.items.bank()), WHO_AND_WHAT, "answers", _question_keys(task))


def label_frame(task: Task, source: str) -> pd.DataFrame:
    labels = Label.objects.filter(item__task=task, source=source)
    return _frame(labels, {"item": "item"}, "answers", _question_keys(task)).set_index("item")
