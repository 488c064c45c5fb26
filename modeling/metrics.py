"""F1, accuracy and AUC of a yes-or-no classifier. A metric that is undefined is None, with a reason."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

from projects.errors import gettext_noop

METRICS = ("f1", "accuracy", "auc")

NO_ITEMS = gettext_noop("There are no labelled items to measure on.")
NO_POSITIVES = gettext_noop("No item is labelled or predicted salient, so F1 is undefined.")
NO_SCORES = gettext_noop("The predictions have no scores, and AUC needs them.")
ONE_CLASS = gettext_noop("Every item has the same label, so AUC is undefined.")


def evaluate(labels: ArrayLike, scores: ArrayLike | None, predicted: ArrayLike) -> dict[str, Any]:
    """`labels` and `predicted` hold 0 or 1. F1 is that of class 1."""
    truth, guesses = np.asarray(labels, dtype=int), np.asarray(predicted, dtype=int)
    figures: dict[str, float | None] = dict.fromkeys(METRICS)
    if not truth.size:
        return {**figures, "items": 0, "reasons": dict.fromkeys(METRICS, NO_ITEMS)}

    reasons = {}
    figures["accuracy"] = float(accuracy_score(truth, guesses))
    if truth.any() or guesses.any():
        figures["f1"] = float(f1_score(truth, guesses))
    else:
        reasons["f1"] = NO_POSITIVES
    if scores is None:
        reasons["auc"] = NO_SCORES
    elif truth.min() == truth.max():
        reasons["auc"] = ONE_CLASS
    else:
        figures["auc"] = float(roc_auc_score(truth, np.asarray(scores, dtype=float)))
    return {**figures, "items": truth.size, "reasons": reasons}
