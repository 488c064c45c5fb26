"""Percentile bootstrap intervals (Efron, 1979), by resampling the items."""

import numpy as np

from modeling.measures.binary import Statistic

RESAMPLES = 1000
LEVEL = 0.95


def interval(statistic: Statistic, items: int, level: float = LEVEL) -> list[float] | None:
    """None where the statistic is undefined. The same input always gives the same interval."""
    if not items or statistic(np.ones(items)) is None:
        return None
    random = np.random.default_rng(0)
    values = [statistic(np.bincount(random.integers(items, size=items), minlength=items)) for _ in range(RESAMPLES)]
    return np.quantile([value for value in values if value is not None], [(1 - level) / 2, (1 + level) / 2]).tolist()


def difference(first: Statistic, second: Statistic) -> Statistic:
    """`first - second`, of two models on the same items. Its interval is a paired one."""

    def statistic(weights: np.ndarray) -> float | None:
        minuend, subtrahend = first(weights), second(weights)
        return None if minuend is None or subtrahend is None else minuend - subtrahend

    return statistic
