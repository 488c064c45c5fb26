"""The default aggregation with all votes: accuracy, calibration and CPU time, beside crowd-kit's Dawid-Skene."""

import json
import os
import subprocess
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from annotation.aggregation.aggregate import aggregate
from benchmarks.crowd_sets import add_data_option, crowd_sets, rated_events
from benchmarks.harness import finish
from benchmarks.simulated_votes import Crowd, simulate

REPEATS = 3
SEEDS = 10
MIXED = [0.95, 0.9, 0.8, 0.5]
SIMULATED: dict[str, dict[str, Any]] = {
    "3 workers, 5 items": {"items": 5, "workers": 3, "overlap": 3, "accuracies": [0.8]},
    "3 workers, 50 items": {"items": 50, "workers": 3, "overlap": 3, "accuracies": [0.8]},
    "3 workers, 500 items": {"items": 500, "workers": 3, "overlap": 3, "accuracies": [0.8]},
    "1,000 equal workers, 5 items each": {"items": 1666, "workers": 1000, "overlap": 3, "accuracies": [0.8]},
    "1,000 mixed workers, 5 items each": {"items": 1666, "workers": 1000, "overlap": 3, "accuracies": MIXED},
    "one vote an item": {"items": 500, "workers": 10, "overlap": 1, "accuracies": MIXED},
    "3 of 5 guess": {"items": 200, "workers": 5, "overlap": 5, "accuracies": [0.9, 0.9, 0.5, 0.5, 0.5]},
    "1 of 3 inverted": {"items": 200, "workers": 3, "overlap": 3, "accuracies": [0.9, 0.9, 0.1]},
    "a class of 2%": {"items": 1000, "workers": 10, "overlap": 3, "accuracies": [0.9], "shares": [0.98, 0.02]},
    "a class of 2%, shared errors": {
        "items": 1000,
        "workers": 10,
        "overlap": 5,
        "accuracies": [0.9],
        "shares": [0.98, 0.02],
        "difficulty": 1,
    },
}


def labels_of(crowd: Crowd) -> pd.DataFrame:
    return aggregate(crowd.answers, crowd.options, ordinal=crowd.ordinal).labels


def cpu_seconds(crowd: Crowd) -> float:
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        labels_of(crowd)
        seconds.append(time.process_time() - start)
    return min(seconds)


def calibration(crowd: Crowd, labels: pd.DataFrame) -> dict[str, float]:
    """The error is the mean gap between confidence and accuracy, over ten bins of equal width."""
    judged = labels.reindex(crowd.truth.index).dropna()
    gaps = judged["confidence"] - (judged["label"] == crowd.truth[judged.index])
    error = gaps.groupby((10 * judged["confidence"]).astype(int).clip(upper=9)).sum().abs().sum() / len(judged)
    return {"confidence": 100 * judged["confidence"].mean(), "calibration_error": 100 * error}


def measure(crowd: Crowd, crowd_kit: Path | None) -> dict[str, float]:
    labels = labels_of(crowd)
    figures = {"majority": crowd.majority_accuracy(crowd.answers), "model": crowd.accuracy(labels["label"])}
    if crowd_kit:
        peer = subprocess.run(
            [crowd_kit, "-I", Path(__file__).with_name("crowd_kit_peer.py"), str(REPEATS)],
            input=crowd.answers[["item", "worker", "label"]].to_csv(index=False),
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        found = json.loads(peer.stdout)
        figures |= {"crowd_kit": crowd.accuracy(pd.Series(found["labels"])), "crowd_kit_ms": 1000 * found["seconds"]}
    if set(crowd.truth) <= set(crowd.options):
        figures |= calibration(crowd, labels)
    return figures | {"model_ms": 1000 * cpu_seconds(crowd)}


def measure_simulated(settings: dict[str, Any]) -> dict[str, float]:
    runs = []
    for seed in range(SEEDS):
        crowd = simulate(**settings, seed=seed)
        labels = labels_of(crowd)
        runs.append(
            (crowd.majority_accuracy(crowd.answers), crowd.accuracy(labels["label"]), 100 * labels["confidence"].mean())
        )
    return dict(zip(("majority", "model", "confidence"), map(mean, zip(*runs, strict=True)), strict=True))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_data_option(parser)
    parser.add_argument("--crowd-kit", type=Path, metavar="PYTHON", help="a Python that has crowd-kit installed")
    options = parser.parse_args()
    threadpool_limits(1)

    sets = {name: measure(crowd, options.crowd_kit) for name, crowd in crowd_sets(options.data).items()}
    large = simulate(200_000, 300, 3, MIXED, shares=[0.5, 0.3, 0.2])
    rows: dict[str, Any] = {
        **sets,
        "mean": pd.DataFrame(sets).mean(axis=1).to_dict(),
        "events-adapt": measure(rated_events(options.data), options.crowd_kit),
        **{name: measure_simulated(settings) for name, settings in SIMULATED.items()},
        "600,000 judgments": {"model_ms": 1000 * cpu_seconds(large)},
    }
    checks = {}
    if options.crowd_kit:
        checks = {
            "as accurate on average": rows["mean"]["model"] >= rows["mean"]["crowd_kit"],
            "never a point worse": all(row["model"] > row["crowd_kit"] - 1 for row in sets.values()),
            "twice as fast": all(2 * row["model_ms"] <= row["crowd_kit_ms"] for row in sets.values()),
        }
    finish({name: {key: round(value, 2) for key, value in row.items()} for name, row in rows.items()}, checks)


if __name__ == "__main__":
    main()
