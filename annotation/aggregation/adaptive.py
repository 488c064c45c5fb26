"""Adaptive overlap: after an opening that every item gets, each further judgment goes to an item in doubt."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd

from annotation.aggregation.aggregate import aggregate

STEP_SHARE = 0.1
SAMPLE_ITEMS = 200
SAMPLE_SHARE = 0.25


class Poll(NamedTuple):
    """One question's answers so far, as `aggregate` takes them."""

    answers: pd.DataFrame
    options: Sequence[str]
    ordinal: bool = False
    truth: pd.Series | None = None


def allowance(budget: float, items: int) -> int:
    """The judgments that a mean of `budget` an item pays for, the opening and the sample for kappa included."""
    return math.floor(Fraction(str(budget)) * items)


def opening(budget: float, maximum: int) -> int:
    """The judgments that every item gets first."""
    if budget >= maximum:
        return maximum
    return 2 if budget > 2 else 1


def sample_size(budget: float, maximum: int, items: int) -> int:
    """How many random items get the maximum, for kappa. They take at most a quarter of what the opening leaves."""
    first = opening(budget, maximum)
    if first == maximum:
        return items
    spare = allowance(budget, items) - first * items
    return min(SAMPLE_ITEMS, math.floor(SAMPLE_SHARE * spare / (maximum - first)))


def step_size(items: int) -> int:
    """How many judgments to ask for before fitting again."""
    return math.ceil(STEP_SHARE * items)


def next_items(polls: Sequence[Poll], taken: pd.Series, ceiling: pd.Series | int, count: int) -> pd.Index:
    """Up to `count` different items that should get one more judgment, the most doubtful first.

    `taken` holds, by item, the judgments made or already asked for; only its items are chosen, and only those under
    their `ceiling`. An item that still waits for a judgment is not chosen, since that one may settle it.
    """
    doubt, made = pd.Series(0.0, taken.index), pd.Series(0, taken.index)
    for answers, options, ordinal, truth in polls:
        labels = aggregate(answers, options, ordinal=ordinal, truth=truth).labels.reindex(taken.index)
        doubt += 1 - labels["confidence"].fillna(0)
        made = made.clip(lower=labels["votes"].fillna(0))
    ready = (taken < ceiling) & (made >= taken)
    return doubt.index[ready][np.argsort(-doubt[ready].to_numpy(), kind="stable")[: max(count, 0)]]
