"""Judgments as a data file, and as a workbook for people."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from annotation.agreement import task_agreement
from annotation.models import Judgment, Task
from projects.tables.writing import xlsx_bytes

HEADER = ("item", "worker", "question", "label")
STATISTICS = ("fleiss_kappa", "alpha", "gwet_ac1", "percent_agreement", "items", "items_left_out")


def judgment_rows(task: Task, *, with_surplus: bool = False) -> Iterator[tuple[str, ...]]:
    judgments = Judgment.objects.of_work(task) if with_surplus else Judgment.objects.counted(task)
    rows = judgments.order_by("assignment").values_list(
        "assignment__item__external_id", "assignment__member__name", "answers"
    )
    keys = [question.key for question in task.questions]
    yield HEADER
    for item, worker, answers in rows.iterator():
        yield from ((item, worker, key, answers[key]) for key in keys if key in answers)


def csv_chunks(rows: Iterator[tuple[str, ...]]) -> Iterator[str]:
    while batch := list(islice(rows, 5000)):
        text = io.StringIO()
        csv.writer(text).writerows(batch)
        yield text.getvalue()


def workbook(task: Task) -> bytes:
    fields, keys = task.spec.fields, [question.key for question in task.questions]
    judgments = Judgment.objects.counted(task).order_by("assignment__item", "assignment")
    rows = judgments.values_list(
        "assignment__item__external_id", "assignment__item__content", "assignment__member__name", "answers"
    )
    return xlsx_bytes(
        {
            "agreement": [
                ("question", *STATISTICS),
                *((key, *(found[name] for name in STATISTICS)) for key, found in task_agreement(task).items()),
            ],
            "judgments": [
                (task.spec.id_field, *fields, "worker", *keys),
                *(
                    (item, *(content[name] for name in fields), worker, *(answers.get(key) for key in keys))
                    for item, content, worker, answers in rows.iterator()
                ),
            ],
        }
    )
