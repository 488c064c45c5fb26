"""One question's answers as arrays, in an order that does not depend on the order of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from projects.errors import TooLarge

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]

UNKNOWN = -1
MAX_TALLY_CELLS = 20_000_000


@dataclass(frozen=True)
class Votes:
    item: Codes
    worker: Codes
    option: Codes
    """These three have an entry for each vote, sorted by item: positions in `items`, `workers` and `options`."""
    items: pd.Index
    workers: pd.Index
    options: pd.Index
    ordinal: bool
    known: Codes
    """For each item, its true option or UNKNOWN."""

    @cached_property
    def tally(self) -> Codes:
        """Items by options."""
        shape = len(self.items), len(self.options)
        return np.bincount(self.item * shape[1] + self.option, minlength=shape[0] * shape[1]).reshape(shape)

    @cached_property
    def counts(self) -> Codes:
        """Each item's number of votes."""
        return np.bincount(self.item, minlength=len(self.items))

    @property
    def is_unanimous(self) -> NDArray[np.bool_]:
        return np.count_nonzero(self.tally, axis=1) == 1

    @property
    def is_checked(self) -> NDArray[np.bool_]:
        """Whether an item's votes can be compared with one another or with its truth."""
        return (self.counts > 1) | (self.known != UNKNOWN)


def collect_votes(
    answers: pd.DataFrame, options: Sequence[str], *, ordinal: bool = False, truth: pd.Series | None = None
) -> Votes:
    """An answer or a known label that is none of the options is left out."""
    keys = pd.Index(np.array(options, dtype=object), dtype=object)
    option = keys.get_indexer(pd.Index(answers["label"]))
    valid = option >= 0
    item, items = pd.factorize(answers["item"][valid], sort=True)
    worker, workers = pd.factorize(answers["worker"][valid], sort=True)
    if len(items) * len(keys) > MAX_TALLY_CELLS:
        raise TooLarge(
            "{items} items and {options} options are too many to aggregate: items × options may be at most {limit}.",
            items=f"{len(items):,}",
            options=f"{len(keys):,}",
            limit=f"{MAX_TALLY_CELLS:,}",
        )
    order = np.argsort((item * len(workers) + worker) * len(keys) + option[valid])
    known = np.full(len(items), UNKNOWN) if truth is None else keys.get_indexer(pd.Index(truth.reindex(items)))
    return Votes(
        item[order],
        worker[order],
        option[valid][order],
        pd.Index(items, name="item"),
        pd.Index(workers, name="worker"),
        keys,
        ordinal,
        known,
    )
