"""The paper's baseline: logistic regression on the three word vectors, side by side."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from modeling.plausibility.lexicon import Events, Tensors
from modeling.plausibility.settings import Settings


def side_by_side(events: Events) -> np.ndarray:
    subjects, verbs, objects = events.rows.T
    return np.hstack([events.nouns.leading[subjects], events.verbs.leading[verbs], events.nouns.leading[objects]])


def fit(events: Events, labels: np.ndarray, settings: Settings) -> Tensors:
    regression = LogisticRegression(max_iter=500).fit(side_by_side(events), labels)
    return {"weights": regression.coef_[0], "bias": regression.intercept_}


def log_odds(tensors: Tensors, events: Events, settings: Settings) -> np.ndarray:
    return side_by_side(events) @ tensors["weights"] + tensors["bias"]
