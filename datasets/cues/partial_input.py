"""Models that see one concept of a triple only: a logistic regression on that concept's cues.

After the hypothesis-only baselines of Poliak et al. and of Gururangan et al.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from datasets.concepts import CONCEPT_SIDES
from datasets.cues.occurrences import SIDES, Occurrences
from projects.errors import gettext_noop

FOLDS = 5
TOO_FEW = gettext_noop("Too few triples or concepts of each label to cross-validate.")

Codes = NDArray[np.intp]


def partial_input_scores(occurrences: Occurrences, labels: "pd.Series[str]", seed: int) -> dict[str, dict[str, Any]]:
    """By side, the scores on `seen` concepts (as under a random split) and `unseen` ones (as under a concept split).

    Copies of a triple share a fold, and for `unseen` so do all the triples with the same concept on that side.
    """
    codes = pd.factorize(labels, sort=True)[0]
    identity = np.column_stack([occurrences.texts[side] for side in SIDES])
    copies = np.unique(identity, axis=0, return_inverse=True)[1]
    scores = {}
    # The problems are small, and threads would spend their time waiting for each other.
    with threadpool_limits(1):
        for side in CONCEPT_SIDES:
            present, concepts = np.unique(occurrences.texts[side], return_inverse=True)
            cues = occurrences.by_text[present]
            features = sparse.hstack([cues[:, np.unique(cues.indices)], sparse.eye_array(len(present))], format="csr")
            scores[side] = {
                name: _cross_validate(features, concepts, codes, _folds(groups, seed))
                for name, groups in (("seen", copies), ("unseen", concepts))
            }
    return scores


def _folds(groups: Codes, seed: int) -> Codes:
    return np.random.default_rng(seed % 2**64).permutation(groups.max() + 1)[groups] % FOLDS


def _cross_validate(features: sparse.csr_array, concepts: Codes, labels: Codes, folds: Codes) -> dict[str, Any]:
    right, areas, classes = 0, [], labels.max() + 1
    if any(len(np.unique(labels[folds != fold])) < classes for fold in np.unique(folds)):
        return {"accuracy": None, "auc": None, "reason": TOO_FEW}
    for fold in np.unique(folds):
        held = folds == fold
        # Triples with the same concept and label are one weighted example.
        cells, weights = np.unique(concepts[~held] * classes + labels[~held], return_counts=True)
        model = LogisticRegression(max_iter=300, tol=1e-3).fit(features[cells // classes], cells % classes, weights)
        chances = model.predict_proba(features)[concepts[held]]
        right += int((chances.argmax(axis=1) == labels[held]).sum())
        # By fold: the folds' models have different intercepts, which would bias one pooled curve.
        truths = [(labels[held] == label, chances[:, label]) for label in range(int(classes == 2), classes)]
        areas += [roc_auc_score(truth, chance) for truth, chance in truths if 0 < truth.sum() < len(truth)]
    auc = float(np.mean(areas)) if areas else None
    return {"accuracy": right / len(labels), "auc": auc, "reason": None if areas else TOO_FEW}
