"""A task's instructions and questions. Every change is a new version."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction

from annotation.kinds import Question
from annotation.models import Task
from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Conflict
from projects.models import Membership


def locked(task: Task) -> Task:
    return Task.objects.select_for_update(no_key=True).get(pk=task.pk)


def write_version(task: Task, instructions: str, questions: Sequence[Question], *, even_if_same: bool = False) -> bool:
    """On a `locked` task. Returns whether anything differs from the current version."""
    if not even_if_same and instructions == task.instructions and tuple(questions) == task.questions:
        return False
    version, data = task.instructions_version + 1, [asdict(question) for question in questions]
    Task.objects.filter(pk=task.pk).update(instructions_version=version, question_data=data)
    task.instruction_versions.create(version=version, text=instructions, question_data=data)
    return True


@transaction.atomic
def reword(lead: Membership, task: Task, instructions: str, questions: Sequence[Question]) -> None:
    """Keys stay, so no answer changes its meaning in the data."""
    require_lead(lead)
    current = locked(task)
    if current.instructions_version != task.instructions_version:
        raise Conflict("The questions have changed meanwhile. Reload the page.")
    if write_version(current, instructions, questions):
        version = current.instructions_version + 1
        log_action(lead, "Wrote version {version} of the instructions of {task}", version=version, task=task.name)
