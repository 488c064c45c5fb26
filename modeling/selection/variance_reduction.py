"""Greedy A-optimal design for a logistic head (MacKay, 1992; Schein and Ungar, 2007).

With the Laplace approximation the weights have the covariance S = (prior + Σ wxxᵀ)⁻¹ over the labelled rows, where
w = p(1 − p). What remains unknown about all the rows is tr(ST), with T = Σ wxxᵀ over them. A label on x lowers that by
w·xᵀSTSx / (1 + w·xᵀSx) whatever the label is, so a batch can be planned one row at a time without repeating itself.

That holds if the head is the true model. Real labels depart from it most on unusual rows and on rows that score high,
which the plain design seeks out, and what they teach is untrue of the rest. So worth is discounted for both.
"""

import numpy as np

DIMENSIONS = 128
# These three were chosen on concept-disjoint folds of train and dev. The prior suits standardised features.
PRIOR_PRECISION = 100
HIGH_SCORE_DISCOUNT = 2
"""Worth is multiplied by this power of 1 − p."""
LEVERAGE_DISCOUNT = 0.6
"""Worth is divided by this power of xᵀSx, as it is before the batch."""
# A constant this large leaves the intercept all but free of the prior.
INTERCEPT = 10
ROWS_FOR_DIRECTIONS = 4000


def principal_coordinates(rows: np.ndarray) -> np.ndarray:
    """Centred rows, in their leading directions. Along the others the prior outweighs any batch of labels."""
    from sklearn.utils.extmath import randomized_svd

    if rows.shape[1] <= DIMENSIONS:
        return rows
    sample = rows[np.random.default_rng(0).permutation(len(rows))[:ROWS_FOR_DIRECTIONS]]
    return rows @ randomized_svd(sample, DIMENSIONS, n_iter=3, random_state=0)[2].T


class VarianceReduction:
    def __init__(self, coordinates: np.ndarray, scores: np.ndarray, known: np.ndarray, open_: np.ndarray) -> None:
        """`known` and `open_` are positions: of the rows that have or await a label, and of the candidates."""
        points, weights = np.column_stack([coordinates, np.full(len(scores), INTERCEPT)]), scores * (1 - scores)
        rows = points * np.sqrt(weights)[:, None]
        self.target = rows.T @ rows
        self.covariance = np.linalg.inv(rows[known].T @ rows[known] + PRIOR_PRECISION * np.eye(rows.shape[1]))
        reach = points[open_] @ self.covariance
        leverage = np.einsum("ij,ij->i", reach, points[open_])
        self.variance = weights[open_] * leverage
        self.influence = weights[open_] * np.einsum("ij,ij->i", reach @ self.target, reach)
        self.rows = rows[open_].astype(np.float32)
        self.discount = (1 - scores[open_]) ** HIGH_SCORE_DISCOUNT / leverage**LEVERAGE_DISCOUNT

    def worth(self) -> np.ndarray:
        return self.discount * self.influence / (1 + self.variance)

    def take(self, position: int) -> None:
        """The Sherman-Morrison update S ← S − uuᵀ, carried through to each candidate's two terms."""
        u = self.covariance @ self.rows[position] / np.sqrt(1 + self.variance[position])
        pulled = self.target @ u
        along, across = (self.rows @ vector.astype(np.float32) for vector in (u, self.covariance @ pulled))
        self.variance -= along**2
        self.influence += along * (along * (u @ pulled) - 2 * across)
        self.covariance -= np.outer(u, u)
