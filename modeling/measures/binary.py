"""F1, accuracy and AUC of a yes-or-no classifier, as functions of how often each item counts."""

from collections.abc import Callable

import numpy as np

Statistic = Callable[[np.ndarray], float | None]
"""Takes a weight for each item: all ones for the figure itself, or a resample's counts. None is undefined."""


def accuracy(labels: np.ndarray, predicted: np.ndarray) -> Statistic:
    right = labels == predicted
    return lambda weights: _ratio(weights[right].sum(), weights.sum())


def f1(labels: np.ndarray, predicted: np.ndarray) -> Statistic:
    """Of the class 1."""
    hits, mentions = 2 * labels * predicted, labels + predicted
    return lambda weights: _ratio(weights @ hits, weights @ mentions)


def auc(labels: np.ndarray, scores: np.ndarray) -> Statistic:
    """The share of (positive, negative) pairs that the scores put in order. A tie counts half."""
    _, ranks = np.unique(scores, return_inverse=True)

    def statistic(weights: np.ndarray) -> float | None:
        positives, negatives = np.bincount(ranks, weights * labels), np.bincount(ranks, weights * (1 - labels))
        return _ratio(positives @ (negatives.cumsum() - negatives / 2), positives.sum() * negatives.sum())

    return statistic


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
