"""Creating a task and changing its settings."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction
from django.db.models import F, Min

from annotation.adaptive_overlap import draw_sample
from annotation.demand import derive_demand, lock_items_of
from annotation.gold_checks import regrade_checks
from annotation.kinds import CHOICE, KINDS, RELATION, Question
from annotation.leases import end_leases
from annotation.models import Aggregation, Instructions, Task
from annotation.own_questions import check_questions
from annotation.predicates import relation_options
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal
from projects.models import Membership

DEMAND_SETTINGS = {"overlap", "budget", "judge_imported"}


@transaction.atomic
def create_task(
    lead: Membership, kind: str, name: str = "", questions: Sequence[Question] = (), **settings: Any
) -> Task:
    require_lead(lead)
    if questions and kind == CHOICE.key:
        check_questions(questions)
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
    _check_label_rules(task)
    task.save()
    Instructions.objects.create(task=task, version=1, text=spec.instructions, question_data=task.question_data)
    log_action(lead, "Created the task {task}", task=task.name)
    return task


@transaction.atomic
def change_settings(lead: Membership, task: Task, **settings: Any) -> None:
    require_lead(lead)
    if settings.keys() & DEMAND_SETTINGS:
        lock_items_of(task)
    task.refresh_from_db()
    changed = {name: value for name, value in settings.items() if getattr(task, name) != value}
    if changed.get("overlap", task.overlap) < task.overlap or changed.get("budget"):
        # Whoever answers an ended lease is still saved, and counts if the item has room under the new overlap.
        end_leases(task.project_id, task.assignments.all())
    for name, value in changed.items():
        setattr(task, name, value)
        log_action(lead, "Set {setting} of {task} to {value}", setting=name, task=task.name, value=str(value))
    _check_test_rules(task)
    _check_label_rules(task)
    task.save(update_fields=changed)
    if "graded_questions" in changed:
        regrade_checks(task)
    if changed.keys() & DEMAND_SETTINGS:
        # What doubt has called for, and nobody has begun, is decided again under the new settings.
        if task.items.filter(doubt_overlap__gt=0).exists():
            locked = task.items.filter(pk__any=task.items.locked_ids())
            locked.filter(doubt_overlap__gt=F("taken")).update(doubt_overlap=F("taken"))
        derive_demand(task, task.items.all())
        draw_sample(task)


def check_enough_votes(task: Task, fewest: int) -> None:
    """`fewest` is the least that any item is to get."""
    if task.aggregation == Aggregation.AT_LEAST and task.at_least > fewest:
        raise Refusal("{votes} votes cannot agree where an item gets {most}.", votes=task.at_least, most=fewest)


def _check_label_rules(task: Task) -> None:
    if task.budget is not None and not task.has_labels:
        raise Refusal("Votes do not become labels in this kind of task, so it has no adaptive overlap.")
    if task.budget is not None and task.budget >= task.overlap:
        raise Refusal("The budget must be less than the most that an item gets, which is {most}.", most=task.overlap)
    planned = task.items.aggregate(fewest=Min("planned_overlap"))["fewest"] if task.pk else None
    check_enough_votes(task, min(task.overlap, planned or task.overlap))
    if task.budget is not None and task.aggregation in (Aggregation.AT_LEAST, Aggregation.UNANIMITY):
        raise Refusal(
            "That rule needs the same number of votes on every item. Choose another, or leave out the budget."
        )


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
