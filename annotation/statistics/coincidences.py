"""Which labels meet on one item. Krippendorff, "Computing Krippendorff's Alpha-Reliability", 2011."""

import numpy as np

from annotation.statistics.ratings import Floats, Integers, Ratings


def coincidences(ratings: Ratings) -> Floats:
    """Row c, column k: the ratings c, each shared out over the labels k that its item's other ratings give."""
    weight = ratings.paired / np.maximum(ratings.per_item - 1, 1)
    pairs = (ratings.tally.T @ ratings.tally.multiply(weight[:, None])).toarray()
    return np.maximum(pairs - np.diag(ratings.tally.T @ weight), 0)


def items_with_both(ratings: Ratings) -> Integers:
    """Row c, column k: the items that got both labels. On the diagonal, those that got the label twice."""
    given = (ratings.tally > 0).astype(np.intp)
    counts = (given.T @ given).toarray()
    np.fill_diagonal(counts, (ratings.tally > 1).sum(axis=0))
    return counts


def distinction(matrix: Floats, first: int, second: int) -> float:
    """Kappa among the pairs of ratings that give only these two labels, which have met at least once."""
    mixed = matrix[first, second]
    firsts, seconds = matrix[first, first] + mixed, matrix[second, second] + mixed
    return float(1 - mixed * (firsts + seconds) / (firsts * seconds))
