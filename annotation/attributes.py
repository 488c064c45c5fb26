"""The attributes of a landmark task. A scale that has answers keeps its landmarks; it can still be reworded."""

import re
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext

from annotation.demand import derive_demand, lock_items_of
from annotation.frames import RESERVED_COLUMNS
from annotation.items import copy_items
from annotation.kinds import Question
from annotation.kinds.landmarks import attribute
from annotation.models import Judgment, Label, Task
from annotation.tasks import create_task
from annotation.wording import locked, write_version
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Refusal
from projects.models import Membership
from projects.text import fold

MAX_BINS = 9
MAX_ATTRIBUTES = 20


def scale_of(title: str, prompt: str, labels: Sequence[str], *, between: bool, was: Question | None = None) -> Question:
    """What the lead left as it was shown keeps its key and stays translatable."""
    known = {gettext(each.label): (each.key, each.label) for each in was.named} if was else {}
    landmarks = dict(known.get(label, (fold(label).upper().replace("-", " "), label)) for label in labels)
    if len(landmarks) < len(labels) or not 2 <= len(labels) + between <= MAX_BINS:
        raise Refusal("A scale needs 2 to {limit} bins, and landmarks that differ.", limit=MAX_BINS)
    key = was.key if was else "-".join(fold(title).split())
    if key in (*RESERVED_COLUMNS, "noun", "item_id", "explanation", "action") or not re.search(r"[^\W\d_]", key):
        raise Refusal("“{name}” cannot be the name of an attribute.", name=title)
    stored = {gettext(text): text for text in (was.title, was.prompt)} if was else {}
    return attribute(key, stored.get(title, title), stored.get(prompt, prompt), landmarks, between=between)


def family_of(task: Task) -> list[Task]:
    """The task and those that ask further attributes of its nouns, oldest first."""
    first = task.extends_id or task.pk
    return list(Task.objects.filter(Q(pk=first) | Q(extends=first)).order_by("pk"))


def is_in_use(task: Task, key: str) -> bool:
    return (
        _has_judgments(task)
        or Label.objects.filter(item__task=task, answers__has_key=key).exists()
        or task.items.filter(gold__has_key=key).exists()
    )


@transaction.atomic
def add_attribute(lead: Membership, task: Task, scale: Question) -> Task:
    """Returns the task that asks it: once nouns have been placed, a new one, so that nobody repeats old work."""
    require_lead(lead)
    lock_items_of(task)
    task, family = locked(task), family_of(task)
    keys = [question.key for member in family for question in member.questions]
    if scale.key in keys or len(keys) >= MAX_ATTRIBUTES:
        raise Refusal("A table has at most {limit} attributes, each with a name of its own.", limit=MAX_ATTRIBUTES)
    log_action(lead, "Added the attribute {name} to {task}", name=scale.key, task=task.name)
    if not _has_judgments(task) and not Label.objects.filter(item__task=task).exists():
        _ask(task, [*task.questions, scale])
        return task
    first = family[0]
    name = f"{first.title}: {gettext(scale.title)}"[:200]
    extension = create_task(lead, task.kind, name, [scale], overlap=task.overlap, extends=first)
    copy_items(first, extension)
    return extension


@transaction.atomic
def change_attribute(lead: Membership, task: Task, key: str, scale: Question | None) -> None:
    """Replace an attribute, or with None remove it."""
    require_lead(lead)
    lock_items_of(task)
    task = locked(task)
    if is_in_use(task, key):
        raise Refusal("This attribute has answers, so its scale is fixed. Reword it, or add a new attribute.")
    questions = [each for each in (scale if old.key == key else old for old in task.questions) if each]
    if not questions:
        raise Refusal("A task needs at least one attribute.")
    _ask(task, questions)
    log_action(lead, "Changed the attribute {name} of {task}", name=key, task=task.name)


def _ask(task: Task, questions: list[Question]) -> None:
    write_version(task, task.instructions, questions)
    task.refresh_from_db()
    task.graded_questions = [each.key for each in questions if each.key in task.graded_questions] or [task.spec.target]
    task.save(update_fields=["graded_questions"])
    derive_demand(task, task.items.all())


def _has_judgments(task: Task) -> bool:
    return Judgment.objects.current().filter(assignment__task=task).exists()
