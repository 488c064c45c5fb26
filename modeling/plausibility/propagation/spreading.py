"""Label spreading (Zhou, Bousquet, Lal, Weston and Schölkopf) on a graph that joins each pair to its nearest ones."""

import numpy as np
from sklearn.semi_supervised import LabelSpreading

from modeling.plausibility.propagation.pairs import Pairs

NEIGHBOURS = (10, 30)
UNLABELLED = -1


def spreading(labelled: Pairs, wanted: np.ndarray, neighbours: float) -> np.ndarray:
    pairs = labelled.both_ways()
    classes, codes = np.unique(pairs.labels, return_inverse=True)
    rows = pairs.difference(np.r_[pairs.nouns, wanted])
    graph = LabelSpreading(kernel="knn", n_neighbors=min(int(neighbours), len(rows)), max_iter=100)
    return classes[graph.fit(rows, np.r_[codes, np.full(len(wanted), UNLABELLED)]).transduction_[len(pairs) :]]
