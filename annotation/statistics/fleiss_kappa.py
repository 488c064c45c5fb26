"""Fleiss' kappa for any number of ratings an item, and its confidence interval.

Fleiss, "Measuring nominal scale agreement among many raters", 1971, as generalised in Gwet, "Handbook of Inter-Rater
Reliability", 2014. Gwet's variance does not assume that the true agreement is zero, so it suits an interval.
"""

import numpy as np
from scipy.special import stdtrit

from annotation.statistics.percent_agreement import agreement_by_item, percent_agreement
from annotation.statistics.ratings import Ratings, Undefined
from projects.errors import gettext_noop

CONFIDENCE = 0.95
NEGLIGIBLE_ERROR = 1e-12


def fleiss_kappa(ratings: Ratings) -> float:
    ratings.require_variety()
    chance = _chance_agreement(ratings)
    return (percent_agreement(ratings) - chance) / (1 - chance)


def kappa_standard_error(ratings: Ratings) -> float:
    kappa, chance = fleiss_kappa(ratings), _chance_agreement(ratings)
    if ratings.paired.sum() < 2:
        raise Undefined(gettext_noop("An interval needs at least two items with two or more judgments."))
    item_kappa = (agreement_by_item(ratings) - chance * ratings.paired) / (1 - chance) / ratings.paired.mean()
    item_chance = ratings.sum_by_item(ratings.category_shares[ratings.category]) / ratings.per_item
    linearised = item_kappa - 2 * (1 - kappa) * (item_chance - chance) / (1 - chance)
    return float(np.sqrt(linearised.var(ddof=1) / len(linearised)))


def kappa_interval(ratings: Ratings) -> list[float]:
    kappa, error = fleiss_kappa(ratings), kappa_standard_error(ratings)
    if error < NEGLIGIBLE_ERROR:
        raise Undefined(gettext_noop("Agreement is the same on every item, so its uncertainty cannot be estimated."))
    margin = error * float(stdtrit(len(ratings.per_item) - 1, (1 + CONFIDENCE) / 2))
    # Items rated once can take kappa itself below -1.
    return [max(kappa - margin, min(kappa, -1.0)), min(kappa + margin, 1.0)]


def _chance_agreement(ratings: Ratings) -> float:
    return float(np.square(ratings.category_shares).sum())
