"""Simulated annotators, each in a thread. Their answers follow from the item's id, not its meaning."""

import math
import time
import zlib
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from threading import Event, Thread
from typing import Any

import requests

from benchmarks.client import Client

LIKERT = ("often", "occasionally", "rarely")
OPTIONS = {"sufficiency": LIKERT, "necessity": LIKERT, "salience": ("salient", "not_salient")}
GUESSING = 0.15
PAUSE_AFTER_ERROR = 0.5


@dataclass(frozen=True)
class Answer:
    item: str
    worker: str
    answers: dict[str, str]
    milliseconds: float


@dataclass
class Shift:
    acknowledged: list[Answer] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    out_of_items: list[str] = field(default_factory=list)
    seconds: float = 0
    highest_revision: int = 0

    @property
    def error_counts(self) -> dict[str, int]:
        return dict(Counter(self.errors))


def annotate(
    task: int,
    people: list[Client],
    *,
    seconds: float,
    claim: int = 1,
    each: float = math.inf,
    think: float = 0,
    shift: Shift | None = None,
    stop: Event | None = None,
) -> Shift:
    """Everyone works at once, until the time is up, they have answered `each` items, or nothing is left.

    Like the desk, they send an answer again until it is acknowledged.
    """
    shift, stop, start = shift or Shift(), stop or Event(), time.perf_counter()

    def work(person: Client) -> None:
        done = 0
        held: list[dict[str, Any]] = []
        while done < each and time.perf_counter() - start < seconds and not stop.wait(think):
            try:
                held = held or person.call("POST", f"tasks/{task}/claim/", {"count": claim})["assignments"]
                if not held:
                    shift.out_of_items.append(person.name)
                    return
                card = held[0]
                item = card["item"]["triple_id"]
                answers = _answers(item, Random(f"{person.name} {item}"))
                body = {"answers": answers, "revision": card["revision"], "seconds": 2.0}
                body["claim"] = min(claim, each - done - 1)
                sent = time.perf_counter()
                reply = person.call("PUT", f"assignments/{card['id']}/", body)
                shift.acknowledged.append(Answer(item, person.name, answers, 1000 * (time.perf_counter() - sent)))
                shift.highest_revision = max(shift.highest_revision, reply["revision"])
                held, done = reply["assignments"], done + 1
            # Anything at all: a thread that died would pass for an annotator who met no error.
            except Exception as error:
                response = error.response if isinstance(error, requests.HTTPError) else None
                shift.errors.append(type(error).__name__ if response is None else str(response.status_code))
                time.sleep(PAUSE_AFTER_ERROR)

    threads = [Thread(target=work, args=[person], daemon=True) for person in people]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    shift.seconds = time.perf_counter() - start
    return shift


def _answers(item: str, random: Random) -> dict[str, str]:
    usual = zlib.crc32(item.encode())
    return {
        question: random.choice(options) if random.random() < GUESSING else options[usual % len(options)]
        for question, options in OPTIONS.items()
    }
