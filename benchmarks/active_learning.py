"""How many labels each strategy needs: rounds replayed on the real concept split, over several seeds.

BSEE_SHARED_DATA=DIR python -m benchmarks.active_learning
"""

import argparse
import json
import os
import time
from pathlib import Path

import numpy as np
import pandas as pd

from bsee.commands._modeling import feature_cache
from modeling.selection.simulation import simulate
from modeling.split_files import read_labelled

HELD_OUT_OBJECTS = 1 / 6
HELD_OUT_SUBJECT_SHARE = 0.25
# A few objects have hundreds of triples, and one of them would decide a fold's AUC.
MOST_PER_OBJECT = 60


def concept_fold(triples: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A pool and a held-out set that share no concept. A subject follows its objects out, so that few rows are lost."""
    objects = triples["object"].drop_duplicates()
    held = set(objects.sample(frac=HELD_OUT_OBJECTS, random_state=seed))
    shares = triples["object"].isin(held).groupby(triples["subject"]).mean()
    held |= set(shares.index[shares >= HELD_OUT_SUBJECT_SHARE]) - set(objects)
    is_held = triples[["subject", "object"]].isin(held)
    return triples[~is_held.any(axis=1)], triples[is_held.all(axis=1)].groupby("object").head(MOST_PER_OBJECT)


def labels_to_reach(curve: pd.Series, auc: float) -> float | None:
    """Where the best AUC so far first passes `auc`, between two points. None if it never does."""
    best = curve.cummax().drop_duplicates()
    return round(np.interp(auc, best.to_numpy(), best.index)) if best.iloc[-1] >= auc else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2, 3, 4])
    parser.add_argument("--batch", type=int, default=250)
    parser.add_argument("--labels", type=int, default=4000)
    parser.add_argument("--strategies", nargs="+", default=["learn", "find"], help="beside random")
    parser.add_argument("--on", choices=["folds", "test"], default="test", help="folds: one of train per seed")
    options = parser.parse_args()
    folder = Path(os.environ["BSEE_SHARED_DATA"]) / "bsee" / "concept"
    train, dev, test = (read_labelled(folder / f"{name}.jsonl") for name in ("train", "dev", "test"))

    points = []
    for seed in options.seeds:
        pool, measured_on = concept_fold(train, seed) if options.on == "folds" else (train, test)
        for strategy in ["random", *options.strategies]:
            started = time.process_time()
            curve = simulate(
                pool,
                dev,
                measured_on,
                strategy=strategy,
                batch=options.batch,
                labels=options.labels,
                seed=seed,
                encoder="",
                phrasings={},
                cache=feature_cache(),
            )
            run = {"strategy": strategy, "seed": seed}
            print(
                json.dumps(run | {"cpu_seconds": round(time.process_time() - started, 1), "curve": curve}), flush=True
            )
            points += [run | point for point in curve]

    table = pd.DataFrame(points)
    means = table.pivot_table(["auc", "positives"], "labels", "strategy")
    print(means.round(4).to_string())
    aucs = table.pivot_table("auc", ["labels", "seed"], "strategy")
    gains = aucs[options.strategies].sub(aucs["random"], axis="index").groupby("labels").agg(["mean", "sem"])
    print(f"Gain in AUC over random, with its standard error across seeds:\n{gains.round(4).to_string()}")
    for labels, auc in means["auc"]["random"].items():
        reached = {name: labels_to_reach(means["auc"][name].dropna(), auc) for name in options.strategies}
        print(f"Labels that reach random's AUC at {labels}: {reached}")


if __name__ == "__main__":
    main()
