"""The bins of nouns that nobody has binned, and which nouns to bin next.

Kernel ridge regression places a noun on the scale. An ordinal regression turns that place into a chance for each bin.
It is fitted to places predicted with the noun itself left out, so its confidence is what holds for new nouns.
"""

import numpy as np

from modeling.plausibility.propagation.ordinal import OrdinalRegression

SHARPNESS = 1.5
NOISE = 0.05
MOST_EXAMPLES = 2_000
MOST_CANDIDATES = 3_000
LINK_STRENGTH = 10


def similarity(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.exp(SHARPNESS * (first.astype(float) @ second.T - 1))


class BinPredictor:
    def __init__(self, vectors: np.ndarray, places: np.ndarray) -> None:
        sample = np.random.default_rng(0).permutation(len(places))[:MOST_EXAMPLES]
        self.vectors, places = vectors[sample], places[sample]
        standard = (places - places.mean()) / (places.std() or 1)
        precision = np.linalg.inv(similarity(self.vectors, self.vectors) + NOISE * np.eye(len(places)))
        self.weights = precision @ standard
        left_out = (standard - self.weights / precision.diagonal())[:, None]
        # With a handful of nouns, leaving one out pushes its prediction the wrong way, and the link would turn over.
        informative = left_out[:, 0] @ standard > 0
        self.link = OrdinalRegression(left_out * informative, places, LINK_STRENGTH)

    def chances(self, vectors: np.ndarray) -> np.ndarray:
        return self.link.chances((similarity(vectors, self.vectors) @ self.weights)[:, None])

    def expected(self, vectors: np.ndarray) -> np.ndarray:
        return self.chances(vectors) @ self.link.classes

    def likeliest(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each noun's bin, and the chance that people would choose it."""
        chances = self.chances(vectors)
        return self.link.classes[chances.argmax(axis=1)], chances.max(axis=1)


def least_certain(vectors: np.ndarray, uses: np.ndarray, binned: np.ndarray, count: int) -> list[int]:
    """Places in `vectors`, most needed first. `uses` counts each noun's events, and `binned` has vectors too.

    Each pick is the noun whose bins would remove most variance from the predicted bins, summed over all the nouns'
    uses. A pick lowers its neighbours' variance, so a batch does not fill with near synonyms.
    """
    candidates = np.argsort(-uses, kind="stable")[: max(MOST_CANDIDATES, count)]
    vectors, weights, binned = vectors[candidates], uses[candidates].astype(float), binned[:MOST_EXAMPLES]
    across = similarity(binned, vectors)
    known = similarity(binned, binned) + NOISE * np.eye(len(binned))
    covariance = similarity(vectors, vectors) - across.T @ np.linalg.solve(known, across)
    covariance[np.diag_indices_from(covariance)] += NOISE
    reach, variance = weights @ covariance**2, covariance.diagonal().copy()
    factors, picks = np.zeros((min(count, len(vectors)), len(vectors))), list[int]()
    for turn in range(len(factors)):
        worth = reach / np.maximum(variance, NOISE)
        worth[picks] = -np.inf
        picks.append(best := int(worth.argmax()))
        earlier = factors[:turn]
        factor = (covariance[best] - earlier[:, best] @ earlier) / np.sqrt(variance[best])
        pulled = weights * factor
        reach += factor * (factor * (pulled @ factor) - 2 * (covariance @ pulled - (earlier @ pulled) @ earlier))
        variance -= factor**2
        factors[turn] = factor
    return candidates[picks].tolist()
