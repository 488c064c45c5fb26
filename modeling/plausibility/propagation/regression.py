"""The paper's two regressions on pairs. The setting is the variance of the weights' prior."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from modeling.plausibility.propagation.ordinal import OrdinalRegression
from modeling.plausibility.propagation.pairs import Pairs

STRENGTHS = (1, 10, 100)


def fit_logistic(labelled: Pairs, strength: float) -> LogisticRegression:
    pairs = labelled.both_ways()
    return LogisticRegression(C=strength, max_iter=300, tol=1e-3).fit(pairs.side_by_side(pairs.nouns), pairs.labels)


def logistic(labelled: Pairs, wanted: np.ndarray, strength: float) -> np.ndarray:
    return fit_logistic(labelled, strength).predict(labelled.side_by_side(wanted))


def ordinal(labelled: Pairs, wanted: np.ndarray, strength: float) -> np.ndarray:
    """On the difference of the two vectors, so that every noun has one place on the scale."""
    pairs = labelled.both_ways()
    return OrdinalRegression(pairs.difference(pairs.nouns), pairs.labels, strength).predict(pairs.difference(wanted))
