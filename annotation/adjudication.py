"""A lead's decision on items."""

import json
from collections.abc import Mapping, Sequence

from django.db import transaction

from annotation.answers import checked_answers
from annotation.demand import derive_demand, lock_items_of
from annotation.flags import close_flags_on
from annotation.item_lists import listed
from annotation.models import Label, Task
from projects.access import require_lead
from projects.audit import log_action
from projects.database import copy_rows
from projects.errors import Conflict, Refusal
from projects.models import Membership


def checked_decision(
    task: Task, content: Mapping[str, str], answers: Mapping[str, str], required: Sequence[str]
) -> dict[str, str]:
    """Unlike an annotator, a lead may leave out the questions that are not `required`."""
    asked = [question for question in task.questions if question.key in answers or question.key in required]
    return checked_answers(task.spec.asking(asked), content, answers)


def check_decision(task: Task, answers: Mapping[str, str]) -> None:
    if not task.has_labels:
        raise Refusal("Votes do not become labels in this kind of task, so there is nothing to decide.")
    checked_decision(task, {}, answers, task.spec.label_keys)


@transaction.atomic
def adjudicate(
    lead: Membership,
    task: Task,
    item_ids: Sequence[int],
    answers: Mapping[str, str],
    seen_flags: Sequence[int] | None = None,
) -> int:
    """Override the votes without erasing one, and resolve the items' flags. Returns the number of items."""
    require_lead(lead)
    lock_items_of(task)
    check_decision(task, answers)
    items = task.items.filter(pk__any=item_ids)
    if gold := items.filter(gold__isnull=False).first():
        raise Conflict("“{item}” is a gold item. Change its answer on its own page.", item=gold.external_id)
    names = dict(items.values_list("pk", "external_id"))
    Label.objects.filter(item__pk__any=list(names), source=Label.Source.ADJUDICATED).delete()
    decision = Label.Source.ADJUDICATED.value, json.dumps(answers)
    copy_rows(Label, ["item_id", "source", "answers"], ((item, *decision) for item in names))
    close_flags_on(task, list(names), seen_flags)
    derive_demand(task, items)
    if names:
        log_action(
            lead, "Decided {item}: {answers}", item=listed([*names.values()]), answers=", ".join(answers.values())
        )
    return len(names)


@transaction.atomic
def withdraw_decisions(lead: Membership, task: Task, item_ids: Sequence[int]) -> int:
    require_lead(lead)
    lock_items_of(task)
    decisions = Label.objects.filter(item__task=task, item__pk__any=item_ids, source=Label.Source.ADJUDICATED)
    if names := dict(decisions.values_list("item", "item__external_id")):
        decisions.delete()
        derive_demand(task, task.items.filter(pk__any=list(names)))
        log_action(lead, "Withdrew the decision on {item}", item=listed([*names.values()]))
    return len(names)
