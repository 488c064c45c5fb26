"""The web server and the Celery workers, as child processes.

Each carries its name and its home in its environment, and so does whatever it spawns. That finds them again after
their parent was killed, and unlike a pid file it never points at a stranger.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

from bsee import home
from bsee.embedded import processes
from bsee.embedded.logs import Log

THREADS_PER_WEB_WORKER = 4
MOST_WEB_WORKERS = 8
WORKER_NICENESS = 5  # annotators come before a model in training
GRACE_SECONDS = 3  # enough for a request; a longer job is killed, and sent again after the next start
STEADY_SECONDS = 60
LONGEST_PAUSE_SECONDS = 30


class Service:
    def __init__(self, name: str, module: str, *arguments: str, niceness: int = 0) -> None:
        self.name = name
        self.niceness = niceness
        self.command = [sys.executable, "-P", "-m", module, *arguments]
        self.log = Log(name)
        self.process: psutil.Popen | None = None
        self._started = self._next_start = 0.0
        self._pause = 0.5

    def start(self) -> None:
        self.log.begin()
        with self.log.path.open("ab") as log:
            self.process = psutil.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=None if os.environ.get("BSEE_LOG_TO_CONSOLE") else log,
                stderr=subprocess.STDOUT,
                cwd=home.home(),
                env=_environment() | _mark(self.name),
                start_new_session=True,
            )
        with suppress(psutil.Error):
            self.process.nice(os.nice(0) + self.niceness)
        self._started = time.monotonic()

    @property
    def has_died(self) -> bool:
        return self.process is not None and self.process.poll() is not None

    def schedule_restart(self) -> None:
        """End what it left behind. One that keeps dying waits longer each time."""
        self.process = None
        _kill_marked(_mark(self.name))
        now = time.monotonic()
        self._pause = 1 if now - self._started > STEADY_SECONDS else min(2 * self._pause, LONGEST_PAUSE_SECONDS)
        self._next_start = now + self._pause

    def start_if_due(self) -> None:
        if self.process is None and time.monotonic() >= self._next_start:
            self.start()


def web(ip: str, port: int, workers: int | None) -> Service:
    return Service(
        "web",
        "granian",
        "--interface=wsgi",
        f"--host={ip}",
        f"--port={port}",
        f"--workers={workers or min(_cores(), MOST_WEB_WORKERS)}",
        f"--blocking-threads={THREADS_PER_WEB_WORKER}",
        "--no-ws",
        "--respawn-failed-workers",
        f"--workers-kill-timeout={GRACE_SECONDS - 1}",
        "bsee.wsgi:application",
    )


def workers() -> dict[str, Service]:
    beat = ["--beat", "--scheduler=bsee.embedded.broker:Scheduler", f"--schedule={home.folder('run') / 'beat'}"]
    return {
        "default": _worker("default", "--concurrency=3", "--include=bsee.embedded.broker", *beat),
        "gpu": _worker("gpu", "--pool=solo"),
    }


def _worker(queue: str, *options: str) -> Service:
    return Service(
        f"worker-{queue}",
        "celery",
        "--app=bsee.celery:app",
        "--quiet",
        "worker",
        f"--queues={queue}",
        f"--hostname={queue}@%h",
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
        *options,
        niceness=WORKER_NICENESS,
    )


def stop(services: Sequence[Service]) -> None:
    """Also ends what a killed server left running in this home."""
    running = [service.process for service in services if service.process]
    processes.end(running, signal.SIGTERM, patience=GRACE_SECONDS)
    _kill_marked(_mark())


def is_any_running() -> bool:
    return any(map(processes.is_alive, processes.carrying(_mark())))


def _kill_marked(mark: dict[str, str]) -> None:
    for _ in range(5):  # one may fork between the search and the kill
        if not (marked := processes.carrying(mark)):
            return
        processes.end(marked, signal.SIGKILL, patience=GRACE_SECONDS)


def _mark(name: str | None = None) -> dict[str, str]:
    return {"BSEE_SERVICE_OF": str(home.home())} | ({"BSEE_SERVICE": name} if name else {})


def _environment() -> dict[str, str]:
    return os.environ | {
        "BSEE_HOME": str(home.home()),
        "BSEE_FILES": home.file_store(),
        "CELERY_SKIP_CHECKS": "1",  # Django's system checks would load every view into each worker
        "PYTHONPATH": os.pathsep.join(filter(None, [str(home.ROOT), os.environ.get("PYTHONPATH")])),
        "PYTHONUNBUFFERED": "1",
        "SPT_NOENV": "1",  # setproctitle, where it is installed, would write over the mark
    }


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
