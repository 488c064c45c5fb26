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
from benchmarks.dashboard import figures_when_ready, shift, simulated_answers
from benchmarks.faults import made_up_triples
from benchmarks.harness import finish, forget_other_sites, limit_time
from benchmarks.task import SalienceTask
from benchmarks.triples import distinct_triples, real_lines
from tests.server import Server, bsee, wait_until

ANNOTATORS = 200
RESET_PEAK = "5"
QUERIES = {
    "tasks/<int:task_id>/items/": (
        "q=77",
        "state=disputed&order=doubt",
        "label=salience:salient&source=aggregated",
        "state=unfinished",
        "page=300",
    ),
    "tasks/<int:task_id>/agreement/items/": ("at_least=3",),
    "tasks/<int:task_id>/dashboard.csv": ("table=pairs", "table=disputed"),
}
DOWNLOADS = re.compile(r"\.(csv|xlsx|html)|archive/$")


def routes(resolver: URLResolver, prefix: str = "") -> Iterator[str]:
    for pattern in resolver.url_patterns:
        if not isinstance(pattern, URLResolver):
            yield (route := prefix + str(pattern.pattern))
            yield from (f"{route}?{query}" for query in QUERIES.get(route, ()))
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

    answers, triples, out = folder / "answers.csv", folder / "triples.csv", folder / "out.csv"
    answers.write_bytes(task.lead.download(f"tasks/{task.id}/judgments.csv"))
    triples.write_bytes(task.lead.download(f"tasks/{task.id}/results.csv"))
    commands: dict[str, tuple[object, ...]] = {
        "agreement": (answers,),
        "aggregate": (answers, "--out", out),
        "split": (triples, "--by", "concept", "--out", folder / "splits"),
        "cues": (triples,),
        "backup": (folder / "backup.zip",),
    }
    seconds = {name: timed(partial(run, name, *arguments)) for name, arguments in commands.items()}
    return seconds | {"restore": timed(lambda: run("restore", folder / "backup.zip", home=folder / "restored"))}


def timed_with_memory(server: Server, action: Callable[[], object]) -> dict[str, float]:
    """With the peak size of the site's largest process meanwhile, PostgreSQL apart."""
    assert server.process
    family = psutil.Process(server.process.pid).children(recursive=True)
    folders = [Path(f"/proc/{each.pid}") for each in family if each.name() != "postgres"]
    for folder in folders:
        (folder / "clear_refs").write_text(RESET_PEAK)
    seconds = timed(action)
    peaks = [re.findall(r"VmHWM:\s*(\d+)", (folder / "status").read_text()) for folder in folders if folder.exists()]
    return {"s": seconds, "mb": max(int(each) for found in peaks for each in found) // 1024}


def time_jobs(server: Server, jobs: dict[str, Callable[[], object]]) -> dict[str, dict[str, float]]:
    return {name: timed_with_memory(server, job) for name, job in jobs.items()}


def measure(items: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="bsee-benchmark-") as folder, Server(Path(folder, "home")) as server:
        lead = Client(server.url, server.token("Benchmark"))
        task = SalienceTask(lead)
        path = f"tasks/{task.id}/"
        triples = distinct_triples(real_lines("triples.jsonl"), items)
        answers = simulated_answers(items, task.overlap, ANNOTATORS)

        def set_overlap(overlap: int) -> None:
            lead.request("PATCH", f"/api/v1/{path}", TRANSFER_SECONDS, json={"overlap": overlap})

        filling: dict[str, Callable[[], object]] = {
            "import the items": lambda: task.add(triples),
            "import the judgments": lambda: task.add_judgments(answers),
            "raise the overlap": lambda: set_overlap(task.overlap + 2),
        }
        jobs = time_jobs(server, filling)
        people = [task.invite(token=True) for _ in range(20)]
        annotate(task.id, people, seconds=2)
        annotating = shift(task, people, 20)
        set_overlap(task.overlap)
        working: dict[str, Callable[[], object]] = {
            "add 1,000 items": lambda: task.add(made_up_triples(1000)),
            "release": lambda: task.run("releases", split="concept"),
            "cue audit": lambda: task.run("cue-audits"),
            "first dashboard": lambda: figures_when_ready(task),
        }
        jobs |= time_jobs(server, working)

        browser = Client(lead.url)
        reader = lead.call("POST", f"projects/{task.project}/members/", {"name": "Reader", "role": "lead"})
        browser.sign_in(reader["link"])
        worker = figures_when_ready(task)["questions"]["salience"]["pairs"]["busiest"][0]
        disputed = wait_until(lambda: lead.call("GET", f"{path}review/")["results"], seconds=300)
        ids = {"project_id": task.project, "task_id": task.id, "member_id": worker}
        seconds = time_routes(browser, ids | dict.fromkeys(("item_id", "job_id", "release_id"), 1))
        decision = {"items": [disputed[0]["item"]["triple_id"]], "answers": {"salience": "salient"}}
        seconds["api/v1/tasks/N/decisions/"] = timed(lambda: lead.call("POST", f"{path}decisions/", decision))

        def write_spreadsheet() -> None:
            job_page = browser.request("POST", f"/{path}workbook.xlsx").headers["Location"]
            lead.result_of(lead.call("GET", job_page.lstrip("/")))

        jobs |= time_jobs(server, {"spreadsheet": write_spreadsheet, "plan the split": lambda: task.run("split-plan")})
        return {
            "annotating": annotating,
            "jobs": jobs,
            "pages_s": {route: each for route, each in seconds.items() if not DOWNLOADS.search(route)},
            "downloads_s": {route: each for route, each in seconds.items() if DOWNLOADS.search(route)},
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
