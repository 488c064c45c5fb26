"""Finding and ending processes, whether or not they are our children."""

import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil


def is_alive(process: psutil.Process) -> bool:
    # A container often has no init to collect orphans, which then stay zombies for good. But a process shows as
    # a zombie as soon as its first thread has ended, and holds its ports and locks until the last one has.
    try:
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False


def works_in(process: psutil.Process, folder: Path) -> bool:
    try:
        return Path(process.cwd()) == folder
    except psutil.Error:
        return False


def carrying(variables: dict[str, str]) -> list[psutil.Process]:
    """The processes that were started with all these values in their environment."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if variables.items() <= process.environ().items():
                found.append(process)
    return found


def end(targets: Sequence[psutil.Process], request: signal.Signals, *, patience: float) -> None:
    """Ask the processes to end, and kill those that have not after `patience` seconds."""
    for step, seconds in ((request, patience), (signal.SIGKILL, 5)):
        for process in targets:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(step)
        deadline = time.monotonic() + seconds
        while (targets := [process for process in targets if is_alive(process)]) and time.monotonic() < deadline:
            time.sleep(0.02)
