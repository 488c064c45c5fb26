"""Simulated annotators, who see each object's true salience through normal noise."""

import numpy as np
import pandas as pd

from annotation.ranking.scoring import PICK_COLUMNS
from annotation.ranking.set_design import design_sets


def simulate(pivots=40, objects=10, workers=3, noise=0.5, pivot_spread=1.0, seed=0):
    """The picks, and the true salience of each (pivot, object). A triple is salient when that is above zero."""
    random = np.random.default_rng(seed)
    names = [f"object {n}" for n in range(objects)]
    rows, truth = [], {}
    for number in range(pivots):
        pivot = f"pivot {number}"
        salience = random.normal(random.normal(0, pivot_spread), 1, objects)
        truth |= {(pivot, name): value for name, value in zip(names, salience, strict=True)}
        for place, shown in enumerate(design_sets(names, seed=seed + number)):
            for worker in range(workers):
                seen = random.normal([truth[pivot, name] for name in shown], noise)
                rows.append((pivot, f"{number}/{place}", worker, shown, shown[seen.argmax()], shown[seen.argmin()]))
    return pd.DataFrame(rows, columns=PICK_COLUMNS), truth


def direct_labels(truth, every=1):
    return {key: int(value > 0) for key, value in list(truth.items())[::every]}


def with_truth(scores, truth):
    return scores.assign(truth=[truth[key] for key in zip(scores["pivot"], scores["object"], strict=True)])


def recovery(scores, truth):
    """The mean over pivots of Spearman's correlation between fitted and true scores."""
    pivots = with_truth(scores, truth).groupby("pivot")
    return np.mean([rows["score"].corr(rows["truth"], method="spearman") for _, rows in pivots])
