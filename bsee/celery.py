"""Celery only carries the news that a job exists. The Job row is the truth."""

import os
import subprocess
import sys
import threading
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bsee.settings")

app = Celery("bsee")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name="bsee.run_job")
def run_job(job_id: int) -> None:
    from projects.jobs import running
    from projects.jobs.kinds import JOB_KINDS
    from projects.models import Job

    job = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).only("queue", "kind").first()
    if job and (job.queue == "gpu" or JOB_KINDS[job.kind].loads_a_model):
        # A process of its own gives every model job a fresh CUDA context, and gives the memory back afterwards.
        subprocess.run([sys.executable, "-m", "bsee.job_process", str(job_id)], check=True)
    elif job:
        running.run_job(job_id)


@app.task(name="bsee.sweep")
def sweep() -> None:
    from projects.jobs import checks, sweeping

    sweeping.sweep()
    for path in checks.CHECKS:
        run_check.apply_async([path], expires=5)


@app.task(name="bsee.run_check")
def run_check(path: str) -> None:
    from projects.jobs import checks

    checks.run_check(path)


@signals.worker_ready.connect
def announce_worker(**_: Any) -> None:
    from projects.jobs import presence

    queues = list(app.amqp.queues.consume_from)
    threading.Thread(target=presence.announce_forever, args=[queues], daemon=True).start()
