"""Adding items to a task. Rows are laid out as `read_items` gives them, and may have `provenance` and `taken`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd
from django.db import connection

from annotation.demand import derive_demand, lock_items_of
from annotation.frames import item_frame
from annotation.identity import item_key
from annotation.item_files import made_identity
from annotation.models import Item, Label, Task
from annotation.predicates import add_predicates
from projects.database import copy_rows, refresh_statistics
from projects.errors import Refusal, gettext_noop
from projects.progress import Progress, silent

LARGE_IMPORT = 1000
EDITED_FROM = "edited_from"
"""In an item's provenance: what its content was before each edit."""

COMPLETE = """
UPDATE annotation_item item SET content = given.value FROM jsonb_each(%s::jsonb) given WHERE item.id = given.key::bigint
"""


@dataclass(frozen=True)
class Comparison:
    """What a file's rows mean for a task as it now is."""

    keys: list[str]
    """Of each row's item."""
    distinct: pd.DataFrame
    stored: dict[str, int]
    """The database id of each of the file's items that the task already has, by key."""
    answers: dict[str, dict[str, str]]
    contradicted: list[int]
    """The rows that label one item in different ways. That question stays unlabelled."""
    completed: dict[int, dict[str, str]]
    """The content of stored items of which only the id was known, by database id."""
    retired: int

    @property
    def rows(self) -> int:
        return len(self.keys)

    @property
    def new(self) -> pd.DataFrame:
        return self.distinct.loc[[key not in self.stored for key in self.distinct["key"].tolist()]]

    @property
    def summary(self) -> dict[str, Any]:
        added = len(self.distinct) - len(self.stored)
        figures = {"added": added, "existing": self.rows - added, "repeated": self.rows - len(self.distinct)}
        return figures | {"completed": len(self.completed), "retired": self.retired}


def compare(task: Task, rows: pd.DataFrame, source: str) -> Comparison:
    rows, completed = _with_stored_keys(task, rows, source)
    distinct = rows.drop_duplicates("key")
    answers: dict[str, dict[str, str]] = {}
    contradicted: set[int] = set()
    for question in (each for each in task.questions if each.key in rows):
        given = rows.loc[rows[question.key] != "", ["key", question.key]].drop_duplicates()
        clashing = given.duplicated("key", keep=False)
        contradicted.update(given.index[clashing])
        for key, answer in given[~clashing].to_numpy().tolist():
            answers.setdefault(key, {})[question.key] = answer
    found = list(task.items.filter(key__any=distinct["key"].tolist()).values_list("key", "pk", "is_retired"))
    stored, retired = {key: pk for key, pk, _ in found}, sum(is_retired for *_, is_retired in found)
    return Comparison(rows["key"].tolist(), distinct, stored, answers, sorted(contradicted), completed, retired)


def ids_by_key(task: Task, keys: list[str]) -> dict[str, int]:
    return dict(task.items.filter(key__any=keys).values_list("key", "pk"))


def insert_new_items(task: Task, comparison: Comparison, progress: Progress = silent) -> dict[str, int]:
    """Returns the database ids of all the compared items, by key."""
    new, fields = comparison.new, task.spec.fields
    contents = [dict(zip(fields, values, strict=True)) for values in new[list(fields)].to_numpy().tolist()]
    keys, external_ids = new["key"].tolist(), new[task.spec.id_field].tolist()
    origins = new["provenance"].tolist() if "provenance" in new else [{}] * len(new)
    slots = new["taken"].tolist() if "taken" in new else [0] * len(new)
    opening = task.opening

    def rows() -> Iterator[tuple[Any, ...]]:
        for done, (key, external_id, content, origin, taken) in enumerate(
            zip(keys, external_ids, contents, origins, slots, strict=True)
        ):
            progress(gettext_noop("Adding items"), done / len(keys))
            yield task.pk, key, external_id, json.dumps(content), json.dumps(origin), opening, taken

    copy_rows(Item, ["task_id", "key", "external_id", "content", "provenance", "wanted", "taken"], rows())
    if len(keys) >= LARGE_IMPORT:
        refresh_statistics(Item)
    _complete(comparison.completed)
    if task.spec.is_phrased:
        add_predicates(task.project_id, contents)
    return comparison.stored | ids_by_key(task, keys)


def add_candidates(task: Task, rows: pd.DataFrame, progress: Progress = silent) -> tuple[list[int], int]:
    """`rows` has the kind's fields and a `provenance` for each. Returns each row's item id, and how many are new."""
    lock_items_of(task)
    made = [made_identity(task.spec, values) for values in rows[list(task.spec.fields)].to_numpy().tolist()]
    identities = {task.spec.id_field: [made_id for made_id, _ in made], "key": [key for _, key in made]}
    comparison = compare(task, rows.assign(**identities), task.name)
    ids = insert_new_items(task, comparison, progress)
    return [ids[key] for key in comparison.keys], comparison.summary["added"]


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


def _with_stored_keys(task: Task, rows: pd.DataFrame, source: str) -> tuple[pd.DataFrame, dict[int, dict[str, str]]]:
    """A row with a stored item's id must be that item, as it is or as it was before an edit."""
    spec, ids, keys = task.spec, rows[task.spec.id_field].tolist(), rows["key"].tolist()
    owners = dict(task.items.filter(external_id__any=ids).values_list("external_id", "key"))
    doubtful = [
        at for at, each in enumerate(ids) if each in owners and (spec.is_known_by_id or owners[each] != keys[at])
    ]
    found = task.items.filter(external_id__any=[ids[at] for at in doubtful])
    stored = {row[0]: row[1:] for row in found.values_list("external_id", "pk", "content", "provenance")}
    completed = {}
    for at, given in zip(doubtful, rows[list(spec.fields)].iloc[doubtful].to_numpy().tolist(), strict=True):
        pk, content, provenance = stored[ids[at]]
        versions = [[each[field] for field in spec.fields] for each in (content, *provenance.get(EDITED_FROM, []))]
        keys[at] = owners[ids[at]]
        if given in versions or (spec.is_known_by_id and given == [ids[at]]):
            continue
        if spec.is_known_by_id and versions[0] == [ids[at]]:
            completed[pk] = dict(zip(spec.fields, given, strict=True))
        elif item_key(given) not in map(item_key, versions):
            raise Refusal(
                "{file}, row {row}: the id “{id}” already belongs to a different item of this task.",
                file=source,
                row=rows.index[at],
                id=ids[at],
            )
    return rows.assign(key=keys), completed


def _complete(contents: dict[int, dict[str, str]]) -> None:
    if contents:
        Item.objects.filter(pk__any=list(contents)).locked_ids()
        with connection.cursor() as cursor:
            cursor.execute(COMPLETE, [json.dumps(contents)])
