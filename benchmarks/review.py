"""Importing simulated judgments into a choice task, and the pages on which a lead then works through them."""

import random
import time
from collections.abc import Callable
from typing import Any

import click

from benchmarks.client import TRANSFER_SECONDS, Client
from benchmarks.harness import finish, lead_of_new_site, limit_time

VOTES = 3
WORKERS = 300
FILTERS = ("", "q=77", "state=disputed&order=doubt", "label=label:1&source=aggregated", "state=unfinished", "page=2000")


def answers(items: int) -> bytes:
    chance = random.Random(0)
    rows = (
        f"i{item},w{worker},{(item + (chance.random() < 0.15)) % 2}\n"
        for item in range(items)
        for worker in chance.sample(range(WORKERS), VOTES)
    )
    return ("item,worker,label\n" + "".join(rows)).encode()


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return round(time.perf_counter() - started, 3), result


def measure(lead: Client, items: int) -> tuple[dict[str, float], dict[str, bool]]:
    project = lead.call("POST", "projects/", {"name": "Simulated benchmark"})["id"]
    task = lead.call("POST", "tasks/", {"project": project, "kind": "choice", "overlap": VOTES})["id"]
    files, seconds = {"file": ("answers.csv", answers(items))}, {}

    def upload() -> dict[str, Any]:
        job = lead.request("POST", f"/api/v1/tasks/{task}/judgments/", TRANSFER_SECONDS, files=files)
        return lead.result_of(job.json())

    seconds["import"], first = timed(upload)
    seconds["import again"], second = timed(upload)
    while not (queue := lead.call("GET", f"tasks/{task}/review/")["results"]):
        time.sleep(1)
    browser = Client(lead.url)
    browser.sign_in(lead.call("POST", f"projects/{project}/members/", {"name": "Reviewer", "role": "lead"})["link"])
    for page in ("review/", f"items/{queue[0]['id']}/", *(f"items/?{query}" for query in FILTERS)):
        path = f"/tasks/{task}/{page}"
        seconds[page] = min(timed(lambda path=path: browser.request("GET", path))[0] for _ in range(3))  # type: ignore[misc]
    decision = {"items": [queue[0]["item"]["item_id"]], "answers": {"label": "1"}}
    seconds["decision"], _ = timed(lambda: lead.call("POST", f"tasks/{task}/decisions/", decision))
    return seconds, {"all imported once": first["added"] == second["existing"] == items * VOTES and not second["added"]}


@click.command(help=__doc__)
@click.option("--items", default=200_000, show_default=True)
@click.option("--time-limit", default=900, show_default=True)
def main(items: int, time_limit: int) -> None:
    limit_time(time_limit)
    with lead_of_new_site() as lead:
        seconds, checks = measure(lead, items)
    finish({"items": items, "judgments": items * VOTES, "seconds": seconds}, checks)


if __name__ == "__main__":
    main()
