"""Adding items to a task. Rows are laid out as `read_items` gives them, and may have a `provenance` column."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from annotation.demand import derive_demand, lock_items_of
from annotation.frames import item_frame
from annotation.identity import item_key
from annotation.models import Item, Label, Task
from annotation.predicates import add_predicates
from projects.database import copy_rows, refresh_statistics
from projects.errors import Refusal, gettext_noop
from projects.progress import Progress, silent

LARGE_IMPORT = 1000


@dataclass(frozen=True)
class Comparison:
    """What a file's rows mean for a task as it now is."""

    rows: int
    distinct: pd.DataFrame
    stored: dict[str, int]
    """The database id of each of the file's items that the task already has, by key."""
    answers: dict[str, dict[str, str]]
    contradicted: list[int]
    """The rows that label one item in different ways. That question stays unlabelled."""

    @property
    def new(self) -> pd.DataFrame:
        return self.distinct.loc[[key not in self.stored for key in self.distinct["key"].tolist()]]

    @property
    def summary(self) -> dict[str, Any]:
        added = len(self.distinct) - len(self.stored)
        return {"added": added, "existing": self.rows - added, "repeated": self.rows - len(self.distinct)}


def compare(task: Task, rows: pd.DataFrame, source: str) -> Comparison:
    _check_ids(task, rows, source)
    distinct = rows.drop_duplicates("key")
    answers: dict[str, dict[str, str]] = {}
    contradicted: set[int] = set()
    for question in (each for each in task.questions if each.key in rows):
        given = rows.loc[rows[question.key] != "", ["key", question.key]].drop_duplicates()
        clashing = given.duplicated("key", keep=False)
        contradicted.update(given.index[clashing])
        for key, answer in given[~clashing].to_numpy().tolist():
            answers.setdefault(key, {})[question.key] = answer
    return Comparison(len(rows), distinct, ids_by_key(task, distinct["key"].tolist()), answers, sorted(contradicted))


def ids_by_key(task: Task, keys: list[str]) -> dict[str, int]:
    return dict(task.items.filter(key__any=keys).values_list("key", "pk"))


def insert_new_items(task: Task, comparison: Comparison, progress: Progress = silent) -> dict[str, int]:
    """Returns the database ids of all the compared items, by key."""
    new, fields = comparison.new, task.spec.fields
    contents = [dict(zip(fields, values, strict=True)) for values in new[list(fields)].to_numpy().tolist()]
    keys, external_ids = new["key"].tolist(), new[task.spec.id_field].tolist()
    origins = new["provenance"].tolist() if "provenance" in new else [{}] * len(new)

    def rows() -> Iterator[tuple[Any, ...]]:
        for done, (key, external_id, content, origin) in enumerate(
            zip(keys, external_ids, contents, origins, strict=True)
        ):
            progress(gettext_noop("Adding items"), done / len(keys))
            yield task.pk, key, external_id, json.dumps(content), json.dumps(origin), task.opening

    copy_rows(Item, ["task_id", "key", "external_id", "content", "provenance", "wanted"], rows())
    if len(keys) >= LARGE_IMPORT:
        refresh_statistics(Item)
    if task.spec.is_phrased:
        add_predicates(task.project_id, contents)
    return comparison.stored | ids_by_key(task, keys)


def add_candidates(task: Task, rows: pd.DataFrame, progress: Progress = silent) -> tuple[list[int], int]:
    """`rows` has the kind's fields and a `provenance` for each. Returns each row's item id, and how many are new."""
    lock_items_of(task)
    keys = [item_key(values) for values in rows[list(task.spec.fields)].to_numpy().tolist()]
    comparison = compare(task, rows.assign(**{"key": keys, task.spec.id_field: keys}), task.name)
    ids = insert_new_items(task, comparison, progress)
    return [ids[key] for key in keys], comparison.summary["added"]


def copy_items(source: Task, task: Task) -> None:
    """Give `task` the items of `source` that it lacks, without their labels."""
    lock_items_of(task)
    insert_new_items(task, compare(task, item_frame(source), source.name))


def label_summary(task: Task, comparison: Comparison) -> tuple[list[str], dict[str, Any]]:
    """The keys of the items that gain an imported label, and the figures. A label already there is kept."""
    labels = Label.objects.filter(source=Label.Source.IMPORTED, item__pk__any=list(comparison.stored.values()))
    kept = dict(labels.values_list("item__key", "answers"))
    gaining = [key for key, answers in comparison.answers.items() if answers.keys() - kept.get(key, {}).keys()]
    differing = sum(
        any(old[question] != answer for question, answer in comparison.answers.get(key, {}).items() if question in old)
        for key, old in kept.items()
    )
    figures = {"labels": len(gaining), "labels_differing": differing, "contradicted_rows": comparison.contradicted[:20]}
    return gaining, figures


def add_labels(task: Task, answers_by_item: dict[int, dict[str, str]]) -> None:
    partial = Label.objects.filter(source=Label.Source.IMPORTED, item__pk__any=list(answers_by_item))
    kept = dict(partial.values_list("item", "answers"))
    partial.delete()
    rows = (
        (item, Label.Source.IMPORTED.value, json.dumps(answers | kept.get(item, {})))
        for item, answers in answers_by_item.items()
    )
    copy_rows(Label, ["item_id", "source", "answers"], rows)
    if len(answers_by_item) >= LARGE_IMPORT:
        refresh_statistics(Label)
    derive_demand(task, task.items.filter(pk__any=list(answers_by_item)))


def _check_ids(task: Task, rows: pd.DataFrame, source: str) -> None:
    ids = rows[task.spec.id_field].tolist()
    owners = dict(task.items.filter(external_id__any=ids).values_list("external_id", "key"))
    for row, external_id, key in zip(rows.index, ids, rows["key"].tolist(), strict=True):
        if owners.get(external_id, key) != key:
            raise Refusal(
                "{file}, row {row}: the id “{id}” already belongs to a different item of this task.",
                file=source,
                row=row,
                id=external_id,
            )
