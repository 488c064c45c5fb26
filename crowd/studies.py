"""Setting up a task's study."""

from typing import Any
from urllib.parse import parse_qsl, urlsplit

from django.db import transaction

from annotation.models import Task
from crowd.models import Exit, Study
from projects.access import require_lead
from projects.audit import log_action
from projects.database import lock_until_commit
from projects.errors import Refusal
from projects.models import Membership

SETTINGS = [
    "is_open",
    "items_per_participant",
    "max_participants",
    "consent_text",
    "completion_code",
    "completion_url",
    "failed_code",
    "failed_url",
    "declined_code",
    "declined_url",
]


def study_of(task: Task) -> Study:
    """The task's study, or an unsaved one with the defaults."""
    return Study.objects.filter(task=task).first() or Study(task=task)


@transaction.atomic
def set_up_study(lead: Membership, task: Task, **settings: Any) -> Study:
    """Create the task's study, or change it."""
    require_lead(lead)
    lock_until_commit(f"members {task.project_id}")
    study = study_of(task)
    changed = {name: value for name, value in settings.items() if getattr(study, name) != value}
    for name, value in changed.items():
        setattr(study, name, value)
    _check_exits(study)
    if study.pk is None:
        log_action(lead, "Set up a study for {task}", task=task.name)
    elif changed:
        log_action(lead, "Changed {settings} of the study of {task}", settings=", ".join(changed), task=task.name)
    study.save()
    task.allowances.filter(limit__gt=study.items_per_participant).update(limit=study.items_per_participant)
    return study


def _check_exits(study: Study) -> None:
    completion, declined = study.completion_exit, study.declined_exit
    if not completion.code and not completion.url:
        raise Refusal("Give a completion code, a completion redirect, or both.")
    if (declined.url and declined.url == completion.url) or _codes(declined) & _codes(completion):
        raise Refusal("Anyone can see the code and redirect for declining, so they must differ from the completion's.")


def _codes(way_out: Exit) -> set[str]:
    """Prolific's redirects carry their code as `cc`."""
    return {way_out.code, dict(parse_qsl(urlsplit(way_out.url).query)).get("cc", "")} - {""}
