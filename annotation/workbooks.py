"""A large task's workbook takes minutes, so a worker writes it. It is kept as the job's file, for a week."""

from django.core.files.base import ContentFile

from annotation import exporting
from annotation.importing import discard_upload
from annotation.job_kinds import WORKBOOK
from annotation.models import Task
from projects.errors import gettext_noop
from projects.jobs.queueing import start_job
from projects.jobs.running import RunningJob
from projects.models import Job, Membership, Project
from projects.storage import unused_name

QUICK_ROWS = 5_000


def is_quick(task: Task) -> bool:
    return not (task.items.all()[QUICK_ROWS:].exists() or task.assignments.all()[QUICK_ROWS:].exists())


def start_workbook(lead: Membership, task: Task) -> Job:
    under_way = task.project.jobs.unfinished().filter(kind=WORKBOOK.key, params__task=task.pk).first()
    return under_way or start_job(lead, WORKBOOK, {"task": task.pk})


def write_workbook(running: RunningJob) -> None:
    running.progress(gettext_noop("Writing the spreadsheet"), 0)
    file = running.job.upload
    content = exporting.workbook(Task.objects.get(pk=running.params["task"]))
    file.save(unused_name("workbooks/", ".xlsx"), ContentFile(content), save=False)
    try:
        with running.completing():
            Job.objects.filter(pk=running.job.pk).update(upload=file.name)
    except BaseException:
        file.delete(save=False)
        raise


def discard_workbooks(project: Project) -> None:
    """They name people, so none outlives an erasure."""
    jobs = project.jobs.filter(kind=WORKBOOK.key)
    jobs.unfinished().update(state=Job.State.CANCELLED)
    for job in jobs.exclude(upload=""):
        discard_upload(job)
