"""Gwet, "Computing inter-rater reliability and its variance in the presence of high agreement", 2008."""

from annotation.statistics.percent_agreement import percent_agreement
from annotation.statistics.ratings import Ratings


def gwet_ac1(ratings: Ratings) -> float:
    ratings.require_variety()
    shares = ratings.category_shares
    chance = float((shares * (1 - shares)).sum()) / (len(shares) - 1)
    return (percent_agreement(ratings) - chance) / (1 - chance)
