"""Turns a classifier's output into probabilities and decisions, from held-out labels of both classes."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import precision_recall_curve

Calibration = tuple[float, float]
"""The slope and offset of Platt scaling."""

UNCALIBRATED = (1.0, 0.0)
SMALLEST_SLOPE = 0.05


def calibrated(log_odds: np.ndarray, calibration: Calibration) -> np.ndarray:
    slope, offset = calibration
    return expit(slope * log_odds + offset)


def fit_calibration(log_odds: np.ndarray, labels: np.ndarray) -> Calibration:
    """Platt scaling.

    A unit normal prior around "change nothing" keeps a handful of labels from making scores extreme,
    and the slope stays positive so that they cannot reverse the ranking.
    """

    def loss(parameters: np.ndarray) -> float:
        slope, offset = parameters
        scaled = slope * log_odds + offset
        return float(np.sum(np.logaddexp(0, scaled) - labels * scaled) + ((slope - 1) ** 2 + offset**2) / 2)

    slope, offset = minimize(loss, np.array(UNCALIBRATED), bounds=[(SMALLEST_SLOPE, None), (None, None)]).x
    return float(slope), float(offset)


def best_f1_threshold(scores: np.ndarray, labels: np.ndarray) -> float:
    """The threshold at which `scores >= threshold` has the highest F1, midway between two scores."""
    precision, recall, cuts = precision_recall_curve(labels, scores)
    f1 = (2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny))[:-1]
    lowest_accepted = cuts[f1.argmax()]
    rejected = scores[scores < lowest_accepted]
    return float((lowest_accepted + rejected.max()) / 2 if rejected.size else lowest_accepted)
