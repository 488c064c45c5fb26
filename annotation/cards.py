"""Items as people see them. Nothing here reads a label, so nothing here can give one away."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from annotation.kinds.spec import Reading, filled
from annotation.models import Assignment, Item, Judgment, Task
from annotation.phrasing import PLAIN, phrasing_for
from annotation.predicates import phrasings_of


class Lease(NamedTuple):
    """An assignment as its owner may see it."""

    id: int
    external_id: str
    content: dict[str, str]
    revision: int = 0
    answers: dict[str, Any] | None = None


def fields_of(task: Task, item: Item | Lease) -> dict[str, Any]:
    return {task.spec.id_field: item.external_id, **{name: item.content[name] for name in task.spec.fields}}


def readings_of(task: Task, items: Iterable[Item | Lease]) -> list[Reading]:
    contents = [item.content for item in items]
    if not task.spec.is_phrased:
        return [task.spec.read(content, PLAIN) for content in contents]
    phrasings = phrasings_of(task)
    return [task.spec.read(content, phrasing_for(content["predicate"], phrasings)) for content in contents]


def answer_texts(task: Task, reading: Reading, answers: Mapping[str, Any]) -> list[str]:
    """For each question, the answer as the annotator saw it, or "" if there is none."""
    return [
        filled(question.label_of(answers.get(question.key)), reading["slots"])
        if question.options
        else ", ".join(answers.get(question.key, []))
        for question in task.shown_questions
    ]


def leases_of(assignments: QuerySet[Assignment]) -> list[Lease]:
    current = Judgment.objects.filter(assignment=OuterRef("pk"), revision=OuterRef("revision")).values("answers")
    rows = assignments.values_list("pk", "item__external_id", "item__content", "revision", Subquery(current))
    return [Lease(*row) for row in rows]


def cards_of(task: Task, leases: Sequence[Lease]) -> list[dict[str, Any]]:
    return [
        {
            "id": lease.id,
            "item": fields_of(task, lease),
            "reading": reading,
            "revision": lease.revision,
            "answers": lease.answers,
        }
        for lease, reading in zip(leases, readings_of(task, leases), strict=True)
    ]
