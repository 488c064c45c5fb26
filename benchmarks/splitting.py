"""The concept split on the real triples, at scale, on awkward data and over several releases, in CPU seconds."""

import argparse
import json
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import finish
from benchmarks.triples import real_lines
from datasets.concepts import concepts_of
from datasets.splitting.by_concept import split_by_concept
from datasets.splitting.split import DEFAULT_RATIOS, SPLITS, Split
from datasets.splitting.summary import summarise

Figures = dict[str, Any]
Outcome = tuple[Figures, dict[str, bool]]

SCALES = (25_000, 50_000, 100_000, 200_000)
HISTORIES = ((15_000,), (100, 1_000, 5_000), (2_000, 4_000, 8_000, 12_000))


def real_triples() -> pd.DataFrame:
    rows = pd.DataFrame(map(json.loads, real_lines("triples.jsonl").splitlines()))
    return rows.rename(columns={"salience": "label", "triple_id": "key"})


def measure(triples: pd.DataFrame, ratios: Sequence[float] = DEFAULT_RATIOS, **options: Any) -> tuple[Figures, Split]:
    start = time.process_time()
    split = split_by_concept(triples, ratios=ratios, **options)
    seconds = time.process_time() - start
    summary = summarise(triples, split, ratios, by_concept=True)
    concepts = [concepts_of(triples[split.rows == name]) for name in SPLITS]
    is_valid = sum(map(len, concepts)) == len(set().union(*concepts)) and sum(split.sizes.values()) == len(triples)
    figures = {name: round(summary[name], 4) for name in ("kept", "size_gap", "mix_gap")}
    return figures | {"seconds": round(seconds, 1), "valid": is_valid, "reason": summary["reason"]}, split


def meets_balance(runs: Mapping[Any, Figures]) -> bool:
    return all(run["valid"] and run["size_gap"] <= 0.01 and run["mix_gap"] <= 0.04 for run in runs.values())


def real(triples: pd.DataFrame) -> Outcome:
    runs, splits = {}, {}
    for seed in range(10):
        runs[seed], splits[seed] = measure(triples, seed=seed)
    shuffled = measure(triples.sample(frac=1, random_state=0), seed=0)[1]
    return {str(seed): run for seed, run in runs.items()}, {
        "keeps 80%": all(run["kept"] >= 0.8 for run in runs.values()),
        "sizes within 1 point and shares within 4": meets_balance(runs),
        "under 15 s": all(run["seconds"] < 15 for run in runs.values()),
        "one split for a seed": shuffled.placements == splits[0].placements != splits[1].placements,
    }


def copied(triples: pd.DataFrame, size: int) -> pd.DataFrame:
    """Renamed copies of the real triples, tied together: a tenth of the objects come from any copy."""
    rng, numbers = np.random.default_rng(0), np.arange(size)
    rows, copy = triples.iloc[numbers % len(triples)].reset_index(drop=True), numbers // len(triples)
    other = np.where(rng.random(size) < 0.1, rng.integers(copy[-1] + 1, size=size), copy)
    renamed = {"subject": rows["subject"] + pd.Series(copy).map(" {}".format)}
    return rows.assign(**renamed, object=rows["object"] + pd.Series(other).map(" {}".format), key=numbers)


def drawn(triples: pd.DataFrame, size: int) -> pd.DataFrame:
    """Concepts paired at random, some far more often than others: a graph with no clusters to find."""
    rng, concepts = np.random.default_rng(0), size // 2
    weights = 1 / np.arange(10, concepts + 10) ** 0.8
    subjects, objects = rng.choice(concepts, (2, size), p=weights / weights.sum()).astype(str)
    rows = triples.sample(size, replace=True, random_state=0, ignore_index=True)
    return rows.assign(subject=subjects, object=objects, key=np.arange(size))


def scale(triples: pd.DataFrame) -> Outcome:
    runs = {make.__name__: {size: measure(make(triples, size))[0] for size in SCALES} for make in (copied, drawn)}
    growth = SCALES[-1] / SCALES[0]
    return runs, {
        "balanced at every size": all(map(meets_balance, runs.values())),
        "near-linear": all(
            each[SCALES[-1]]["seconds"] < 1.5 * growth * each[SCALES[0]]["seconds"] for each in runs.values()
        ),
    }


def awkward(triples: pd.DataFrame) -> Outcome:
    some = triples.head(2000)
    cases = {f"{size} triples": triples.head(size) for size in (1, 3, 10, 30, 100, 300, 1000)} | {
        "one subject": some.assign(subject="everything"),
        "one subject in half": some.assign(subject=some["subject"].where(some.index % 2 == 0, "half")),
        "five objects": some.assign(object=(some.index % 5).astype(str)),
        "every pair of 40 and 50": some.assign(subject=(some.index % 40).astype(str), object=-1 - some.index // 40),
        "2% of one label": some.assign(label=(some.index % 50 == 0).astype(str)),
    }
    runs = {name: measure(case.astype(str))[0] for name, case in cases.items()}
    runs |= {f"all, at {ratios}": measure(triples, ratios)[0] for ratios in ((80, 10, 10), (98, 1, 1), (1, 1, 1))}
    explained = all(run["valid"] and (run["size_gap"] <= 0.05 or run["reason"]) for run in runs.values())
    return runs, {"awkward data gets a valid split, and a reason where it misses the ratios": explained}


def growing(triples: pd.DataFrame) -> Outcome:
    """Releases of the first rows and then of all, with the other rows known as candidates or not."""
    runs = {}
    for history, is_known in product(HISTORIES, (False, True)):
        fixed: dict[str, str] = {}
        kept = []
        for size in history:
            run, split = measure(triples[:size], fixed=fixed, upcoming=triples[size:] if is_known else None)
            fixed |= split.placements
            kept.append(run["kept"])
        name = f"{history}, then all; candidates {'known' if is_known else 'unknown'}"
        runs[name] = measure(triples, fixed=fixed)[0] | {"kept_earlier": kept}
    return runs, {"later releases are valid": all(run["valid"] for run in runs.values())}


PARTS: dict[str, Callable[[pd.DataFrame], Outcome]] = {part.__name__: part for part in (real, scale, awkward, growing)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.splitting", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    parts, triples = parser.parse_args().only, real_triples()
    figures: Figures = {}
    checks: dict[str, bool] = {}
    for part in parts:
        figures[part], passed = PARTS[part](triples)
        checks |= passed
    finish(figures, checks)


if __name__ == "__main__":
    main()
