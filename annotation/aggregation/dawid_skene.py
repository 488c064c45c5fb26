"""Dawid and Skene's model of annotators, with each confusion matrix drawn toward the crowd's."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from annotation.aggregation.votes import Floats, Votes

ROUNDS = 20
STRENGTH = 6


@dataclass(frozen=True)
class Fit:
    posterior: Floats
    """Items by options."""
    confusion: Floats
    """Workers by true options by given options."""


def fit(votes: Votes) -> Fit:
    size, workers = len(votes.options), len(votes.workers)
    cells = sparse.csr_array(
        (np.ones(len(votes.item)), (votes.item, votes.worker * size + votes.option)),
        shape=(len(votes.items), workers * size),
    )
    known = votes.known >= 0
    posterior = votes.tally / votes.tally.sum(axis=1, keepdims=True)
    posterior[known] = np.eye(size)[votes.known[known]]
    for _ in range(ROUNDS):
        counts = (cells.T @ posterior).reshape(workers, size, size)
        crowd = counts.sum(axis=0) + 1 + 8 * np.eye(size)
        confusion = counts + STRENGTH * crowd / crowd.sum(axis=0)
        confusion /= confusion.sum(axis=1, keepdims=True)
        score = cells @ np.log(confusion).reshape(-1, size) + np.log(posterior[~known].sum(axis=0) + 20)
        posterior = np.exp(score - score.max(axis=1, keepdims=True))
        posterior /= posterior.sum(axis=1, keepdims=True)
        posterior[known] = np.eye(size)[votes.known[known]]
    return Fit(posterior, confusion.transpose(0, 2, 1))
