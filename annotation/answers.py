from collections.abc import Mapping, Sequence
from typing import Any

from annotation.kinds import Question
from projects.errors import Refusal


def checked_answers(questions: Sequence[Question], answers: Mapping[str, Any]) -> dict[str, Any]:
    """One valid answer to each question, and nothing else."""
    if unknown := answers.keys() - {question.key for question in questions}:
        raise Refusal("This task has no question {question!r:.60}.", question=min(unknown))
    for question in questions:
        if question.key not in answers:
            raise Refusal("The question “{question}” has no answer.", question=question.key)
        if answers[question.key] not in question.option_keys:
            raise Refusal(
                "The question “{question}” has no option {option!r:.60}. Its options are {options}.",
                question=question.key,
                option=answers[question.key],
                options=", ".join(question.option_keys),
            )
    return dict(answers)
