"""Signs that someone is not doing the task. Each needs enough items to tell."""

import numpy as np
import pandas as pd
from scipy.special import bdtrc, stdtrit

from annotation.gold_evidence import HIGHEST_BAR
from annotation.statistics.agreement_with_others import label_shares
from annotation.statistics.ratings import Ratings
from annotation.statistics.wilson import wilson_interval

FEWEST_ITEMS = 10
FEWEST_WORKERS = 3
RUSHING_SHARE_OF_TIME = 1 / 4
ONE_ANSWER_SHARE = 0.9
ONE_ANSWER_LEAD = 0.15
ONE_ANSWER_CHANCE = 0.001
DISAGREEING_SHARE_OF_KAPPA = 2 / 3
DISAGREEING_CONFIDENCE = 0.95


def fails_gold(right: int, checks: int, pass_mark: float) -> bool:
    return checks > 0 and wilson_interval(right, checks)[1] < min(pass_mark, HIGHEST_BAR)


def pace(worker: pd.Series, seconds: pd.Series) -> pd.DataFrame:
    """By worker: the median `seconds` of an item, the `typical` worker's, and whether they are `rushing`."""
    times = seconds.groupby(worker.to_numpy())
    median, has_enough = times.median(), times.count() >= FEWEST_ITEMS
    typical = median[has_enough].median() if has_enough.any() else np.nan
    rushing = has_enough & (median < RUSHING_SHARE_OF_TIME * typical)
    return pd.DataFrame({"seconds": median, "typical": typical, "rushing": rushing})


def one_answer(ratings: Ratings) -> pd.DataFrame:
    """The workers who nearly always give one `label`, with its `share` and the `others`' share on the same items.

    Where one answer nearly always is right, the others give it too, and nobody is listed.
    """
    if not ratings.paired.any():
        return pd.DataFrame(columns=["label", "share", "others"])
    own, others = label_shares(ratings)
    workers, favourite = np.arange(ratings.workers), own.argmax(axis=1)
    share, usual = own[workers, favourite], others[workers, favourite]
    items = np.bincount(ratings.worker[ratings.paired[ratings.item]], minlength=ratings.workers)
    by_luck = bdtrc(np.rint(share * items) - 1, items, usual)
    is_listed = (items >= FEWEST_ITEMS) & (share >= ONE_ANSWER_SHARE) & (share - usual >= ONE_ANSWER_LEAD)
    found = {"label": np.array(ratings.labels)[favourite], "share": share, "others": usual}
    return pd.DataFrame(found, index=ratings.worker_ids)[is_listed & (by_luck < ONE_ANSWER_CHANCE)]


def dissent(agreement: pd.DataFrame) -> pd.DataFrame:
    """From `agreement_with_others`, by worker: the `typical` kappa, and whether theirs `disagrees` clearly with that.

    They must also be further from the others than is typical: on items that all have one answer, anybody's kappa is 0.
    """
    judged = agreement[(agreement["items"] >= FEWEST_ITEMS) & agreement["kappa"].notna()]
    if len(judged) < FEWEST_WORKERS:
        return pd.DataFrame({"typical": np.nan, "disagrees": False}, index=agreement.index)
    typical = judged["kappa"].median()
    at_most = judged["kappa"] + judged["error"] * stdtrit(judged["items"] - 1, DISAGREEING_CONFIDENCE)
    disagrees = (at_most < DISAGREEING_SHARE_OF_KAPPA * typical) & (judged["distance"] > judged["distance"].median())
    return pd.DataFrame({"typical": typical, "disagrees": disagrees.reindex(agreement.index, fill_value=False)})
