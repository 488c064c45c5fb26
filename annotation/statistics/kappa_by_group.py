"""Fleiss' kappa within groups of ratings, and which groups fall clearly below the rest."""

from typing import Any

import pandas as pd
from scipy.special import ndtri

from annotation.statistics.fleiss_kappa import CONFIDENCE, fleiss_kappa, kappa_interval, kappa_standard_error
from annotation.statistics.percent_agreement import percent_agreement
from annotation.statistics.ratings import Integers, Ratings, Undefined, defined

NO_GROUP = -1
FEWEST_ITEMS = 20
NOTABLE_GAP = 0.1


def kappa_by_group(ratings: Ratings, group: Integers) -> dict[int, dict[str, Any]]:
    """`group` has a number for each rating. Groups in which no item was rated twice are left out."""
    rows_of: dict[Any, Any] = pd.Series(group).groupby(group).indices
    parts = {number: ratings.subset(rows) for number, rows in sorted(rows_of.items()) if number != NO_GROUP}
    parts = {number: part for number, part in parts.items() if part.paired.any()}
    statistics = {
        "fleiss_kappa": fleiss_kappa,
        "kappa_interval": kappa_interval,
        "percent_agreement": percent_agreement,
    }
    return {
        int(number): {
            **defined(statistics, part),
            "items": int(part.paired.sum()),
            "is_low": _is_clearly_below(part, ratings, comparisons=len(parts)),
        }
        for number, part in parts.items()
    }


def _is_clearly_below(part: Ratings, whole: Ratings, comparisons: int) -> bool:
    """A one-sided test with Bonferroni's correction, so that many groups raise no more false alarms than one.

    Raw agreement must be lower too: where one answer is right for nearly all of a group, kappa falls by itself.
    """
    try:
        gap, error = fleiss_kappa(whole) - fleiss_kappa(part), kappa_standard_error(part)
    except Undefined:
        return False
    margin = error * float(ndtri(1 - (1 - CONFIDENCE) / comparisons))
    is_lower = gap > max(margin, NOTABLE_GAP) and percent_agreement(part) < percent_agreement(whole)
    return bool(is_lower and part.paired.sum() >= FEWEST_ITEMS)
