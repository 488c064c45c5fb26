"""What a lead starts from the pages on world knowledge."""

from django.db import transaction
from django.db.models import QuerySet

from annotation.attributes import add_attribute
from annotation.kinds import LANDMARKS, PLAUSIBILITY, Question
from annotation.models import Task
from annotation.tasks import create_task
from modeling.job_kinds import ERROR_ANALYSIS, PROPAGATION
from modeling.knowledge.nouns import landmark_tasks, noun_uses
from projects.database import lock_until_commit
from projects.errors import Refusal
from projects.jobs.queueing import start_job
from projects.models import Job, Membership

FIRST_SHARE = 0.2
"""Of the nouns, to ask first on a new attribute."""


@transaction.atomic
def start_propagation(lead: Membership, task: Task, count: int) -> Job:
    """Predict the missing bins, and put the `count` least certain nouns first."""
    _require_events(task)
    if count:
        _landmarks_for(lead, task)
    return start_job(lead, PROPAGATION, {"task": task.pk, "count": count})


def start_error_analysis(lead: Membership, task: Task, seed: int = 0) -> Job:
    _require_events(task)
    return start_job(lead, ERROR_ANALYSIS, {"task": task.pk, "seed": seed})


@transaction.atomic
def send_attribute(lead: Membership, task: Task, scale: Question) -> Job:
    """Add an attribute, and have it asked of the least certain nouns first."""
    _require_events(task)
    asking = add_attribute(lead, _landmarks_for(lead, task), scale)
    count = max(1, round(FIRST_SHARE * len(noun_uses(task))))
    return start_job(lead, PROPAGATION, {"task": task.pk, "count": count, "only": asking.pk})


def analyses_of(task: Task) -> QuerySet[Job]:
    """The finished ones, newest first."""
    jobs = Job.objects.filter(project=task.project_id, kind=ERROR_ANALYSIS.key, params__task=task.pk)
    return jobs.filter(state=Job.State.DONE).order_by("-pk")


def _require_events(task: Task) -> None:
    if task.kind != PLAUSIBILITY.key:
        raise Refusal("Only a plausibility task uses landmark bins.")
    if not task.items.work().exists():
        raise Refusal("This task has no events yet. Import or build some first.")


def _landmarks_for(lead: Membership, task: Task) -> Task:
    lock_until_commit(f"landmarks {task.project_id}")
    return next(iter(landmark_tasks(task)), None) or create_task(lead, LANDMARKS.key)
