"""Raw agreement: the share of an item's pairs of ratings that agree, averaged over items with a pair.

Gwet, "Handbook of Inter-Rater Reliability", 2014.
"""

import numpy as np

from annotation.statistics.ratings import Floats, Ratings


def agreement_by_item(ratings: Ratings) -> Floats:
    """0 for an item that was rated once."""
    return ratings.agreeing_pairs / np.maximum(ratings.per_item * (ratings.per_item - 1), 1)


def percent_agreement(ratings: Ratings) -> float:
    ratings.require_pairs()
    return float(agreement_by_item(ratings)[ratings.paired].mean())
