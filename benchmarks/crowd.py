"""Simulated annotators who never pause, each in a thread. Their answers follow from the item's id, not its meaning."""

import math
import time
import zlib
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from threading import Thread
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

    @property
    def error_counts(self) -> dict[str, int]:
        return dict(Counter(self.errors))


def annotate(task: int, people: list[Client], *, seconds: float, claim: int = 1, each: float = math.inf) -> Shift:
    """Everyone works at once, until the time is up, they have answered `each` items, or nothing is left."""
    shift, start = Shift(), time.perf_counter()

    def work(person: Client) -> None:
        random, done = Random(person.name), 0
        held: list[dict[str, Any]] = []
        while done < each and time.perf_counter() - start < seconds:
            try:
                held = held or person.call("POST", f"tasks/{task}/claim/", {"count": claim})["assignments"]
                if not held:
                    shift.out_of_items.append(person.name)
                    return
                card = held[0]
                item = card["item"]["triple_id"]
                answers = _answers(item, random)
                body = {"answers": answers, "revision": card["revision"], "seconds": 2.0}
                body["claim"] = min(claim, each - done - 1)
                sent = time.perf_counter()
                held = person.call("PUT", f"assignments/{card['id']}/", body)["assignments"]
                shift.acknowledged.append(Answer(item, person.name, answers, 1000 * (time.perf_counter() - sent)))
                done += 1
            # Anything at all: a thread that died would pass for an annotator who met no error.
            except Exception as error:
                response = error.response if isinstance(error, requests.HTTPError) else None
                shift.errors.append(type(error).__name__ if response is None else str(response.status_code))
                held = []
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
