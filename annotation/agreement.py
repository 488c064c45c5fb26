from typing import Any

from annotation.frames import judgment_frame
from annotation.models import Task
from annotation.statistics.agreement import measure_agreement


def task_agreement(task: Task) -> dict[str, dict[str, Any]]:
    """By question, what `bsee agreement` gives for the task's exported judgments."""
    judgments = judgment_frame(task)
    return {
        question.key: measure_agreement(
            judgments[["item", "worker"]].assign(label=judgments[question.key]).dropna(),
            scale="ordinal" if question.ordinal else "nominal",
            order=question.ascending_keys if question.ordinal else None,
        )
        for question in task.questions
        if question.options
    }
