"""Dawid and Skene's model, fitted by expectation and maximisation: an item has one true option, and each worker
answers through a confusion matrix of their own. `confusion.py` has the priors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from annotation.aggregation.confusion import Confusions
from annotation.aggregation.spread import Spread, measure_spread
from annotation.aggregation.votes import UNKNOWN, Floats, Votes
from projects.errors import TooLarge

MAX_CONFUSION_CELLS = 10_000_000
ROUNDS = 40
ALIKE_ROUNDS = 3
TOLERANCE = 1e-4
SHARE_PRIOR_ITEMS = 40
SHARE_FLOOR_ITEMS = 2


@dataclass(frozen=True)
class Fit:
    votes: Votes
    likelihood: Floats
    """Logarithms, by option and item."""
    prior: Floats
    """One column: the logarithms, up to a constant, of the options' shares among the items of unknown truth."""
    posterior: Floats
    counts: Floats
    """By true option, given option and worker, the prior's answers included."""
    weights: Floats
    """What each item's votes added to `counts`, by true option."""

    @property
    def confusion(self) -> Floats:
        """Chances, by worker, true option and given option."""
        return (self.counts / self.counts.sum(axis=1, keepdims=True)).transpose(2, 0, 1)

    @cached_property
    def held_out_likelihood(self) -> Floats:
        """`likelihood` with each item's own votes taken out of its voters' counts, so that none vouches for itself."""
        item, worker, option = self.votes.item, self.votes.worker, self.votes.option
        rows = []
        for counts, weights in zip(self.counts, self.weights, strict=True):
            own = weights[item]
            chance = np.maximum(counts[option, worker] - own, 1e-12) / (counts.sum(axis=0)[worker] - own)
            rows.append(np.bincount(item, np.log(chance)))
        return np.array(rows)


def fit(votes: Votes, rounds: int = ROUNDS) -> Fit:
    options, workers = len(votes.options), len(votes.workers)
    if workers * options**2 > MAX_CONFUSION_CELLS:
        raise TooLarge(
            "{workers} workers and {options} options are too many for the model of annotators: workers × options × "
            "options may be at most {limit}. Use the majority rule.",
            workers=f"{workers:,}",
            options=f"{options:,}",
            limit=f"{MAX_CONFUSION_CELLS:,}",
        )
    alike = Confusions(votes, Spread())
    spread = measure_spread(votes, _iterate(votes, alike, ALIKE_ROUNDS).posterior, alike.crowd, alike.nearness)
    return _iterate(votes, Confusions(votes, spread), rounds)


def _iterate(votes: Votes, confusions: Confusions, rounds: int) -> Fit:
    options, workers, items = len(votes.options), len(votes.workers), len(votes.items)
    cell, starts = votes.option * workers + votes.worker, np.concatenate([[0], votes.counts.cumsum()])
    cells_of_item = sparse.csr_array((np.ones(len(cell)), cell, starts), shape=(items, options * workers))
    items_of_cell = cells_of_item.T

    known = np.flatnonzero(votes.known != UNKNOWN)
    truths = np.eye(options)[:, votes.known[known]]
    posterior = np.ascontiguousarray(votes.tally.T) / votes.counts
    posterior[:, known] = truths
    # A lone vote on an item of unknown truth can only agree with itself, so it teaches nothing.
    teaches = votes.is_checked.astype(float)
    sets_shares = teaches * (votes.known == UNKNOWN)
    vote_shares = posterior @ sets_shares / max(1, sets_shares.sum())

    for _ in range(rounds):
        weights = posterior * teaches
        counts = confusions.update((items_of_cell @ weights.T).T.reshape(options, options, workers))
        chances = np.log(counts / counts.sum(axis=1, keepdims=True)).reshape(options, -1)
        likelihood = np.ascontiguousarray((cells_of_item @ chances.T).T)
        prior = np.log(posterior @ sets_shares + SHARE_PRIOR_ITEMS * vote_shares + SHARE_FLOOR_ITEMS)[:, None]
        before, posterior = posterior, normalised(likelihood + prior)
        posterior[:, known] = truths
        if np.abs(posterior - before).sum() < TOLERANCE * items:
            break
    return Fit(votes, likelihood, prior, posterior, counts, weights)


def normalised(logarithms: Floats) -> Floats:
    """Chances that sum to one down each column."""
    chances = np.exp(logarithms - logarithms.max(axis=0))
    return chances / chances.sum(axis=0)
