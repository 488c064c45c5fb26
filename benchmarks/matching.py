"""A million product titles against 10,000 concepts, through the upload and the job of a real server.

The titles are made from 3,000 real ones: each joins the front of one to the back of another, so they are as dense with
concepts as real titles are. The concepts are the spans that the data marks, topped up with pieces of the titles.
"""

import argparse
import json
import os
import random
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.client import TRANSFER_SECONDS
from benchmarks.harness import finish, lead_of_new_site, limit_time
from benchmarks.task import SalienceTask
from projects.tables.limits import MEGABYTE
from projects.text import fold

TYPES = {"HCCX": "category", "HPPX": "brand", "XH": "model", "MISC": "other"}
GOAL_SECONDS = 60


def real_titles() -> list[dict[str, Any]]:
    path = Path(os.environ.get("BSEE_SHARED_DATA", ""), "zh-product-titles", "titles.jsonl")
    if not path.is_file():
        raise SystemExit("Set BSEE_SHARED_DATA to the folder that holds zh-product-titles/titles.jsonl.")
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def concept_list(titles: list[dict[str, Any]], count: int, draw: random.Random) -> str:
    types = {fold(span["text"]): TYPES[span["type"]] for title in titles for span in title["entities"]}
    while len(types) < count:
        text = draw.choice(titles)["text"]
        start = draw.randrange(len(text))
        if len(piece := fold(text[start : start + draw.randint(2, 4)])) > 1:
            types.setdefault(piece, "piece")
    return "\n".join(json.dumps({"concept": name, "type": each}) for name, each in list(types.items())[:count])


def spliced_titles(titles: list[dict[str, Any]], count: int, draw: random.Random) -> Iterator[str]:
    for _ in range(count):
        front, back = draw.choice(titles)["text"], draw.choice(titles)["text"]
        yield f"{front[: len(front) // 2]}{back[len(back) // 2 :]}\n"


@contextmanager
def measured(figures: dict[str, Any]) -> Iterator[None]:
    """Wall time, the CPU time of the whole site with its database, and the memory of its busiest process."""
    spent: dict[psutil.Process, list[float]] = {}
    peaks: dict[psutil.Process, int] = {}
    stopped = threading.Event()

    def sample() -> None:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                seconds, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
                spent.setdefault(process, [seconds, seconds])[1] = seconds
                peaks[process] = max(peaks.get(process, 0), memory)

    def watch() -> None:
        while not stopped.wait(0.5):
            sample()

    sample()
    watcher, start = threading.Thread(target=watch, daemon=True), time.perf_counter()
    watcher.start()
    yield
    stopped.set()
    watcher.join()
    sample()
    used = {process: last - first for process, (first, last) in spent.items()}
    worker = max(used, key=used.__getitem__)
    figures.update(
        wall_seconds=round(time.perf_counter() - start, 1),
        site_cpu_seconds=round(sum(used.values()), 1),
        worker_cpu_seconds=round(used[worker], 1),
        worker_peak_mb=peaks[worker] // MEGABYTE,
    )


def upload(task: SalienceTask, route: str, name: str, content: Any) -> dict[str, Any]:
    path = f"/api/v1/tasks/{task.id}/mining/{route}/"
    job = task.lead.request("POST", path, TRANSFER_SECONDS, files={"file": (name, content)}).json()
    # Asked less often than the client does, because answering is CPU time of the site too.
    while job["state"] in ("queued", "running"):
        time.sleep(2)
        job = task.lead.call("GET", f"jobs/{job['id']}/")
    return task.lead.result_of(job)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--titles", type=int, default=1_000_000)
    parser.add_argument("--concepts", type=int, default=10_000)
    parser.add_argument("--time-limit", type=int, default=900)
    options = parser.parse_args()
    limit_time(options.time_limit)
    titles, draw = real_titles(), random.Random(0)
    matching: dict[str, Any] = {}
    sending: dict[str, Any] = {}
    with tempfile.TemporaryFile() as text, lead_of_new_site() as lead:
        text.writelines(title.encode() for title in spliced_titles(titles, options.titles, draw))
        matching["file_mb"] = text.tell() // MEGABYTE
        text.seek(0)
        task = SalienceTask(lead)
        upload(task, "concepts", "concepts.jsonl", concept_list(titles, options.concepts, draw))
        with measured(matching):
            matching.update(upload(task, "texts", "titles.txt", text)["matched"])
        with measured(sending):
            sending["added"] = task.run("mining/sentences", count=1000)["added"]
        start = time.perf_counter()
        lead.call("GET", f"tasks/{task.id}/mining/")
        overview_ms = round(1000 * (time.perf_counter() - start))
    finish(
        {"titles": options.titles, "matching": matching, "sending": sending, "overview_ms": overview_ms},
        {"matched_within_a_minute_of_cpu": matching["site_cpu_seconds"] <= GOAL_SECONDS},
    )


if __name__ == "__main__":
    main()
