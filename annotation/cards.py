"""Items as people see them. Nothing here reads a label, so nothing here can give one away."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotation.kinds.spec import Reading, filled
from annotation.models import Assignment, Item, Judgment, Task
from annotation.phrasing import PLAIN, phrasing_for
from annotation.predicates import phrasings_of


def fields_of(task: Task, item: Item) -> dict[str, Any]:
    return {task.spec.id_field: item.external_id, **{name: item.content[name] for name in task.spec.fields}}


def readings_of(task: Task, items: Iterable[Item]) -> list[Reading]:
    contents = [item.content for item in items]
    if not task.spec.is_phrased:
        return [task.spec.read(content, PLAIN) for content in contents]
    phrasings = phrasings_of(task.project_id, [content["predicate"] for content in contents])
    return [task.spec.read(content, phrasing_for(content["predicate"], phrasings)) for content in contents]


def answer_texts(task: Task, reading: Reading, answers: Mapping[str, Any]) -> list[str]:
    """For each question, the answer as the annotator saw it, or "" if there is none."""
    return [
        filled(question.label_of(answers.get(question.key)), reading["slots"])
        if question.options
        else ", ".join(answers.get(question.key, []))
        for question in task.shown_questions
    ]


def cards_of(task: Task, assignments: Sequence[Assignment]) -> list[dict[str, Any]]:
    answered = Judgment.objects.current().filter(assignment__in=[each for each in assignments if each.revision])
    answers = dict(answered.values_list("assignment", "answers"))
    return [
        {
            "id": assignment.pk,
            "item": fields_of(task, assignment.item),
            "reading": reading,
            "revision": assignment.revision,
            "answers": answers.get(assignment.pk),
        }
        for assignment, reading in zip(assignments, readings_of(task, [each.item for each in assignments]), strict=True)
    ]
