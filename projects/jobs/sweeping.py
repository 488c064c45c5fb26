"""The periodic sweep: what went quiet is sent again or failed, and what is no longer needed is deleted."""

from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone, translation
from django.utils.translation import gettext

from projects.jobs.queueing import requeue
from projects.models import Job, SignInLink

MAX_INTERRUPTIONS = 2
UPLOAD_LIFETIME = timedelta(days=7)


def sweep() -> None:
    _revive_quiet_jobs()
    _delete_old_uploads()
    _prune_broker_messages()
    SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()


def _revive_quiet_jobs() -> None:
    quiet = Job.objects.filter(touched_at__lt=timezone.now() - timedelta(seconds=settings.JOB_QUIET_SECONDS))
    unsent, abandoned = quiet.filter(state=Job.State.QUEUED), quiet.filter(state=Job.State.RUNNING)
    for job in unsent:
        requeue(job, unsent)
    for job in abandoned:
        if job.interruptions < MAX_INTERRUPTIONS:
            requeue(job, abandoned, interruptions=job.interruptions + 1)
            continue
        with translation.override(job.language):
            error = gettext("The worker stopped each time that it ran this job. It may have run out of memory.")
        abandoned.filter(pk=job.pk).update(state=Job.State.FAILED, error=error)


def _delete_old_uploads() -> None:
    for job in Job.objects.exclude(upload="").filter(touched_at__lt=timezone.now() - UPLOAD_LIFETIME):
        job.upload.delete(save=False)
        job.save(update_fields=["upload"])


def _prune_broker_messages() -> None:
    # kombu's SQLAlchemy transport hides a delivered message and never deletes it.
    if "kombu_message" in connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM kombu_message WHERE NOT visible")
