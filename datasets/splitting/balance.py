"""What makes one concept split better than another: triples kept, sizes near the ratios, and a like mix in each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from datasets.splitting.split import Floats, Integers

SIZE_TOLERANCE = 0.004
"""How far a split may fall short of its share. Two can do so at once, leaving the third twice as much over."""
MIX_TOLERANCE = 0.03
MOST_PAID_FOR_MIX = 0.2
BALANCED_VALUES = 8
"""Of a column's values, the commonest are balanced one by one and the others as one group."""


def stratify(columns: Sequence[Integers]) -> tuple[Integers, Floats]:
    """Each row's stratum, and by stratum and column value: 1 if it has the value, less the value's overall share."""
    grouped = []
    for codes in columns:
        rank = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
        grouped.append(np.minimum(rank, BALANCED_VALUES)[codes])
    strata = pd.factorize(np.ravel_multi_index(grouped, [BALANCED_VALUES + 1] * len(grouped)), sort=True)[0]
    examples = np.unique(strata, return_index=True)[1]
    has_value = np.hstack([np.eye(codes.max() + 1)[codes[examples]] for codes in grouped])
    return strata, has_value - np.bincount(strata) @ has_value / len(strata)


@dataclass(frozen=True)
class Balance:
    """Judges counts of kept triples by split and stratum. Leading axes hold several such tables at once."""

    shares: Floats
    leanings: Floats
    """The second result of `stratify`."""

    def size_gaps(self, counts: Floats) -> Floats:
        sizes = counts.sum(axis=-1)
        return sizes / np.maximum(sizes.sum(axis=-1, keepdims=True), 1) - self.shares

    def mix_gaps(self, counts: Floats) -> Floats:
        """By split, how far the share of each predicate and label is from its share of the whole."""
        return counts @ self.leanings / np.maximum(counts.sum(axis=-1, keepdims=True), 1)

    def score(self, counts: Floats) -> Floats:
        """The triples kept, discounted for splits that fall short and for an uneven mix.

        Throwing triples away never makes up for a shortfall, so data that cannot meet the ratios stays whole.
        """
        sizes = counts.sum(axis=-1)
        kept = sizes.sum(axis=-1, keepdims=True)
        wanted = self.shares > 0
        shares = self.shares[wanted]
        # How large a whole each split would be enough for.
        supported = np.minimum(kept, sizes[..., wanted] / np.maximum(shares - SIZE_TOLERANCE, 0.95 * shares))
        # The harmonic mean is ruled by the split that is shortest; the plain one still counts when a split is empty.
        harmonic = len(shares) / (1 / np.maximum(supported, 1e-9)).sum(axis=-1)
        useful = (3 * harmonic + supported @ shares) / 4

        # A split of a few triples cannot come nearer to any share than one triple allows.
        tolerance = np.maximum(MIX_TOLERANCE, 1 / np.maximum(sizes, 1))[..., np.newaxis]
        unevenness = np.maximum(np.abs(self.mix_gaps(counts)) - tolerance, 0).sum(axis=(-2, -1))
        return useful * (1 + MOST_PAID_FOR_MIX * np.expm1(-unevenness / MOST_PAID_FOR_MIX))
