from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from projects.errors import gettext_noop

Integers = NDArray[np.intp]
Floats = NDArray[np.float64]
Booleans = NDArray[np.bool_]

NO_PAIRS = gettext_noop("No item has two or more judgments yet.")
ONE_LABEL = gettext_noop("Every judgment gives the same label, so agreement cannot be told from chance.")


class Undefined(ArithmeticError):
    """A statistic has no value for these ratings. The message is a translatable sentence that says why."""


def count_table(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating, as codes from 0. No dense items-by-categories table is built: it could be huge."""

    item: Integers
    worker: Integers
    category: Integers
    labels: list[str]
    item_ids: Integers
    worker_ids: Integers
    """For each code, the number that the item or worker came with."""

    @classmethod
    def of(cls, answers: pd.DataFrame) -> "Ratings":
        """A missing label is no rating, and of one worker's answers to one item the last counts."""
        item, worker = pd.factorize(answers["item"])[0], pd.factorize(answers["worker"])[0]
        category, labels = pd.factorize(answers["label"])
        rated = np.flatnonzero((category >= 0) & ~np.isin(category, np.flatnonzero(labels == "")))
        pairs = pd.Index(item[rated] * len(answers) + worker[rated])
        kept = rated[~pairs.duplicated(keep="last")]
        return cls.of_numbers(item[kept], worker[kept], category[kept], [str(label) for label in labels])

    @classmethod
    def of_numbers(cls, item: Integers, worker: Integers, category: Integers, labels: Sequence[str]) -> "Ratings":
        """From any whole numbers for items and workers, and places in `labels`. Unused labels are dropped."""
        (item, item_ids), (worker, worker_ids) = pd.factorize(item), pd.factorize(worker)
        category, used = pd.factorize(category, sort=True)
        return cls(item, worker, category, [labels[place] for place in used.tolist()], item_ids, worker_ids)

    def subset(self, rows: Integers | Booleans) -> "Ratings":
        item, worker = self.item_ids[self.item[rows]], self.worker_ids[self.worker[rows]]
        return Ratings.of_numbers(item, worker, self.category[rows], self.labels)

    @property
    def workers(self) -> int:
        return len(self.worker_ids)

    @cached_property
    def per_item(self) -> Integers:
        return np.bincount(self.item)

    @cached_property
    def paired(self) -> Booleans:
        """Which items have two or more ratings."""
        return self.per_item >= 2

    @cached_property
    def seconded(self) -> Floats:
        """For each rating, how many others give its item the same label."""
        cell = pd.factorize(self.item * len(self.labels) + self.category)[0]
        return np.bincount(cell)[cell].astype(np.float64) - 1

    @cached_property
    def agreeing_pairs(self) -> Floats:
        """For each item, the ordered pairs of its ratings that give the same label."""
        return self.sum_by_item(self.seconded)

    @cached_property
    def tally(self) -> sparse.csr_array:
        """Items by categories."""
        return count_table(self.item, self.category, (len(self.item_ids), len(self.labels)))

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


def defined(statistics: Mapping[str, Callable[[Ratings], object]], ratings: Ratings) -> dict[str, Any]:
    """Each statistic by name. One that is undefined is None, and `reasons` says why."""
    figures: dict[str, object] = {}
    reasons = {}
    for name, statistic in statistics.items():
        try:
            figures[name] = statistic(ratings)
        except Undefined as reason:
            figures[name], reasons[name] = None, str(reason)
    return {**figures, "reasons": reasons}
