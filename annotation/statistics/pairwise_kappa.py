"""Cohen, "A coefficient of agreement for nominal scales", 1960: for each two workers, on the items that both rated."""

import numpy as np
import pandas as pd

from annotation.statistics.ratings import Ratings, count_table

MOST_WORKERS = 1000


def pairwise_kappa(ratings: Ratings) -> pd.DataFrame:
    """`first`, `second`, `items`, `percent_agreement` and `cohen_kappa`, which is NaN if both gave just one label.

    Only the busiest workers are paired, and two who share no item have no row.
    """
    busiest = np.argsort(-np.bincount(ratings.worker), kind="stable")[:MOST_WORKERS]
    ratings = ratings.subset(np.isin(ratings.worker, busiest))
    shape = (len(ratings.item_ids), ratings.workers)
    rated = count_table(ratings.item, ratings.worker, shape)
    shared = (rated.T @ rated).toarray()
    agreed, by_chance = np.zeros_like(shared), np.zeros_like(shared)
    for category in range(len(ratings.labels)):
        rows = ratings.category == category
        gave = count_table(ratings.item[rows], ratings.worker[rows], shape)
        on_shared_items = gave.T @ rated
        agreed += gave.T @ gave
        by_chance += on_shared_items.multiply(on_shared_items.T)

    ids = ratings.worker_ids
    first, second = np.nonzero((shared > 0) & (ids[:, None] < ids))
    items = shared[first, second]
    observed, chance = agreed[first, second] / items, by_chance[first, second] / items**2
    return pd.DataFrame(
        {
            "first": ids[first],
            "second": ids[second],
            "items": items.astype(int),
            "percent_agreement": observed,
            "cohen_kappa": (observed - chance) / np.where(chance < 1, 1 - chance, np.nan),
        }
    )
