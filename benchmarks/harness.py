"""What every benchmark has: a server of its own, a time limit, and one report."""

import json
import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from benchmarks.client import Client
from tests.server import Server

# These would lead a benchmark into a real site's database or queue.
OTHER_SITE = ("DATABASE_URL", "CELERY_BROKER_URL", "BSEE_FILES", "BSEE_PUBLIC_URL", "BSEE_HOST")


def forget_other_sites() -> None:
    for name in OTHER_SITE:
        os.environ.pop(name, None)


@contextmanager
def lead_of_new_site(env: Mapping[str, str] | None = None) -> Iterator[Client]:
    forget_other_sites()
    with tempfile.TemporaryDirectory(prefix="bsee-benchmark-") as folder, Server(Path(folder, "home"), env) as server:
        yield Client(server.url, server.token("Benchmark"))


def limit_time(seconds: int) -> None:
    """Exit by an exception, also on SIGTERM, so that whatever was started is stopped."""
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"Not finished after {seconds} s. See --time-limit."))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    signal.alarm(seconds)


def percentiles(milliseconds: list[float]) -> dict[str, float | None]:
    return {f"p{p}_ms": round(float(np.percentile(milliseconds, p)), 1) if milliseconds else None for p in (50, 95)}


def finish(figures: Mapping[str, Any], checks: Mapping[str, bool]) -> NoReturn:
    print(json.dumps({**figures, "cores": os.cpu_count(), "checks": checks}, ensure_ascii=False, indent=2))
    failed = [name for name, passed in checks.items() if not passed]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
