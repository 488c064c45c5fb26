"""Trying one item on a model.

Loading a model takes seconds and scoring an item a moment. So one job for each project answers all of its trials, and
stays a while for the next. It is on the default queue, where no training holds it up.
"""

from collections.abc import Mapping

from django.db import transaction

from annotation.models import Task
from modeling.application_starts import trained_run
from modeling.job_kinds import TRIALS
from modeling.models import Trial
from projects.access import require_lead
from projects.database import lock_until_commit
from projects.jobs.queueing import start_job
from projects.models import Job, Membership


@transaction.atomic
def start_trial(lead: Membership, task: Task, content: Mapping[str, str], run: int | None = None) -> Trial:
    require_lead(lead)
    chosen = trained_run(task, run)
    task.spec.check_item(content)
    lock_trials(lead.project_id)
    answering = Job.objects.unfinished().filter(project=lead.project_id, kind=TRIALS.key).first()
    job = answering or start_job(lead, TRIALS, {"task": task.pk})
    return Trial.objects.create(task=task, run=chosen, job=job, content=content)


def lock_trials(project_id: int) -> None:
    """So that a job never ends just as it is given another trial."""
    lock_until_commit(f"trials {project_id}")
