"""How much workers differ, by empirical Bayes. Where they do not, the model has no business preferring some."""

from typing import NamedTuple

import numpy as np

from annotation.aggregation.votes import Floats, Votes

VARIANCES = np.geomspace(0.001, 0.5, 16)
# Slopes taken where workers are alike understate large differences, since the poor workers blur the truth there.
UNDERSTATEMENT = 1.5


class Spread(NamedTuple):
    """Variances between workers, in log odds. By default, workers are alike."""

    skill: float = 1e-5
    leaning: float = 1e-5


def measure_spread(votes: Votes, posterior: Floats, crowd: Floats, nearness: Floats) -> Spread:
    """`posterior` and the matrix `crowd` were fitted with workers alike.

    Each answer has a slope: that of its log likelihood in the worker's skill, or leaning. If workers really are alike,
    one worker's slopes are uncorrelated. Their correlation gives each variance a likelihood, and the prior is
    log-uniform.
    """
    checked = votes.is_checked[votes.item]
    if not checked.any():
        return Spread()
    item, option = votes.item[checked], votes.option[checked]
    worker = np.unique_inverse(votes.worker[checked]).inverse_indices
    answers = np.bincount(worker)

    def log_likelihood(slope: Floats) -> Floats:
        slope = slope - slope.mean()
        information = max(np.mean(slope**2), 1e-9)
        products = (np.bincount(worker, slope) ** 2 - np.bincount(worker, slope**2)) / information
        scatter = answers + VARIANCES[:, None] * information * answers * (answers - 1)
        return -(np.log(scatter) + (answers + products) / scatter).sum(axis=1) / 2

    nearness = nearness - (crowd * nearness).sum(axis=1, keepdims=True)
    skill = log_likelihood((nearness.T @ posterior)[option, item])
    expected = crowd.T @ posterior
    leanings = [log_likelihood((option == given) - chance[item]) for given, chance in enumerate(expected)]
    # The leanings have one degree of freedom fewer than there are options.
    free = max(1, len(crowd) - 1) / len(crowd)
    return Spread(_posterior_mean(skill), free * _posterior_mean(free * np.sum(leanings, axis=0)))


def _posterior_mean(log_likelihood: Floats) -> float:
    return UNDERSTATEMENT * float(np.average(VARIANCES, weights=np.exp(log_likelihood - log_likelihood.max())))
