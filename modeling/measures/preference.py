"""Pairwise-preference precision, as Chalier, Razniewski and Weikum (2020) measure Dice.

Of the pairs within a group that people ranked apart, it is the share that the scores put in the same order.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import kendalltau

from projects.errors import gettext_noop

NO_PAIRS = gettext_noop("No two triples with the same subject and predicate are ranked apart.")


def preference_precision(groups: ArrayLike, preferences: ArrayLike, scores: ArrayLike) -> dict[str, Any]:
    """A pair that the scores tie counts half, so guessing gives 0.5."""
    rows = pd.DataFrame({"group": np.asarray(groups), "people": np.asarray(preferences), "model": np.asarray(scores)})
    people, model = (rows.groupby(["group", column]).ngroup() for column in ("people", "model"))
    within = _pairs_alike(rows["group"])
    pairs = within - _pairs_alike(people)
    if not pairs:
        return {"precision": None, "pairs": 0, "reason": NO_PAIRS}
    # Kendall's tau counts concordant less discordant pairs in n log n. Both ranks go group by group, so every pair
    # across two groups is concordant, and is taken off again.
    every = len(rows) * (len(rows) - 1) // 2
    untied = float(every - _pairs_alike(people)) * float(every - _pairs_alike(model))
    lead = round(kendalltau(people, model).statistic * untied**0.5) - (every - within) if untied else 0
    return {"precision": (1 + lead / pairs) / 2, "pairs": pairs, "reason": None}


def _pairs_alike(values: pd.Series) -> int:
    counts = values.value_counts()
    return int((counts * (counts - 1) // 2).sum())
