"""Judgments and results as data files, and as a workbook for people."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from annotation.agreement import task_agreement
from annotation.models import Judgment, Task
from annotation.results import results_of
from projects.tables.writing import xlsx_bytes

HEADER = ("item", "worker", "question", "label")
STATISTICS = ("fleiss_kappa", "alpha", "gwet_ac1", "percent_agreement", "items", "items_left_out")


def _labels(answer: str | list[str] | None) -> list[str]:
    return [answer] if isinstance(answer, str) else answer or []


def judgment_rows(task: Task, *, with_surplus: bool = False) -> Iterator[Sequence[Any]]:
    """A row for each answer, or for each word of a typed one."""
    judgments = Judgment.objects.of_work(task) if with_surplus else Judgment.objects.counted(task)
    rows = judgments.order_by("assignment").values_list(
        "assignment__item__external_id", "assignment__member__name", "answers"
    )
    keys = [question.key for question in task.questions]
    yield HEADER
    for item, worker, answers in rows.iterator():
        yield from ((item, worker, key, label) for key in keys for label in _labels(answers.get(key)))


def result_rows(task: Task) -> Iterator[Sequence[Any]]:
    table = results_of(task)
    yield list(table.columns)
    yield from table.astype(object).where(table.notna(), None).to_numpy().tolist()


def csv_chunks(rows: Iterator[Sequence[Any]]) -> Iterator[str]:
    while batch := list(islice(rows, 5000)):
        text = io.StringIO()
        csv.writer(text).writerows(batch)
        yield text.getvalue()


def workbook(task: Task) -> bytes:
    agreement = [(key, *(found[name] for name in STATISTICS)) for key, found in task_agreement(task).items()]
    sheets = {"results": result_rows(task), "judgments": _wide_judgments(task)}
    return xlsx_bytes(sheets | ({"agreement": iter([("question", *STATISTICS), *agreement])} if agreement else {}))


def _wide_judgments(task: Task) -> Iterator[Sequence[Any]]:
    fields, keys = task.spec.fields, [question.key for question in task.questions]
    judgments = Judgment.objects.counted(task).order_by("assignment__item", "assignment")
    yield task.spec.id_field, *fields, "worker", *keys
    for item, content, worker, answers in judgments.values_list(
        "assignment__item__external_id", "assignment__item__content", "assignment__member__name", "answers"
    ).iterator():
        yield item, *(content[name] for name in fields), worker, *(", ".join(_labels(answers.get(key))) for key in keys)
