"""Stretches of time with about equally many items, since annotation comes in bursts that a calendar would split."""

import numpy as np

from annotation.statistics.ratings import Integers, Ratings

MOST_PERIODS = 16
ITEMS_A_PERIOD = 30
NO_TIME = -1


def finishing_times(ratings: Ratings, time: Integers) -> Integers:
    """For each item, the time of its latest rating."""
    latest = np.full(len(ratings.item_ids), NO_TIME)
    np.maximum.at(latest, ratings.item, time)
    return latest


def period_starts(times: Integers) -> Integers:
    """Ascending. Items of one moment stay together."""
    known = np.sort(times[times != NO_TIME])
    count = min(max(len(known) // ITEMS_A_PERIOD, 1), MOST_PERIODS, len(known))
    return np.unique(known[np.arange(count) * len(known) // max(count, 1)])
