"""Ordinal logistic regression: McCullagh's proportional-odds model, with a normal prior on its weights."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

SMALLEST_CHANCE = 1e-12


class OrdinalRegression:
    """P(y ≤ k) = σ(cut_k − w·x). `strength` is the prior's variance, as scikit-learn's C."""

    def __init__(self, rows: np.ndarray, labels: np.ndarray, strength: float) -> None:
        self.classes, ranks = np.unique(labels, return_inverse=True)
        rows, width, count = rows.astype(float), rows.shape[1], len(self.classes)

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            weights, cuts = parameters[:width], np.r_[-np.inf, parameters[width:].cumsum(), np.inf]
            position = rows @ weights
            upper, lower = expit(cuts[ranks + 1] - position), expit(cuts[ranks] - position)
            chance = np.maximum(upper - lower, SMALLEST_CHANCE)
            above, below = upper * (1 - upper) / chance, lower * (1 - lower) / chance
            by_cut = np.bincount(ranks, below, count)[1:] - np.bincount(ranks, above, count)[:-1]
            gradient = np.r_[rows.T @ (above - below) + weights / strength, by_cut[::-1].cumsum()[::-1]]
            return weights @ weights / (2 * strength) - np.log(chance).sum(), gradient

        # The cuts are a first one and steps up from it, so that they stay in order.
        shares = np.bincount(ranks).cumsum()[:-1] / len(ranks)
        start = np.r_[np.zeros(width), np.diff(np.log(shares / (1 - shares)), prepend=0)]
        bounds = [(1e-4 if place > width else None, None) for place in range(len(start))]
        best = minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-7}).x
        self.weights, self.cuts = best[:width], best[width:].cumsum()

    def chances(self, rows: np.ndarray) -> np.ndarray:
        """A column for each of `classes`."""
        return np.diff(expit(self.cuts - (rows @ self.weights)[:, None]), prepend=0, append=1)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.classes[self.chances(rows).argmax(axis=1)]
