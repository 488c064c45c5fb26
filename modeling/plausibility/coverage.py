"""Which nouns to bin, and what binning only a share of them costs."""

import numpy as np
import pandas as pd

from modeling.plausibility.bins import Bins
from modeling.plausibility.lexicon import Lexicon
from modeling.plausibility.propagation.nouns import least_certain


def nouns_to_bin(lexicon: Lexicon, uses: pd.Series, binned: pd.Index, count: int) -> list[str]:
    """Up to `count` of the nouns that are not `binned`, most needed first. `uses` counts each noun's events."""
    uses = uses[~uses.index.isin(binned)]
    if uses.empty:
        return []
    vectors = lexicon.noun_vectors(uses.index.append(binned))
    return uses.index[least_certain(vectors[: len(uses)], uses.to_numpy(), vectors[len(uses) :], count)].tolist()


def first_binned(lexicon: Lexicon, uses: pd.Series, count: int) -> Bins:
    """The bins that would be known if `count` nouns had been asked, least certain first."""
    answerable = uses[uses.index.isin(lexicon.bins.places.index)]
    return lexicon.bins.of_nouns(nouns_to_bin(lexicon, answerable, pd.Index([]), count))


def randomly_binned(bins: Bins, count: int, seed: int) -> Bins:
    return bins.of_nouns(np.random.default_rng(seed).permutation(bins.places.index.to_numpy())[:count])
