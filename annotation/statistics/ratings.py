from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from projects.errors import gettext_noop

Integers = NDArray[np.intp]
Floats = NDArray[np.float64]

NO_PAIRS = gettext_noop("No item has two or more judgments yet.")
ONE_LABEL = gettext_noop("Every judgment gives the same label, so agreement cannot be told from chance.")


class Undefined(ArithmeticError):
    """A statistic has no value for these ratings. The message is a translatable sentence that says why."""


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating, as codes from 0. No items-by-categories table is built: it could be huge."""

    item: Integers
    worker: Integers
    category: Integers
    labels: list[str]

    @classmethod
    def of(cls, answers: pd.DataFrame) -> "Ratings":
        """A missing label is no rating, and of one worker's answers to one item the last counts."""
        item, worker = pd.factorize(answers["item"])[0], pd.factorize(answers["worker"])[0]
        category, labels = pd.factorize(answers["label"])
        rated = np.flatnonzero((category >= 0) & ~np.isin(category, np.flatnonzero(labels == "")))
        pairs = pd.Index(item[rated] * len(answers) + worker[rated])
        kept = rated[~pairs.duplicated(keep="last")]
        category, used = pd.factorize(category[kept])
        names = [str(label) for label in labels.take(used)]
        return cls(pd.factorize(item[kept])[0], pd.factorize(worker[kept])[0], category, names)

    @property
    def workers(self) -> int:
        return int(self.worker.max(initial=-1)) + 1

    @cached_property
    def per_item(self) -> Integers:
        return np.bincount(self.item)

    @cached_property
    def paired(self) -> NDArray[np.bool_]:
        """Which items have two or more ratings."""
        return self.per_item >= 2

    @cached_property
    def agreeing_pairs(self) -> Floats:
        """For each item, the ordered pairs of its ratings that give the same label."""
        cell = pd.factorize(self.item * len(self.labels) + self.category)[0]
        return self.sum_by_item(np.bincount(cell)[cell].astype(np.float64) - 1)

    @cached_property
    def category_shares(self) -> Floats:
        """Each category's share of an item's ratings, averaged over all items, those rated once too."""
        return np.bincount(self.category, weights=1 / self.per_item[self.item]) / len(self.per_item)

    def sum_by_item(self, values: Floats) -> Floats:
        return np.bincount(self.item, weights=values).astype(np.float64)

    def require_pairs(self) -> None:
        if not self.paired.any():
            raise Undefined(NO_PAIRS)

    def require_variety(self) -> None:
        self.require_pairs()
        if len(self.labels) < 2:
            raise Undefined(ONE_LABEL)
