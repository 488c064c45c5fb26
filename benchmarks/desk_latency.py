"""In real Chromium: from an item's last key to the next item painted, and the bytes of the task page's first load."""

import argparse
import os
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import audits
from benchmarks.crowd import OPTIONS
from benchmarks.harness import finish, lead_of_new_site, limit_time, percentiles
from benchmarks.task import SalienceTask
from benchmarks.triples import distinct_triples, real_lines

DELAYS_MS = (0, 300)
READING_MS = 400
BETWEEN_KEYS_MS = 150
SPARE_ITEMS = 1000


def open_desk(browser: Browser, task: SalienceTask, delay: int) -> tuple[Page, dict[str, int]]:
    """A new annotator's desk with an empty cache, and the bytes that came for each path, headers included."""
    annotator = task.invite(token=False)
    context = browser.new_context()
    context.add_cookies(
        [{"name": each.name, "value": each.value or "", "url": annotator.url} for each in annotator.session.cookies]
    )
    context.add_init_script(path=Path(__file__).with_name("desk_probe.js"))
    page = context.new_page()
    paths: dict[str, str] = {}
    sizes: dict[str, int] = {}

    def note_path(event: dict[str, Any]) -> None:
        paths[event["requestId"]] = urlsplit(event["request"]["url"]).path

    def note_size(event: dict[str, Any]) -> None:
        path = paths[event["requestId"]]
        sizes[path] = sizes.get(path, 0) + int(event["encodedDataLength"])

    network = context.new_cdp_session(page)
    network.on("Network.requestWillBeSent", note_path)
    network.on("Network.loadingFinished", note_size)
    network.send("Network.enable")
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", unlimited | {"latency": delay})
    page.goto(f"{annotator.url}/tasks/{task.id}/desk/", wait_until="networkidle")
    page.locator("#item [data-parts]").first.wait_for()
    return page, dict(sizes)


def answer_items(page: Page, count: int) -> list[float]:
    """The wait after each item, in milliseconds."""
    page.keyboard.press("Escape")  # The instructions open on a first visit.
    waits = []
    for _ in range(count):
        page.wait_for_timeout(READING_MS)
        for _ in range(len(OPTIONS) - 1):
            page.keyboard.press("1")
            page.wait_for_timeout(BETWEEN_KEYS_MS)
        page.evaluate("timeNextKey()")
        page.keyboard.press("1")
        waits.append(page.evaluate("window.wait"))
    page.locator("#save-state[data-state=saved]").wait_for()
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.desk_latency", description=__doc__)
    parser.add_argument("--items", type=int, default=50, help="to answer with each network delay")
    parser.add_argument("--time-limit", type=int, default=600, metavar="SECONDS")
    options = parser.parse_args()
    limit_time(options.time_limit)
    chromium = shutil.which(os.environ.get("BSEE_CHROMIUM") or "chromium")
    if not chromium:
        parser.error("install Chromium, or name it in BSEE_CHROMIUM")
    triples = distinct_triples(real_lines("triples.jsonl"), options.items + SPARE_ITEMS)

    runs, loads = [], []
    with lead_of_new_site() as lead, sync_playwright() as playwright:
        task = SalienceTask(lead)
        task.add(triples)
        browser = playwright.chromium.launch(executable_path=chromium)
        for delay in DELAYS_MS:
            page, sizes = open_desk(browser, task, delay)
            waits = answer_items(page, options.items)
            saves = percentiles(page.evaluate("saveTimes()"))["p50_ms"]
            runs.append({"delay_ms": delay, **percentiles(waits), "max_ms": round(max(waits), 1), "save_p50_ms": saves})
            loads.append(sizes)
            page.context.close()
        stored = audits.judgments_by_item(task.judgments()).total()
        version = browser.version

    first_load = {"bytes": sum(loads[0].values()), "by_path": loads[0]}
    finish(
        {"chromium": version, "items": options.items, "last_key_to_next_item": runs, "first_load": first_load},
        {
            "every_answer_is_stored": stored == options.items * len(DELAYS_MS),
            "the_network_was_delayed": all((run["save_p50_ms"] or -1) >= (run["delay_ms"] or 0) for run in runs),
        },
    )


if __name__ == "__main__":
    main()
