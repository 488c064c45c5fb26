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
    parser.add_argument("--on", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    folder = Path(os.environ["BSEE_SHARED_DATA"]) / "bsee" / "concept"
    train, dev, measured_on = (read_labelled(folder / f"{name}.jsonl") for name in ("train", "dev", options.on))

    points = []
    for seed in options.seeds:
        for strategy in ["random", *options.strategies]:
            started = time.process_time()
            curve = simulate(
                train,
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
