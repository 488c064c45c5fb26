"""Guesses the label of a triple that nobody has judged: logistic regression on the meanings of its concepts."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from adversarial.choosing.meanings import Meanings
from projects.text import fold

# These bring the three groups of features to a like scale under one penalty.
LIKENESS_WEIGHT, PRODUCT_WEIGHT = 3, 10
INVERSE_PENALTY = 0.5


class Guesser:
    def __init__(self, labelled: pd.DataFrame, meanings: Meanings) -> None:
        self.meanings = meanings
        self.predicates = np.array(sorted({fold(each) for each in labelled["predicate"].unique()}))
        with threadpool_limits(1):
            regression = LogisticRegression(C=INVERSE_PENALTY, max_iter=200, tol=1e-3)
            self.regression = regression.fit(self._features(labelled), labelled["label"])
        self.labels: list[str] = self.regression.classes_.tolist()

    def chances(self, triples: pd.DataFrame, label: str) -> np.ndarray:
        return self.regression.predict_proba(self._features(triples))[:, self.labels.index(label)]

    def _features(self, triples: pd.DataFrame) -> np.ndarray:
        subjects, objects = self.meanings.of(triples["subject"]), self.meanings.of(triples["object"])
        product, shared = subjects.senses * objects.senses, (subjects.words * objects.words).sum(axis=1)
        likeness = np.column_stack([product.sum(axis=1), np.sqrt(shared)])
        predicates = np.array([fold(each) for each in triples["predicate"]])[:, None] == self.predicates
        groups = [LIKENESS_WEIGHT * likeness, PRODUCT_WEIGHT * product, subjects.senses, objects.senses, predicates]
        return np.hstack(groups, dtype=np.float32)
