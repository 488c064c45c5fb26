"""What a task has found so far, as one table."""

from functools import reduce

import pandas as pd

from annotation.attributes import family_of
from annotation.entries import entries_of
from annotation.kinds import ELICITATION, LANDMARKS, RANKING, Question
from annotation.labels import labelled_items
from annotation.models import Task
from projects.text import fold


def results_of(task: Task) -> pd.DataFrame:
    match task.kind:
        case LANDMARKS.key:
            return _bins(task)
        case ELICITATION.key:
            return _entries(task)
        case RANKING.key:
            from annotation.ranking.results import rankings_of

            return rankings_of(task)[0]
    columns = [task.spec.id_field, *task.spec.fields, *(question.key for question in task.questions), "source", "votes"]
    return labelled_items(task).round({"confidence": 4})[[*columns, "confidence"]]


def bins_of_project(project_id: int) -> pd.DataFrame:
    """By folded noun, from all its landmark tasks. Where two place a noun on one scale, the older counts."""
    sources = Task.objects.filter(project=project_id, kind=LANDMARKS.key, extends=None).order_by("pk")
    tables = [table.set_axis([fold(noun) for noun in table["noun"]]).astype(object) for table in map(_bins, sources)]
    if not tables:
        return pd.DataFrame(columns=["noun"])
    columns = list(dict.fromkeys(column for table in tables for column in table.columns))
    return reduce(pd.DataFrame.combine_first, tables)[columns].astype(object)


def scales_of_project(project_id: int) -> dict[str, Question]:
    """The attributes of `bins_of_project`, as they are shown."""
    scales: dict[str, Question] = {}
    for task in Task.objects.filter(project=project_id, kind=LANDMARKS.key).order_by("pk"):
        for question in task.shown_questions:
            scales.setdefault(question.key, question)
    return scales


def _bins(task: Task) -> pd.DataFrame:
    """A noun to a row and an attribute to a column, as Wang, Durrett and Erk publish theirs."""
    family = family_of(task)
    tables = [labelled_items(member).set_index("key") for member in family]
    nouns = pd.concat([table["noun"] for table in tables])
    bins = [table[member.spec.label_keys] for table, member in zip(tables, family, strict=True)]
    return pd.concat([nouns[~nouns.index.duplicated()], *bins], axis=1, sort=False)


def _entries(task: Task) -> pd.DataFrame:
    items, keys = list(task.items.order_by("pk")), [question.key for question in task.questions]
    entries = entries_of(task, items)
    rows = [
        (item.content["verb"], item.content["slot"], entry.word, *(entry.writers[key] for key in keys))
        for item in items
        for entry in entries[item.pk]
        if not entry.is_struck
    ]
    return pd.DataFrame(rows, columns=["verb", "slot", "word", *keys])
