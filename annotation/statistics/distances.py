"""How far apart labels are: 0 or 1 without an order, and on an ordered scale the squared share of its length.

These are the quadratic weights of Cohen's weighted kappa. `order` is empty where the labels have none.
"""

from collections.abc import Sequence

import numpy as np

from annotation.statistics.ratings import Floats, Ratings


def label_distances(ratings: Ratings, order: Sequence[str]) -> Floats:
    if not order:
        return 1 - np.eye(len(ratings.labels))
    places = _places(ratings, order)
    return np.square(places[:, None] - places)


def distance_to_others(ratings: Ratings, order: Sequence[str]) -> Floats:
    """For each rating, its mean distance to the other ratings of its item, or 0 if there are none."""
    size = ratings.per_item[ratings.item]
    if order:
        place = _places(ratings, order)[ratings.category]
        sums, squares = (ratings.sum_by_item(values)[ratings.item] for values in (place, place**2))
        total = np.round(size * place**2 - 2 * place * sums + squares, 9)
    else:
        total = size - 1 - ratings.seconded
    return total / np.maximum(size - 1, 1)


def dispute(ratings: Ratings, order: Sequence[str]) -> Floats:
    """For each item, the mean distance of two ratings drawn with replacement, so that 1:1 does not outrank 5:5."""
    size = ratings.per_item
    return np.round(ratings.sum_by_item(distance_to_others(ratings, order)) * (size - 1) / size**2, 9)


def _places(ratings: Ratings, order: Sequence[str]) -> Floats:
    return np.array([order.index(label) for label in ratings.labels]) / max(len(order) - 1, 1)
