"""How often at least 3, at least 4 and all of 5 people agree.

Wang, Durrett and Erk, "Modeling Semantic Plausibility by Injecting World Knowledge", 2018, sections 3 and 4.
"""

import numpy as np
from scipy.special import comb

from annotation.statistics.ratings import Floats, Ratings

PAPERS_PANEL = 5


def panel_size(ratings: Ratings) -> int:
    """Five, or else as many ratings as half of the items with a pair have."""
    ratings.require_pairs()
    return min(PAPERS_PANEL, int(np.quantile(ratings.per_item[ratings.paired], 0.5, method="higher")))


def majorities(panel: int) -> range:
    return range(panel // 2 + 1, panel + 1)


def chance_of_tier(ratings: Ratings, agreeing: int, panel: int) -> Floats:
    """For each item, the chance that `panel` of its ratings, drawn at random, have a majority of `agreeing` or more.

    That is 0 or 1 for an item with just `panel` ratings, and NaN for one with fewer. No item has a majority larger than
    the panel.
    """
    cells = ratings.tally.tocoo()
    same, others = cells.data, ratings.per_item[cells.row] - cells.data
    ways = (comb(same, count) * comb(others, panel - count) for count in range(agreeing, panel + 1))
    draws = sum(ways, np.zeros(len(same)))
    possible = np.where(ratings.per_item >= panel, comb(ratings.per_item, panel), np.nan)
    return np.bincount(cells.row, weights=draws, minlength=len(possible)) / possible
