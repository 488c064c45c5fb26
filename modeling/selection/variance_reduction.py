"""Greedy A-optimal design for a logistic head (MacKay, 1992; Schein and Ungar, 2007).

With the Laplace approximation the weights have the covariance S = (prior + Σ wxxᵀ)⁻¹ over the labelled rows, where
w = p(1 − p). What remains unknown about all the rows is tr(ST), with T = Σ wxxᵀ over them. A label on x lowers that by
w·xᵀSTSx / (1 + w·xᵀSx) whatever the label is, so a batch can be planned one row at a time without repeating itself.
"""

import numpy as np

DIMENSIONS = 128
PRIOR_PRECISION = 300
"""Suits standardised features. It is the head's usual penalty, and was chosen on dev."""
TILT = 0.3
"""Worth is divided by this power of the score. It is no part of the theory: it raised AUC on dev."""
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
        rows = np.column_stack([coordinates, np.full(len(scores), INTERCEPT)]) * np.sqrt(scores * (1 - scores))[:, None]
        self.target = rows.T @ rows
        self.covariance = np.linalg.inv(rows[known].T @ rows[known] + PRIOR_PRECISION * np.eye(rows.shape[1]))
        reach = rows[open_] @ self.covariance
        self.variance = np.einsum("ij,ij->i", reach, rows[open_])
        self.influence = np.einsum("ij,ij->i", reach @ self.target, reach)
        self.rows = rows[open_].astype(np.float32)
        self.tilt = np.maximum(scores[open_], 1e-6) ** -TILT

    def worth(self) -> np.ndarray:
        return self.tilt * self.influence / (1 + self.variance)

    def take(self, position: int) -> None:
        """The Sherman-Morrison update S ← S − uuᵀ, carried through to each candidate's two terms."""
        u = self.covariance @ self.rows[position] / np.sqrt(1 + self.variance[position])
        pulled = self.target @ u
        along, across = (self.rows @ vector.astype(np.float32) for vector in (u, self.covariance @ pulled))
        self.variance -= along**2
        self.influence += along * (along * (u @ pulled) - 2 * across)
        self.covariance -= np.outer(u, u)
