"""The linear head: logistic regression, with its penalty chosen and its scores calibrated on dev."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from modeling.calibration import fit_calibration
from modeling.salience.features import Features
from projects.errors import gettext_noop
from projects.progress import Progress, silent

FITTING = gettext_noop("Fitting the model")

# The weight of the states beside the links. The states are many and name the concepts, so they overfit first.
STATE_WEIGHTS = (0.125, 0.5)
INVERSE_PENALTIES = (0.001, 0.003, 0.01, 0.03, 0.1)
UNTUNED_STATE_WEIGHT = 0.125
UNTUNED_INVERSE_PENALTY = 0.01
# Below the features' half precision, a spread is rounding noise that standardising would blow up.
SMALLEST_SPREAD = 1e-3
# The products are small, and on a busy machine more threads spend their time waiting for each other.
FITTING_THREADS = 1


@dataclass(frozen=True)
class Head:
    weights: np.ndarray
    bias: float

    def log_odds(self, features: Features) -> np.ndarray:
        # Unlike `@`, einsum rounds a row's sum the same way whichever rows come with it.
        return np.einsum("ij,j->i", features.matrix(), self.weights) + self.bias

    def scores(self, features: Features) -> np.ndarray:
        return expit(self.log_odds(features))


def untuned_head(train: Features, labels: np.ndarray) -> Head:
    with threadpool_limits(FITTING_THREADS):
        return next(fit_heads(train, labels, [UNTUNED_STATE_WEIGHT], [UNTUNED_INVERSE_PENALTY]))


def tuned_head(
    train: Features, labels: np.ndarray, dev: Features, dev_labels: np.ndarray, progress: Progress = silent
) -> Head:
    heads = []
    with threadpool_limits(FITTING_THREADS):
        for head in fit_heads(train, labels, STATE_WEIGHTS, INVERSE_PENALTIES):
            slope, offset = fit_calibration(head.log_odds(dev), dev_labels)
            heads.append(Head(slope * head.weights, slope * head.bias + offset))
            progress(FITTING, len(heads) / (len(STATE_WEIGHTS) * len(INVERSE_PENALTIES)))
    return min(heads, key=lambda head: log_loss(dev_labels, head.scores(dev)))


def fit_heads(
    train: Features, labels: np.ndarray, state_weights: Sequence[float], inverse_penalties: Sequence[float]
) -> Iterator[Head]:
    """One head for each pair of settings. Each is fitted on standardised features and applies to raw ones."""
    centred = train.matrix()
    mean, spread = centred.mean(axis=0), np.maximum(centred.std(axis=0), SMALLEST_SPREAD)
    centred -= mean
    for state_weight in state_weights:
        scale = 1 / spread
        scale[train.links.shape[1] :] *= state_weight
        scaled = centred * scale
        regression = LogisticRegression(warm_start=True, max_iter=200, tol=1e-3)
        for inverse_penalty in inverse_penalties:
            # A fit that stops early is only penalised a little more, and dev judges it like the others.
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                regression.set_params(C=inverse_penalty).fit(scaled, labels)
            weights = regression.coef_[0].astype(float) * scale
            yield Head(weights, float(regression.intercept_[0] - weights @ mean))
