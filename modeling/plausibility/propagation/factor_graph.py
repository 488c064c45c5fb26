"""The object-pair half of Forbes and Choi's factor graph, solved by loopy belief propagation.

A node is a pair, with the values less, same and more. Seed factors hold the labels. A similarity factor joins two pairs
that share a noun and whose other nouns are near in meaning, and favours equal values. Their verb-frame nodes and
selectional-preference factors need counts from a parsed corpus, and are not here.
"""

import numpy as np
import pandas as pd
from scipy.special import softmax

from modeling.plausibility.propagation.pairs import Pairs
from modeling.plausibility.propagation.regression import fit_logistic

COUPLINGS = (0.05, 0.3, 1)
"""The log of how much a similarity factor favours equal values."""
VALUES = np.array([-1, 0, 1])
NEIGHBOURS = 4
SEED_LOG_ODDS = 8
PASSES = 15
REGRESSION_STRENGTH = 10


def factor_graph(labelled: Pairs, wanted: np.ndarray, coupling: float) -> np.ndarray:
    return _solve(labelled, wanted, np.zeros((len(wanted), len(VALUES))), coupling)


def factor_graph_from_logistic(labelled: Pairs, wanted: np.ndarray, coupling: float) -> np.ndarray:
    """Each unlabelled pair starts from the logistic regression's belief."""
    regression, beliefs = fit_logistic(labelled, REGRESSION_STRENGTH), np.full((len(wanted), len(VALUES)), -np.inf)
    beliefs[:, regression.classes_ + 1] = regression.predict_log_proba(labelled.side_by_side(wanted))
    return _solve(labelled, wanted, beliefs, coupling)


def _solve(labelled: Pairs, wanted: np.ndarray, beliefs: np.ndarray, coupling: float) -> np.ndarray:
    """Each pair is there both ways round, with its values reversed, so its second noun links it too."""
    nouns = np.r_[wanted, labelled.nouns]
    unary = np.r_[beliefs, SEED_LOG_ODDS * (labelled.labels[:, None] == VALUES)]
    nouns, unary = np.r_[nouns, nouns[:, ::-1]], np.r_[unary, unary[:, ::-1]]
    links = _links(labelled.vectors, nouns)
    senders, receivers = np.r_[links, links[:, ::-1]].T
    messages, total = np.zeros((len(senders), len(VALUES))), unary
    for _ in range(PASSES):
        cavity = softmax(total[senders] - np.roll(messages, len(links), axis=0), axis=1)
        messages = (messages + np.log1p(np.expm1(coupling) * cavity)) / 2
        heard = np.column_stack([np.bincount(receivers, each, len(nouns)) for each in messages.T])
        total = unary + heard + np.roll(heard, len(nouns) // 2, axis=0)[:, ::-1]
    return VALUES[total[: len(wanted)].argmax(axis=1)]


def _links(vectors: np.ndarray, nouns: np.ndarray) -> np.ndarray:
    links = [np.empty((0, 2), dtype=int)]
    for members in pd.Series(nouns[:, 0]).groupby(nouns[:, 0]).indices.values():
        nodes = np.asarray(members)
        others = vectors[nouns[nodes, 1]]
        nearest = nodes[np.argsort(-others @ others.T, axis=1)[:, : NEIGHBOURS + 1]]
        links.append(np.column_stack([np.repeat(nodes, nearest.shape[1]), nearest.ravel()]))
    distinct = np.unique(np.sort(np.concatenate(links), axis=1), axis=0)
    return distinct[distinct[:, 0] != distinct[:, 1]]
