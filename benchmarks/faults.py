"""Kill each service of a deployment while people annotate and a release is made, and see that nothing is lost."""

import json
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import requests

from benchmarks import audits
from benchmarks.client import Client
from benchmarks.crowd import Shift, annotate
from benchmarks.harness import finish, forget_other_sites, limit_time
from benchmarks.task import SalienceTask
from tests.deployment import Deployment
from tests.server import wait_until

SERVICES = ("postgres", "valkey", "web", "worker")
FAULTS = {**{name: (name,) for name in SERVICES}, "everything": SERVICES}


def made_up_triples(count: int, start: int = 0, **columns: Any) -> bytes:
    rows = (
        {"triple_id": f"t{n}", "subject": f"s{n}", "predicate": "requires", "object": f"o{n}"}
        | {name: value(n) for name, value in columns.items()}
        for n in range(start, start + count)
    )
    return "\n".join(map(json.dumps, rows)).encode()


def run_faults(site: Deployment, items: int, annotators: int, think: float) -> tuple[dict[str, Any], dict[str, bool]]:
    task = SalienceTask(Client(site.url, site.bsee("web", "token", "Benchmark").stdout.strip()))
    task.add(made_up_triples(items))
    task.add(made_up_triples(items, items, salience=lambda n: n % 2))
    people, shift, over = [task.invite(token=True) for _ in range(annotators)], Shift(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(annotate, task.id, people, seconds=3600, claim=3, think=think, shift=shift, stop=over)
        try:
            figures = {name: _survive(site, task, shift, victims) for name, victims in FAULTS.items()}
        finally:
            over.set()
        work.result()

    exported, releases = task.judgments(), task.lead.call("GET", f"tasks/{task.id}/releases/")["results"]
    archives = [audits.unzipped(task.lead.download(f"releases/{each['id']}/archive/")) for each in releases]
    repeats = Counter((row["item"], row["worker"], row["question"]) for row in exported)
    checks = audits.judgment_checks(shift.acknowledged, exported, task.overlap) | {
        "no_judgment_is_doubled": max(repeats.values()) == 1 and shift.highest_revision == 1,
        "the_annotators_met_the_faults": bool(shift.errors),
        "one_whole_release_for_each_job": len(archives) == len(FAULTS) and all(map(audits.checksums_hold, archives)),
    }
    return {"faults": figures, "acknowledged": len(shift.acknowledged), "errors": shift.error_counts}, checks


def _survive(site: Deployment, task: SalienceTask, shift: Shift, victims: Sequence[str]) -> dict[str, Any]:
    def answers_flow() -> None:
        before = len(shift.acknowledged)
        wait_until(lambda: len(shift.acknowledged) > before + 5, seconds=120)

    def state() -> str | None:
        with suppress(requests.RequestException):
            return str(task.lead.call("GET", f"jobs/{job['id']}/")["state"])
        return None

    answers_flow()
    job = task.lead.call("POST", f"tasks/{task.id}/releases/", {"split": "random"})
    caught = wait_until(lambda: (found := state()) != "queued" and found, seconds=120)
    site.kill(*victims)
    killed = time.perf_counter()
    site.start(*victims)
    answers_flow()
    answering = time.perf_counter() - killed
    wait_until(lambda: state() in ("done", "failed"), seconds=180)
    task.lead.result_of(job)
    return {"job_was": caught, "answering_s": round(answering, 1), "released_s": round(time.perf_counter() - killed, 1)}


@click.command(help=__doc__)
@click.option("--items", default=20_000, show_default=True)
@click.option("--annotators", default=8, show_default=True)
@click.option("--time-limit", default=900, show_default=True)
def main(items: int, annotators: int, time_limit: int) -> None:
    limit_time(time_limit)
    forget_other_sites()
    with tempfile.TemporaryDirectory(prefix="bsee-benchmark-") as folder, Deployment(Path(folder)) as site:
        figures, checks = run_faults(site, items, annotators, think=0.05)
    finish(figures, checks)


if __name__ == "__main__":
    main()
