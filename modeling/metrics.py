"""F1, accuracy and AUC of a yes-or-no classifier. A metric that is undefined is None, with a reason."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from modeling.measures import binary
from modeling.measures.binary import Statistic
from projects.errors import gettext_noop

METRICS = ("f1", "accuracy", "auc")

NO_ITEMS = gettext_noop("There are no labelled items to measure on.")
NO_POSITIVES = gettext_noop("No item is labelled or predicted salient, so F1 is undefined.")
NO_SCORES = gettext_noop("The predictions have no scores, and AUC needs them.")
ONE_CLASS = gettext_noop("Every item has the same label, so AUC is undefined.")
WHY_UNDEFINED = {"f1": NO_POSITIVES, "auc": ONE_CLASS}


def evaluate(labels: ArrayLike, scores: ArrayLike | None, predicted: ArrayLike) -> dict[str, Any]:
    """`labels` and `predicted` hold 0 or 1. F1 is that of class 1."""
    reasons = WHY_UNDEFINED | ({"auc": NO_SCORES} if scores is None else {})
    return figures_of(binary_statistics(labels, scores, predicted), np.size(labels), reasons)


def binary_statistics(labels: ArrayLike, scores: ArrayLike | None, predicted: ArrayLike) -> dict[str, Statistic]:
    truth, guesses = np.asarray(labels, dtype=int), np.asarray(predicted, dtype=int)
    return {
        "f1": binary.f1(truth, guesses),
        "accuracy": binary.accuracy(truth, guesses),
        "auc": (lambda _: None) if scores is None else binary.auc(truth, np.asarray(scores, dtype=float)),
    }


def figures_of(statistics: Mapping[str, Statistic], items: int, why_undefined: Mapping[str, str]) -> dict[str, Any]:
    figures = {name: statistic(np.ones(items)) if items else None for name, statistic in statistics.items()}
    reasons = {name: why_undefined[name] if items else NO_ITEMS for name, value in figures.items() if value is None}
    return {**figures, "items": items, "reasons": reasons}
