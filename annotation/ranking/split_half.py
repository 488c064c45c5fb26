"""Split-half reliability: would other annotators have given the same order?

Kiritchenko and Mohammad, "Best-Worst Scaling More Reliable than Rating Scales", 2017. Each half has only half of the
judgments, and the Spearman-Brown formula estimates the reliability of the whole from theirs.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from annotation.ranking.bradley_terry import bradley_terry
from annotation.ranking.comparisons import Comparisons
from annotation.statistics.ratings import Integers
from projects.errors import gettext_noop

NO_REPEATED_SET = gettext_noop("No set has two or more judgments yet.")
ALL_TIED = gettext_noop("All objects have the same score, so there is no order to compare.")
NO_AGREEMENT = gettext_noop("The halves do not agree, so the reliability of the whole cannot be estimated.")

# The more judgments there are, the less one split differs from the next, and the longer it takes.
MOST_REPEATS = 20
FEWEST_REPEATS = 3
JUDGMENTS_IN_ALL_REPEATS = 100_000


def split_half_reliability(comparisons: Comparisons, sets: Integers, *, seed: int) -> dict[str, Any]:
    """`sets` numbers the set of each judgment, from 0. Sets with one judgment take no part."""
    repeated = np.bincount(sets) >= 2
    figures = {"split_half": None, "spearman_brown": None, "sets": int(repeated.sum()), "reason": None}
    if not repeated.any():
        return figures | {"reason": NO_REPEATED_SET}

    usable = repeated[sets][comparisons.judgment]
    winner, loser, judgment = comparisons.winner[usable], comparisons.loser[usable], comparisons.judgment[usable]
    compared = np.union1d(winner, loser)
    random = np.random.default_rng(seed)
    correlations = []
    for _ in range(np.clip(JUDGMENTS_IN_ALL_REPEATS // len(sets), FEWEST_REPEATS, MOST_REPEATS)):
        in_first = _halve(sets, random)[judgment]
        ranks = [
            rankdata(bradley_terry(winner[half], loser[half], len(comparisons.objects))[compared])
            for half in (in_first, ~in_first)
        ]
        if np.ptp(ranks, axis=1).all():
            correlations.append(np.corrcoef(ranks)[0, 1])
    if not correlations:
        return figures | {"reason": ALL_TIED}
    halves = float(np.mean(correlations))
    if halves <= 0:
        return figures | {"split_half": halves, "reason": NO_AGREEMENT}
    return figures | {"split_half": halves, "spearman_brown": 2 * halves / (1 + halves)}


def _halve(sets: Integers, random: np.random.Generator) -> NDArray[np.bool_]:
    """Shuffle each set's judgments and deal them to the halves in turn. A coin says which half begins."""
    turn = np.lexsort((random.random(len(sets)), sets)).argsort()
    return (turn + random.integers(2, size=sets.max() + 1)[sets]) % 2 == 0
