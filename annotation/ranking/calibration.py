"""From scores, which compare only within a pivot, to the probability that a triple is salient.

Platt, "Probabilistic Outputs for Support Vector Machines and Comparisons to Regularized Likelihood Methods", 1999,
with an intercept for each pivot: logit p = a + b * score + offset[pivot]. The offsets are shrunk towards zero, so a
pivot's own direct labels anchor it, and a pivot that has none is taken to be typical.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, StratifiedKFold

from annotation.statistics.ratings import Floats, Integers
from projects.errors import gettext_noop

FOLDS = 5
THRESHOLD = 0.5
PRIOR_VARIANCE = 2.0

TOO_FEW_LABELS = gettext_noop(
    "Calibration needs direct labels for at least five salient and five not salient triples among those ranked."
)
NO_RELATION = gettext_noop(
    "Triples that rank higher are not more often labelled salient, so scores cannot be calibrated."
)
TOO_FEW_PIVOTS = gettext_noop(
    "Too few subjects have direct labels to tell how well calibration carries over to others."
)


def calibrate(scores: Floats, pivots: Integers, labels: Floats, *, seed: int) -> tuple[Floats, dict[str, Any]]:
    """Each triple's probability, and how well held-out labels are predicted.

    `pivots` are numbered from 0. A triple with no direct label has NaN in `labels`, and every probability is NaN when
    calibration is impossible.
    """
    known = np.flatnonzero(~np.isnan(labels))
    truth = labels[known].astype(np.intp)

    def impossible(reason: str) -> tuple[Floats, dict[str, Any]]:
        report = {"labelled": len(known), **_undefined(reason), "unanchored": _undefined(reason)}
        return np.full(len(scores), np.nan), report

    if np.bincount(truth, minlength=2).min() < FOLDS:
        return impossible(TOO_FEW_LABELS)
    offsets = sparse.eye_array(pivots.max() + 1, format="csr")[pivots]
    features = sparse.hstack([sparse.csr_array(scores[:, None]), offsets], format="csr")
    model = _fit(features[known], truth)
    if model.coef_[0, 0] <= 0:
        return impossible(NO_RELATION)

    by_label = StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(known, truth)
    return model.predict_proba(features)[:, 1], {
        "labelled": len(known),
        **_cross_validate(features[known], truth, by_label),
        "unanchored": _without_own_labels(features[known], truth, pivots[known], seed),
    }


def _without_own_labels(features: sparse.csr_array, truth: Integers, pivots: Integers, seed: int) -> dict[str, Any]:
    """Hold out whole pivots, to measure the probabilities of those that have no direct label."""
    if len(np.unique(pivots)) >= FOLDS:
        folds = list(GroupKFold(FOLDS, shuffle=True, random_state=seed).split(truth, groups=pivots))
        if all(np.ptp(truth[fitted]) for fitted, _ in folds):
            return _cross_validate(features, truth, folds)
    return _undefined(TOO_FEW_PIVOTS)


def _cross_validate(
    features: sparse.csr_array, truth: Integers, folds: Iterable[tuple[Integers, Integers]]
) -> dict[str, Any]:
    predicted = np.empty(len(truth))
    for fitted, held_out in folds:
        predicted[held_out] = _fit(features[fitted], truth[fitted]).predict_proba(features[held_out])[:, 1]
    accuracy = np.mean((predicted >= THRESHOLD) == truth)
    return {"accuracy": float(accuracy), "auc": float(roc_auc_score(truth, predicted)), "reason": None}


def _fit(features: sparse.csr_array, truth: Integers) -> LogisticRegression:
    return LogisticRegression(C=PRIOR_VARIANCE, solver="newton-cg", tol=1e-6).fit(features, truth)


def _undefined(reason: str) -> dict[str, Any]:
    return {"accuracy": None, "auc": None, "reason": reason}
