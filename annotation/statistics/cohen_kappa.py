"""Cohen, "A coefficient of agreement for nominal scales", 1960. For two workers, on the items that both rated."""

import numpy as np

from annotation.statistics.percent_agreement import percent_agreement
from annotation.statistics.ratings import ONE_LABEL, Ratings, Undefined


def cohen_kappa(ratings: Ratings) -> float:
    ratings.require_variety()
    shared = ratings.paired[ratings.item]
    first, second = (
        np.bincount(ratings.category[shared & (ratings.worker == worker)], minlength=len(ratings.labels))
        for worker in range(2)
    )
    chance = int(first @ second) / int(ratings.paired.sum()) ** 2
    if chance == 1:
        raise Undefined(ONE_LABEL)
    return (percent_agreement(ratings) - chance) / (1 - chance)
