"""Ctrl-C, SIGTERM and SIGHUP as one request to stop."""

import signal
import time
from typing import Self


class StopSignals:
    """Leaves its `with` block at the first signal. Later ones do nothing, so they cannot cut the cleanup short."""

    def __init__(self) -> None:
        self._requested = False
        self._shielded = False

    def __enter__(self) -> Self:
        signal.signal(signal.SIGINT, self._interrupt)
        signal.signal(signal.SIGTERM, self._interrupt)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(signal.SIGHUP, self._interrupt)
        return self

    def __exit__(self, *exception: object) -> bool:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)  # Python would restore the deadly default while it exits
        return self._requested

    def sleep(self, seconds: float) -> None:
        # Python drops an exception that lands in a finalizer, and an import runs many, so the request is raised again.
        if self._requested:
            raise KeyboardInterrupt
        time.sleep(seconds)

    def shield(self) -> None:
        """The cleanup has begun, and no signal may interrupt it."""
        self._shielded = True

    def _interrupt(self, *_: object) -> None:
        if not (self._requested or self._shielded):
            self._requested = True
            raise KeyboardInterrupt
