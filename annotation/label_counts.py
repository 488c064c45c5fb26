"""How many items have which label, counted in SQL from the stored labels."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from annotation.item_search import answer_to, with_labels
from annotation.labels import refresh_labels
from annotation.models import Task


@dataclass(frozen=True)
class LabelCounts:
    items: int
    labelled: int
    by_question: dict[str, Counter[str | None]]


def count_labels(task: Task) -> LabelCounts:
    refresh_labels(task, only_if_quick=True)
    keys = [question.key for question in task.questions]
    rows = with_labels(task.items.work()).values_list(*map(answer_to, keys)).annotate(count=Count("pk"))
    counts: dict[str, Counter[str | None]] = {key: Counter() for key in keys}
    for *answers, count in rows:
        for key, answer in zip(keys, answers, strict=True):
            counts[key][answer] += count
    main = counts[task.spec.target]
    return LabelCounts(main.total(), main.total() - main[None], counts)
