"""Running a job exactly once, however often its message arrives."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext

from projects.errors import Refusal
from projects.jobs.kinds import JOB_KINDS
from projects.jobs.queueing import requeue
from projects.models import Job

logger = logging.getLogger(__name__)

LOST_DATABASE = (InterfaceError, OperationalError)


class Superseded(BaseException):
    """The job was cancelled or given to another worker. Like an interrupt, it passes `except Exception`."""


class RunningJob:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.params: dict[str, Any] = job.params
        self.lead = job.created_by
        self._ours = Job.objects.filter(pk=job.pk, claim=job.claim, state=Job.State.RUNNING)
        self._stage, self._share = "", 0.0
        self._superseded = False

    def progress(self, stage: str, share: float) -> None:
        if self._superseded:
            raise Superseded
        self._stage, self._share = stage, share

    @contextmanager
    def completing(self) -> Iterator[dict[str, Any]]:
        """Yields the result to fill in. The block's writes and the job's end commit together, or not at all."""
        result: dict[str, Any] = {}
        with transaction.atomic():
            yield result
            if not self._ours.update(state=Job.State.DONE, progress=1, result=result, touched_at=timezone.now()):
                raise Superseded

    @contextmanager
    def committing(self) -> Iterator[None]:
        """For a job of several steps: the block's writes commit only while the job is still this worker's."""
        with transaction.atomic():
            yield
            if not self._ours.update(touched_at=timezone.now()):
                raise Superseded

    def others_are_waiting(self) -> bool:
        return Job.objects.filter(queue=self.job.queue, state=Job.State.QUEUED, assists=None).exists()

    def give_way(self) -> None:
        """Go to the back of the queue. The handler then returns, and is called again to go on where it stopped."""
        requeue(self.job, self._ours, progress=self._share, interruptions=0)

    def fail(self, error: str) -> None:
        self._ours.update(state=Job.State.FAILED, error=error, touched_at=timezone.now())

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stopped = threading.Event()
        thread = threading.Thread(target=self._beat, args=[stopped], daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join()

    def _beat(self, stopped: threading.Event) -> None:
        # A thread has its own connection, so progress shows while the job's transaction is open.
        while not stopped.wait(settings.JOB_HEARTBEAT_SECONDS):
            try:
                self._superseded = not self._ours.update(
                    stage=self._stage, progress=self._share, touched_at=timezone.now()
                )
            except Error:
                connection.close()
        connection.close()


def run_job(job_id: int) -> None:
    job = Job.objects.select_related("created_by__project").get(pk=job_id)
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED, claim=job.claim)
    job.claim += 1
    if not waiting.update(state=Job.State.RUNNING, claim=job.claim, touched_at=timezone.now()):
        return
    running = RunningJob(job)
    with translation.override(job.language), running.heartbeat():
        try:
            import_string(JOB_KINDS[job.kind].handler)(running)
        except Superseded:
            logger.info("Job %s was cancelled or taken over", job_id)
        except LOST_DATABASE:
            # Left as it is, the job goes quiet, and the sweep starts it again once the database is back.
            logger.exception("Job %s lost the database", job_id)
        except Exception as error:
            if not isinstance(error, Refusal):
                logger.exception("Job %s failed", job_id)
            running.fail(failure_text(error))


def failure_text(error: Exception) -> str:
    if isinstance(error, Refusal):
        return error.render(gettext).replace("\0", "")
    return gettext("The job stopped on an unexpected error: {error}").format(error=repr(error)[:500])
