"""Items as people see them. Nothing here reads a label, so nothing here can give one away."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotation.models import Assignment, Item, Judgment, Task
from annotation.phrasing import Phrasing, phrasing_for
from annotation.predicates import phrasings_of


def fields_of(task: Task, item: Item) -> dict[str, Any]:
    return {task.spec.id_field: item.external_id, **{name: item.content[name] for name in task.spec.fields}}


def reading_of(content: Mapping[str, str], phrasing: Phrasing) -> dict[str, Any]:
    """The sentence in (text, role) parts, and the words that fill the slots of the questions."""
    roles = {phrasing.concept_side: "concept", phrasing.associate_side: "associate"}
    return {
        "parts": [(text, roles.get(field, "")) for text, field in phrasing.parts(content)],
        "slots": {role: content[field] for field, role in roles.items()},
    }


def readings_of(task: Task, items: Iterable[Item]) -> list[dict[str, Any]]:
    contents = [item.content for item in items]
    phrasings = phrasings_of(task.project_id, [content["predicate"] for content in contents])
    return [reading_of(content, phrasing_for(content["predicate"], phrasings)) for content in contents]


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
