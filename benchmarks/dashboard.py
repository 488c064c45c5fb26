"""How fast the dashboard opens on a large task, and what an open one costs the annotators.

Simulated annotators answer three questions on real triples. Their answers follow from chance, not from the meaning.
"""

import argparse
import statistics
import time
from contextlib import nullcontext
from threading import Event, Thread
from typing import Any

import numpy as np
import pandas as pd
import requests

from benchmarks.client import POLL_SECONDS, TRANSFER_SECONDS, Client, loopback_url
from benchmarks.crowd import GUESSING, OPTIONS, annotate
from benchmarks.harness import finish, lead_of_new_site, limit_time, percentiles
from benchmarks.task import SalienceTask
from benchmarks.triples import distinct_triples, real_lines

REPEATS = 5
PAGE_REFRESH_SECONDS = 15


def simulated_answers(items: int, overlap: int, annotators: int) -> bytes:
    chance = np.random.default_rng(0)
    item = np.repeat(np.arange(items), overlap)
    steps = chance.integers(1, max(2, annotators // overlap), (items, overlap)).cumsum(axis=1)
    worker = (chance.integers(annotators, size=(items, 1)) + steps).ravel() % annotators
    who = pd.DataFrame({"item": [f"item-{n}" for n in item], "worker": [f"Simulated worker {n}" for n in worker]})
    parts = []
    for question, options in OPTIONS.items():
        usual, guess = chance.choice(options, items)[item], chance.choice(options, len(item))
        parts.append(who.assign(question=question, label=np.where(chance.random(len(item)) < GUESSING, guess, usual)))
    return pd.concat(parts).to_csv(index=False).encode()


def filled_task(lead: Client, judgments: int, annotators: int) -> SalienceTask:
    task, items = SalienceTask(lead), judgments // SalienceTask.overlap
    task.add(distinct_triples(real_lines("triples.jsonl"), items))
    task.add_judgments(simulated_answers(items, task.overlap, annotators))
    lead.call("PATCH", f"tasks/{task.id}/", {"overlap": task.overlap + 2})
    return task


def seconds_to_get(browser: Client, path: str) -> float:
    start = time.perf_counter()
    browser.request("GET", path, TRANSFER_SECONDS)
    return round(time.perf_counter() - start, 2)


def figures_when_ready(task: SalienceTask) -> dict[str, Any]:
    while True:
        try:
            return task.lead.call("GET", f"tasks/{task.id}/dashboard/")
        except requests.HTTPError as error:
            if error.response is None or error.response.status_code != 409:
                raise
            time.sleep(POLL_SECONDS)


def shift(task: SalienceTask, people: list[Client], seconds: float) -> dict[str, Any]:
    done = annotate(task.id, people, seconds=seconds)
    speed = {"per_s": round(len(done.acknowledged) / done.seconds, 1), "errors": len(done.errors)}
    return speed | percentiles([answer.milliseconds for answer in done.acknowledged])


def watched_shift(task: SalienceTask, people: list[Client], browser: Client, seconds: float) -> dict[str, Any]:
    over, opened = Event(), []

    def watch() -> None:
        while not over.wait(PAGE_REFRESH_SECONDS):
            opened.append(seconds_to_get(browser, f"/tasks/{task.id}/agreement/"))

    (watcher := Thread(target=watch, daemon=True)).start()
    figures = shift(task, people, seconds)
    over.set()
    watcher.join()
    return figures | {"slowest_dashboard_s": max(opened, default=None)}


def measure(lead: Client, options: argparse.Namespace) -> tuple[dict[str, Any], dict[str, bool]]:
    task = filled_task(lead, options.judgments, options.annotators)
    browser, people = Client(lead.url), [task.invite(token=True) for _ in range(options.working)]
    browser.sign_in(lead.call("POST", f"projects/{task.project}/members/", {"name": "Reader", "role": "lead"})["link"])
    unwatched = shift(task, people, options.seconds)

    start, pages = time.perf_counter(), f"/tasks/{task.id}/"
    first_open = seconds_to_get(browser, pages + "agreement/")
    first = figures_when_ready(task)
    first_figures = time.perf_counter() - start
    salience = first["questions"]["salience"]
    member = salience["pairs"]["busiest"][0]
    opened = ["agreement/", "agreement/items/?at_least=3", "annotators/", f"annotators/{member}/"]
    page_seconds = {
        page: statistics.median(seconds_to_get(browser, pages + page) for _ in range(REPEATS)) for page in opened
    }
    downloads = ["dashboard.html", "dashboard.xlsx", "dashboard.csv?table=pairs", "dashboard.csv?table=disputed"]
    download_seconds = {name: seconds_to_get(browser, pages + name) for name in downloads}
    kappa = lead.request("GET", f"/api/v1{pages}agreement/", TRANSFER_SECONDS).json()["questions"]["salience"]
    watched = watched_shift(task, people, browser, options.seconds)

    figures = {
        "judgments": salience["judgments"],
        "annotators": salience["workers"],
        "first_open_s": first_open,
        "first_figures_s": round(first_figures, 1),
        "pages_s": page_seconds,
        "downloads_s": download_seconds,
        "annotating": {"dashboard_closed": unwatched, "dashboard_open": watched},
    }
    return figures, {
        "every_page_opens_in_under_a_second": max(first_open, *page_seconds.values()) < 1,
        "kappa_is_that_of_the_agreement_route": abs(kappa["fleiss_kappa"] - salience["fleiss_kappa"]) < 1e-9,
        "the_figures_followed_the_work": figures_when_ready(task)["as_of"] > first["as_of"],
        "no_errors": not unwatched["errors"] and not watched["errors"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.dashboard", description=__doc__)
    parser.add_argument("--judgments", type=int, default=600_000)
    parser.add_argument("--annotators", type=int, default=1000, help="who made those judgments")
    parser.add_argument("--working", type=int, default=8, help="annotators who go on, never pausing")
    parser.add_argument("--seconds", type=float, default=120, help="that they work, without and with the dashboard")
    parser.add_argument("--url", type=loopback_url, help="add a project to this running server on loopback")
    parser.add_argument("--lead-token", help="for --url, from `bsee token NAME`")
    parser.add_argument("--time-limit", type=int, default=1800, metavar="SECONDS")
    options = parser.parse_args()
    limit_time(options.time_limit)
    with nullcontext(Client(options.url, options.lead_token)) if options.url else lead_of_new_site() as lead:
        figures, checks = measure(lead, options)
    finish(figures, checks)


if __name__ == "__main__":
    main()
