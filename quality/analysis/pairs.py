"""The two tables that can be too long to store: every pair of options, and every pair of annotators."""

from typing import Any

import numpy as np
import pandas as pd

from annotation.statistics.coincidences import coincidences, distinction, items_with_both
from annotation.statistics.pairwise_kappa import pairwise_kappa
from annotation.statistics.ratings import Ratings
from annotation.statistics.worker_flags import FEWEST_ITEMS

MATRIX_SIZE = 12


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """For JSON, which has no NaN."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def commonest_labels(ratings: Ratings) -> list[str]:
    """As many as a matrix can show, in their own order."""
    commonest = np.argsort(-np.bincount(ratings.category), kind="stable")[:MATRIX_SIZE]
    return [ratings.labels[category] for category in np.sort(commonest)]


def option_pairs(ratings: Ratings) -> pd.DataFrame:
    """Of those who met the answer `first` on an item, the `share` who gave `second`. The most mixed come first."""
    matrix, items = coincidences(ratings), items_with_both(ratings)
    totals, disagreement = matrix.sum(axis=1), matrix.sum() - matrix.trace()
    rows = [
        (
            ratings.labels[first],
            ratings.labels[second],
            items[first, second],
            matrix[first, second] / totals[first],
            None if first == second else 2 * matrix[first, second] / disagreement,
            None if first == second else distinction(matrix, first, second),
        )
        for first, second in zip(*np.nonzero(items), strict=True)
    ]
    table = pd.DataFrame(rows, columns=["first", "second", "items", "share", "share_of_disagreement", "kappa"])
    return table.sort_values("share_of_disagreement", ascending=False, kind="stable")


def worker_pairs(ratings: Ratings) -> pd.DataFrame:
    """Those who share enough items to tell come first, from the lowest kappa up."""
    pairs = pairwise_kappa(ratings)
    return pairs.iloc[np.lexsort((pairs["cohen_kappa"], pairs["items"] < FEWEST_ITEMS))]
