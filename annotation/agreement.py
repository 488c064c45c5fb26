from typing import Any

import pandas as pd

from annotation.frames import judgment_frame
from annotation.models import Task
from annotation.statistics.agreement import measure_agreement


def is_measured_on_sample(task: Task) -> bool:
    """More judgments only where people disagree would bias every figure, also after the budget is taken away."""
    return task.budget is not None or task.items.filter(doubt_overlap__gt=0).exists()


def agreement_sample(task: Task, judgments: pd.DataFrame) -> pd.DataFrame:
    """The rows of a `judgment_frame` on which agreement is measured."""
    if not is_measured_on_sample(task):
        return judgments
    return judgments[judgments["item"].isin(list(task.items.filter(is_sampled=True).values_list("pk", flat=True)))]


def task_agreement(task: Task) -> dict[str, dict[str, Any]]:
    """By question, what `bsee agreement` gives for the task's exported judgments, or for their sample."""
    judgments = agreement_sample(task, judgment_frame(task))
    return {
        question.key: measure_agreement(
            judgments[["item", "worker"]].assign(label=judgments[question.key]).dropna(),
            scale="ordinal" if question.ordinal else "nominal",
            order=question.ascending_keys if question.ordinal else None,
        )
        for question in task.questions
        if question.options
    }
