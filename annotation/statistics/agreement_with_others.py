"""Each worker against whoever rated the same items: the weighted kappa of Cohen, 1968, with the others as one rater.

Guessing and always giving one answer both score 0.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from annotation.statistics.distances import distance_to_others, label_distances
from annotation.statistics.ratings import Floats, Ratings, count_table

COLUMNS = ["items", "percent_agreement", "distance", "kappa", "error"]


def label_shares(ratings: Ratings) -> tuple[Floats, Floats]:
    """Workers by labels: how often each gives it, and how often the others do on the same items.

    Only items with another rating count. A worker who has none gets zeros.
    """
    size = ratings.per_item[ratings.item]
    shared, shape = size > 1, (ratings.workers, len(ratings.labels))
    item, worker, category = ratings.item[shared], ratings.worker[shared], ratings.category[shared]
    weight = 1 / (size[shared] - 1)
    own = count_table(worker, category, shape).toarray()
    everyone = sparse.csr_array((weight, (worker, item)), shape=(shape[0], len(ratings.item_ids))) @ ratings.tally
    others = (everyone - sparse.csr_array((weight, (worker, category)), shape=shape)).toarray()
    items = np.maximum(own.sum(axis=1, keepdims=True), 1)
    return own / items, np.round(others / items, 12).clip(min=0)


def agreement_with_others(questions: Iterable[tuple[Ratings, Sequence[str]]]) -> pd.DataFrame:
    """By worker id, over all the questions, each given as its ratings and its order.

    `error` is the standard error of `kappa`, with the distance expected by chance taken as known.
    """
    answers = [_answers(ratings, order) for ratings, order in questions if ratings.paired.any()]
    if not answers:
        return pd.DataFrame(columns=COLUMNS, dtype=float)
    by_item = pd.concat(answers).groupby(["worker", "item"], sort=False).mean()
    workers = by_item.groupby("worker")
    means, items = workers.mean(), workers.size()
    chance = means["chance"].where(means["chance"] > 0)
    error = workers["distance"].std() / np.sqrt(items) / chance
    return means.assign(items=items, kappa=1 - means["distance"] / chance, error=error)[COLUMNS]


def _answers(ratings: Ratings, order: Sequence[str]) -> pd.DataFrame:
    own, others = label_shares(ratings)
    chance = ((own @ label_distances(ratings, order)) * others).sum(axis=1)
    answers = {
        "worker": ratings.worker_ids[ratings.worker],
        "item": ratings.item_ids[ratings.item],
        "percent_agreement": 1 - distance_to_others(ratings, ()),
        "distance": distance_to_others(ratings, order),
        "chance": chance[ratings.worker],
    }
    return pd.DataFrame(answers)[ratings.paired[ratings.item]]
