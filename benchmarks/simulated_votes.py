"""Simulated crowds whose truth is known, for the benchmarks and tests of aggregation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Crowd:
    answers: pd.DataFrame
    truth: pd.Series
    options: list[str]
    ordinal: bool = False

    def accuracy(self, labels: pd.Series) -> float:
        """In per cent."""
        return 100 * float((labels.reindex(self.truth.index) == self.truth).mean())

    def majority_accuracy(self, answers: pd.DataFrame) -> float:
        """A tie is settled by lot, so it counts as its chance of coming out right."""
        votes = answers.groupby(["item", "label"]).size()
        top = votes[votes == votes.groupby("item").transform("max")].reset_index()
        ties = top.groupby("item")["label"].transform("size")
        parts = top.assign(ties=ties).set_index("item").groupby(["label", "ties"])
        return float(sum(self.accuracy(part["label"]) / part["ties"].iloc[0] for _, part in parts))


def simulate(
    items: int,
    workers: int,
    overlap: int,
    accuracies: Sequence[float],
    *,
    shares: Sequence[float] = (0.5, 0.5),
    ordinal: bool = False,
    difficulty: float = 0,
    seed: int = 0,
) -> Crowd:
    """Workers take `accuracies` in turn. `shares` are the true options' chances. Errors on an ordinal scale fall
    nearby. `difficulty` is the deviation, in log odds, of a pull toward each option that an item has on everybody."""
    random, size = np.random.default_rng(seed), len(shares)
    truth = random.choice(size, items, p=shares)
    item = np.repeat(np.arange(items), overlap)
    # Each round deals every worker once, so that all have about the same number of items.
    hand = workers // overlap * overlap
    worker = np.concatenate([random.permutation(workers)[:hand] for _ in range(len(item) // hand + 1)])[: len(item)]

    steps = np.abs(truth[item, None] - np.arange(size))
    errors = np.where(steps == 0, 0, 0.3**steps if ordinal else 1)
    accuracy = np.resize(accuracies, workers)[worker, None]
    chances = np.where(steps == 0, accuracy, (1 - accuracy) * errors / errors.sum(axis=1, keepdims=True))
    pulls = random.normal(0, difficulty, (items, size))[item] + random.gumbel(size=chances.shape)
    given = (np.log(chances + 1e-12) + pulls).argmax(axis=1)
    options = np.array([str(option) for option in range(size)])
    answers = pd.DataFrame({"item": item, "worker": worker, "label": options[given]})
    return Crowd(answers, pd.Series(options[truth]), options.tolist(), ordinal)
