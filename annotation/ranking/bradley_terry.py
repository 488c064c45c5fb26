"""Bradley and Terry, "Rank Analysis of Incomplete Block Designs: I. The Method of Paired Comparisons", 1952.

The log-odds that one object beats another is the difference of their scores. A normal prior keeps the score of an
object that always wins finite, and centres each group of connected objects on zero, so one fit serves all pivots.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator
from scipy.special import expit, log_expit

from annotation.statistics.ratings import Floats, Integers

PRIOR_VARIANCE = 4.0
DECIMALS = 4


def bradley_terry(winner: Integers, loser: Integers, size: int) -> Floats:
    """The most probable scores of the objects 0 to `size` - 1. One that was never compared has 0."""
    if not len(winner):
        return np.zeros(size)
    pairs, wins = np.unique(winner * size + loser, return_counts=True)
    above, below = np.divmod(pairs, size)

    def by_object(by_pair: Floats) -> Floats:
        return np.subtract(np.bincount(above, by_pair, size), np.bincount(below, by_pair, size), dtype=float)

    def loss_and_gradient(scores: Floats) -> tuple[float, Floats]:
        margin = scores[above] - scores[below]
        loss = np.square(scores).sum() / (2 * PRIOR_VARIANCE) - (wins * log_expit(margin)).sum()
        return float(loss), scores / PRIOR_VARIANCE - by_object(wins * expit(-margin))

    def hessian(scores: Floats) -> LinearOperator:
        chance = expit(scores[above] - scores[below])
        curvature = wins * chance * (1 - chance)
        return LinearOperator(
            (size, size),
            lambda step: step / PRIOR_VARIANCE + by_object(curvature * (step[above] - step[below])),
            dtype=float,
        )

    fit = minimize(loss_and_gradient, np.zeros(size), method="Newton-CG", jac=True, hess=hessian)
    # Rounding makes ties exact, so that rounding noise does not rank them. Adding zero turns -0.0 into 0.0.
    return fit.x.round(DECIMALS) + 0.0
