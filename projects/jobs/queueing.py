"""Starting, cancelling and retrying jobs."""

from typing import Any

from celery import current_app
from django.core.files.base import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.module_loading import import_string

from projects.access import require_lead
from projects.audit import log_action
from projects.errors import Conflict
from projects.jobs.kinds import JOB_KINDS, JobKind
from projects.models import Job, Membership
from projects.storage import unused_name


def start_job(lead: Membership, kind: JobKind, params: dict[str, Any], upload: "File[Any] | None" = None) -> Job:
    require_lead(lead)
    job = Job(
        project=lead.project,
        created_by=lead,
        kind=kind.key,
        queue=kind.queue,
        params=params,
        language=translation.get_language() or "en",
    )
    if upload is not None:
        job.upload.save(unused_name("uploads/"), upload, save=False)
    job.save()
    wake_worker(job)
    return job


def call_assistant(job: Job) -> None:
    """Let one more worker run the job's handler, which must share out its steps."""
    if not job.assistants.filter(state=Job.State.QUEUED).exists():
        same = {name: getattr(job, name) for name in ("project", "created_by", "kind", "queue", "params", "language")}
        wake_worker(job.assistants.create(**same))


def dismiss_assistants(job: Job) -> None:
    job.assistants.unfinished().update(state=Job.State.CANCELLED, touched_at=timezone.now())


def wake_worker(job: Job) -> None:
    def send() -> None:
        current_app.send_task("bsee.run_job", args=[job.pk], queue=job.queue, retry=False)

    # Robust: a message that cannot be sent now is sent by the sweep.
    transaction.on_commit(send, robust=True)


def requeue(job: Job, still: QuerySet[Job], **changes: object) -> bool:
    """Put the job back in the queue, if it is `still` among those jobs."""
    fresh = {"state": Job.State.QUEUED, "progress": 0, "stage": "", "result": None, "error": ""}
    if not still.filter(pk=job.pk).update(**fresh | changes, touched_at=timezone.now()):
        return False
    wake_worker(job)
    return True


@transaction.atomic
def retry_job(lead: Membership, job: Job) -> None:
    require_lead(lead)
    if not requeue(job, Job.objects.filter(state__in=[Job.State.FAILED, Job.State.CANCELLED]), interruptions=0):
        raise Conflict("Only a job that failed or was cancelled can be tried again.")
    if prepare := JOB_KINDS[job.kind].before_retry:
        import_string(prepare)(job)
    log_action(lead, "Tried job {job} again", job=job.pk)


@transaction.atomic
def cancel_job(lead: Membership, job: Job) -> None:
    require_lead(lead)
    if not Job.objects.unfinished().filter(pk=job.pk).update(state=Job.State.CANCELLED, touched_at=timezone.now()):
        raise Conflict("This job has already ended.")
    dismiss_assistants(job)
    log_action(lead, "Cancelled job {job}", job=job.pk)
