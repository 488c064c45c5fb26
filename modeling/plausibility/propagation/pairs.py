"""Pairs of nouns, each labelled with how the first compares with the second on one attribute.

A method is `predict(labelled, wanted, setting)`: a label for each wanted pair.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Pairs:
    vectors: np.ndarray
    """Of all the nouns, with length one."""
    nouns: np.ndarray
    """For each pair, two places in `vectors`."""
    labels: np.ndarray

    def __len__(self) -> int:
        return len(self.nouns)

    def __getitem__(self, which: np.ndarray | slice) -> "Pairs":
        return replace(self, nouns=self.nouns[which], labels=self.labels[which])

    def both_ways(self) -> "Pairs":
        """If a is bigger than b, then b is smaller than a."""
        return Pairs(self.vectors, np.r_[self.nouns, self.nouns[:, ::-1]], np.r_[self.labels, -self.labels])

    def side_by_side(self, nouns: np.ndarray) -> np.ndarray:
        return self.vectors[nouns].reshape(len(nouns), -1)

    def difference(self, nouns: np.ndarray) -> np.ndarray:
        return self.vectors[nouns[:, 0]] - self.vectors[nouns[:, 1]]


Predict = Callable[[Pairs, np.ndarray, float], np.ndarray]


def best_setting(predict: Predict, settings: Sequence[float], train: Pairs, dev: Pairs) -> float:
    return max(settings, key=lambda setting: float(np.mean(predict(train, dev.nouns, setting) == dev.labels)))
