"""Krippendorff, "Computing Krippendorff's Alpha-Reliability", 2011.

The sums over the coincidence matrix are taken in closed form, so memory does not grow with the square of the values.
"""

import numpy as np

from annotation.statistics.ratings import ONE_LABEL, Floats, Integers, Ratings, Undefined


def nominal_alpha(ratings: Ratings) -> float:
    totals = _pairable_totals(ratings)
    pairable = int(totals.sum())
    within = ratings.per_item * (ratings.per_item - 1) - ratings.agreeing_pairs
    return _alpha(ratings, within, overall=pairable**2 - int(totals @ totals))


def ordinal_alpha(ratings: Ratings, positions: Floats) -> float:
    """The ordinal metric is the interval metric on mid-ranks. `positions` orders the categories."""
    rank = np.unique(positions, return_inverse=True)[1]
    totals = np.bincount(rank, weights=_pairable_totals(ratings))
    return interval_alpha(ratings, (totals.cumsum() - totals / 2)[rank])


def interval_alpha(ratings: Ratings, positions: Floats) -> float:
    """The squared differences of all ordered pairs of m values add up to 2m times their squared deviations."""
    used = positions[_pairable_totals(ratings) > 0]
    if used.min() == used.max():
        raise Undefined(ONE_LABEL)
    values = positions.clip(used.min(), used.max())[ratings.category] / np.abs(used).max()  # Squares stay finite.
    deviations = values - (ratings.sum_by_item(values) / ratings.per_item)[ratings.item]
    within = 2 * ratings.per_item * ratings.sum_by_item(deviations**2)
    pairable = values[ratings.paired[ratings.item]]
    return _alpha(ratings, within, overall=2 * len(pairable) ** 2 * float(pairable.var()))


def _pairable_totals(ratings: Ratings) -> Integers:
    ratings.require_pairs()
    return np.bincount(ratings.category[ratings.paired[ratings.item]], minlength=len(ratings.labels))


def _alpha(ratings: Ratings, within: Floats, overall: float) -> float:
    """Both are distances summed over ordered pairs of ratings: those in each item, and all that are pairable."""
    if overall == 0:
        raise Undefined(ONE_LABEL)
    sizes = ratings.per_item[ratings.paired]
    observed = (within[ratings.paired] / (sizes - 1)).sum()
    return float(1 - (sizes.sum() - 1) * observed / overall)
