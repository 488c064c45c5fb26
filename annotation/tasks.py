"""Creating a task and changing its settings."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction

from annotation.demand import derive_demand, lock_items_of
from annotation.kinds import KINDS, RELATION, Question
from annotation.leases import end_leases
from annotation.models import Instructions, Task
from annotation.predicates import relation_options
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal
from projects.models import Membership


@transaction.atomic
def create_task(
    lead: Membership, kind: str, name: str = "", questions: Sequence[Question] = (), **settings: Any
) -> Task:
    require_lead(lead)
    spec = KINDS[kind].asking(questions or KINDS[kind].questions)
    if kind == RELATION.key:
        spec = spec.asking([replace(spec.questions[0], options=relation_options(lead.project_id))])
    task = Task(
        project=lead.project,
        kind=kind,
        name=name or spec.name,
        question_data=[asdict(question) for question in spec.questions],
        **{"graded_questions": [spec.target], "overlap": spec.overlap} | settings,
    )
    _check_test_rules(task)
    task.save()
    Instructions.objects.create(task=task, version=1, text=spec.instructions, question_data=task.question_data)
    log_action(lead, "Created the task {task}", task=task.name)
    return task


@transaction.atomic
def change_settings(lead: Membership, task: Task, **settings: Any) -> None:
    require_lead(lead)
    if settings.keys() & {"overlap", "judge_imported"}:
        lock_items_of(task)
    task.refresh_from_db()
    changed = {name: value for name, value in settings.items() if getattr(task, name) != value}
    if changed.get("overlap", task.overlap) < task.overlap:
        # Whoever answers an ended lease is still saved, and counts if the item has room under the new overlap.
        end_leases(task.project_id, task.assignments.all())
    for name, value in changed.items():
        setattr(task, name, value)
        log_action(lead, "Set {setting} of {task} to {value}", setting=name, task=task.name, value=str(value))
    _check_test_rules(task)
    task.save(update_fields=changed)
    if changed.keys() & {"overlap", "judge_imported"}:
        derive_demand(task, task.items.all())


def _check_test_rules(task: Task) -> None:
    if task.pass_mark > task.test_size:
        raise Refusal("The pass mark cannot be higher than the number of items in a test.")
    if task.pass_mark <= math.ceil(task.test_size / 2):
        raise Refusal("With so low a pass mark, always giving the same answer would pass.")
    keys = [question.key for question in task.questions]
    if not task.graded_questions or set(task.graded_questions) - set(keys):
        raise Refusal("Grade at least one of these questions, and no other: {keys}.", keys=", ".join(keys))
    for key in task.graded_questions if task.pk else []:
        if lacking := task.items.bank().exclude(gold__has_key=key).count():
            raise Refusal("{count} gold items have no answer for {question}.", count=lacking, question=key)
