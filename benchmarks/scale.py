"""Time every page and GET route, the jobs and the commands, on a project and on one ten times its size.

Each item has three judgments by simulated annotators, whose answers follow from chance.
"""

import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click
import django
import psutil
import requests
from django.urls import URLResolver, get_resolver

from benchmarks.client import TRANSFER_SECONDS, Client
from benchmarks.crowd import annotate
from benchmarks.dashboard import figures_when_ready, filled_task, shift
from benchmarks.faults import made_up_triples
from benchmarks.harness import finish, forget_other_sites, limit_time
from benchmarks.task import SalienceTask
from tests.server import Server, bsee, wait_until

ANNOTATORS = 200
DOWNLOADS = re.compile(r"\.(csv|xlsx|html)$|archive/$")


def routes(resolver: URLResolver, prefix: str = "") -> Iterator[str]:
    for pattern in resolver.url_patterns:
        if not isinstance(pattern, URLResolver):
            yield prefix + str(pattern.pattern)
        elif str(pattern.pattern) != "admin/":
            yield from routes(pattern, prefix + str(pattern.pattern))


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return round(time.perf_counter() - start, 2)


def time_routes(browser: Client, ids: dict[str, int]) -> dict[str, float]:
    """The median of three, or one go if that takes seconds. Routes that need other objects, or a POST, are left out."""
    seconds = {}
    for route in routes(get_resolver()):
        if set(re.findall(r"<(?:\w+:)?(\w+)>", route)) <= ids.keys():
            path = "/" + re.sub(r"<int:(\w+)>", lambda found: str(ids[found[1]]), route)
            fetch = partial(browser.request, "GET", path, TRANSFER_SECONDS)
            try:
                times = [timed(fetch)]
                while len(times) < 3 and times[0] < 3:
                    times.append(timed(fetch))
                seconds[re.sub(r"<int:\w+>", "N", route)] = statistics.median(times)
            except requests.HTTPError as error:
                if error.response is None or error.response.status_code >= 500:
                    raise
    return seconds


def time_commands(server: Server, task: SalienceTask, folder: Path) -> dict[str, float]:
    def run(*arguments: object, home: Path = server.home) -> None:
        result = bsee(*arguments, home=home)
        if result.returncode:
            raise SystemExit(result.stderr)

    answers = folder / "answers.csv"
    answers.write_bytes(task.lead.download(f"tasks/{task.id}/judgments.csv"))
    return {
        "agreement": timed(lambda: run("agreement", answers)),
        "aggregate": timed(lambda: run("aggregate", answers, "--out", folder / "labels.csv")),
        "backup": timed(lambda: run("backup", folder / "backup.zip")),
        "restore": timed(lambda: run("restore", folder / "backup.zip", home=folder / "restored")),
    }


def largest_process_mb(server: Server) -> int:
    def peak(process: psutil.Process) -> int:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        return int(found[1]) // 1024 if found else 0

    assert server.process
    family = psutil.Process(server.process.pid).children(recursive=True)
    return max(peak(process) for process in family if process.name() != "postgres")


def measure(items: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="bsee-benchmark-") as folder, Server(Path(folder, "home")) as server:
        lead, start = Client(server.url, server.token("Benchmark")), time.perf_counter()
        task = filled_task(lead, items * SalienceTask.overlap, ANNOTATORS)
        jobs = {"import items and judgments": round(time.perf_counter() - start, 2)}
        people = [task.invite(token=True) for _ in range(20)]
        annotate(task.id, people, seconds=2)
        annotating = shift(task, people, 10)
        jobs["change the overlap"] = timed(lambda: lead.call("PATCH", f"tasks/{task.id}/", {"overlap": task.overlap}))
        jobs["add 1,000 items"] = timed(lambda: task.add(made_up_triples(1000)))
        jobs["release"] = timed(lambda: task.run("releases", split="concept"))
        jobs["cue audit"] = timed(lambda: task.run("cue-audits"))

        browser = Client(lead.url)
        reader = lead.call("POST", f"projects/{task.project}/members/", {"name": "Reader", "role": "lead"})
        browser.sign_in(reader["link"])
        worker = figures_when_ready(task)["questions"]["salience"]["pairs"]["busiest"][0]
        wait_until(lambda: lead.call("GET", f"tasks/{task.id}/review/")["count"], seconds=300)
        ids = {"project_id": task.project, "task_id": task.id, "member_id": worker}
        seconds = time_routes(browser, ids | dict.fromkeys(("item_id", "job_id", "release_id"), 1))
        return {
            "annotating": annotating,
            "jobs_s": jobs,
            "pages_s": {route: each for route, each in seconds.items() if not DOWNLOADS.search(route)},
            "downloads_s": {route: each for route, each in seconds.items() if DOWNLOADS.search(route)},
            "largest_process_mb": largest_process_mb(server),
            "commands_s": time_commands(server, task, Path(folder)),
        }


@click.command(help=__doc__)
@click.option("--items", "sizes", multiple=True, default=(20_000, 200_000), show_default=True, type=int)
@click.option("--time-limit", default=2400, show_default=True)
def main(sizes: tuple[int, ...], time_limit: int) -> None:
    limit_time(time_limit)
    forget_other_sites()
    with tempfile.TemporaryDirectory() as unused_home:
        os.environ.update(DJANGO_SETTINGS_MODULE="bsee.settings", BSEE_HOME=unused_home)
        django.setup()
        figures = {str(items): measure(items) for items in sizes}
    pages = [each for found in figures.values() for route, each in found["pages_s"].items() if "api/" not in route]
    finish(figures, {"no_page_takes_over_a_second": max(pages) <= 1})


if __name__ == "__main__":
    main()
