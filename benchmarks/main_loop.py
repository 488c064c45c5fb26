"""The main loop on real triples, over HTTP: import, annotate, release, and two active-learning rounds.

The annotators are simulated and know nothing of what a triple means, so the few labels that they add are noise. The
encoder is BSEE_ENCODER, or google-bert/bert-base-chinese.
"""

import argparse
import hashlib
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks import audits
from benchmarks.crowd import Answer, annotate
from benchmarks.harness import finish, lead_of_new_site, limit_time
from benchmarks.task import SalienceTask
from benchmarks.triples import real_lines

ENCODER = "google-bert/bert-base-chinese"
ANNOTATORS = 8
LONGEST_SHIFT = 300


class MainLoop:
    def __init__(self, task: SalienceTask) -> None:
        self.task = task
        self.steps: dict[str, dict[str, Any]] = {}
        self.checks: dict[str, bool] = {}
        self.acknowledged: list[Answer] = []
        self.errors: list[str] = []

    @contextmanager
    def step(self, name: str) -> Iterator[dict[str, Any]]:
        print(f"{name}…", file=sys.stderr)
        figures, start = self.steps.setdefault(name, {}), time.perf_counter()
        yield figures
        figures["seconds"] = round(time.perf_counter() - start, 1)

    def work(self, newcomers: int, each: int) -> list[str]:
        """The items that they answered, in order."""
        people = [self.task.invite(token=True) for _ in range(newcomers)]
        shift = annotate(self.task.id, people, seconds=LONGEST_SHIFT, each=each)
        self.acknowledged += shift.acknowledged
        self.errors += shift.errors
        return [answer.item for answer in shift.acknowledged]

    def import_triples(self, name: str, jsonl: bytes) -> None:
        with self.step(name) as figures:
            result = self.task.add(jsonl)
            figures.update(added=result["added"], existing=result["existing"])

    def annotate_at_once(self, each: int) -> None:
        with self.step("annotation") as figures:
            items = self.work(ANNOTATORS, each)
            figures.update(simulated_annotators=ANNOTATORS, judgments=len(items), items=len(set(items)))
        self.checks["every_annotator_finished"] = len(items) == ANNOTATORS * each

    def release(self, name: str) -> dict[str, audits.Rows]:
        with self.step(name) as figures:
            result = self.task.run("releases", split="concept")
            archive = self.task.lead.download(f"releases/{result['release']}/archive/")
        files = audits.unzipped(archive)
        splits = audits.splits_of(files)
        figures.update({split: len(rows) for split, rows in splits.items()})
        figures["left_out"] = len(files["left_out.jsonl"].splitlines())
        self.checks[f"{name}_is_concept_disjoint"] = audits.concept_disjoint(splits)
        intact = hashlib.sha256(archive).hexdigest() == result["sha256"]
        self.checks[f"{name}_checksums_hold"] = intact and audits.checksums_hold(files)
        return splits

    def run_round(self, name: str, size: int) -> list[str]:
        """Its batch, which is then judged in full.

        No request lists a batch, so it is known by its effect. Without a round, partly judged items come next. After
        one, a newcomer must get exactly `size` untouched items, and only then a partly judged one.
        """
        self.work(1, len(self.partly_judged()) + 1)
        old_front, touched = self.partly_judged(), audits.judgments_by_item(self.task.judgments())
        with self.step(name) as figures:
            result = self.task.run("rounds", size=size)
            figures.update({key: result.get(key) for key in ("encoder", "trained_on", "pool", "selected")})
            figures.update(dev=result.get("dev_metrics"), test=result["metrics"])
        served = self.work(1, size + 1)
        batch = served[:size]
        self.checks[f"{name}_trained_a_model"] = result["metrics"]["auc"] is not None
        self.checks[f"{name}_batch_is_at_the_front"] = (
            result["selected"] == size == len(served) - 1
            and touched.keys().isdisjoint(batch)
            and served[-1] in old_front
        )
        # One at a time: a claim passes over an item that another is claiming, and would leave the batch unfinished.
        for _ in range(self.task.overlap - 1):
            self.work(1, size)
        return batch

    def partly_judged(self) -> set[str]:
        counts = audits.judgments_by_item(self.task.judgments())
        return {item for item, count in counts.items() if count < self.task.overlap}

    def run(self, labels: bytes, pool: bytes, each: int, size: int) -> None:
        self.import_triples("import_labels", labels)
        self.import_triples("import_pool", pool)
        self.annotate_at_once(each)
        first = self.release("first_release")
        batches = {name: self.run_round(name, size) for name in ("first_round", "second_round")}
        second = self.release("second_release")
        train = {row["triple_id"] for row in second["train"]}
        for name, batch in batches.items():
            self.steps[name]["released_in_train"] = len(train.intersection(batch))
            self.checks[f"{name}_batch_went_to_train"] = train.issuperset(batch)
        self.checks["concepts_kept_their_split"] = audits.concept_disjoint(first, second)
        self.checks |= audits.judgment_checks(self.acknowledged, self.task.judgments(), self.task.overlap)
        self.checks["no_errors"] = not self.errors


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.main_loop", description=__doc__)
    parser.add_argument("--labels", type=int, help="use only the first lines of triples.jsonl")
    parser.add_argument("--pool", type=int, help="use only the first lines of unlabelled.jsonl")
    parser.add_argument("--judgments", type=int, default=100, help="by each of the eight annotators")
    parser.add_argument("--batch", type=int, default=200, help="the size of a round")
    parser.add_argument("--time-limit", type=int, default=3600, metavar="SECONDS")
    options = parser.parse_args()
    limit_time(options.time_limit)
    labels, pool = real_lines("triples.jsonl", options.labels), real_lines("unlabelled.jsonl", options.pool)
    with lead_of_new_site({"BSEE_ENCODER": os.environ.get("BSEE_ENCODER") or ENCODER}) as lead:
        loop = MainLoop(SalienceTask(lead))
        loop.run(labels, pool, options.judgments, options.batch)
    finish({"steps": loop.steps, "errors": loop.errors}, loop.checks)


if __name__ == "__main__":
    main()
