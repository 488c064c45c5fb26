"""Adaptive overlap: after an opening that every item gets, each further judgment goes to an item in doubt."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd

from annotation.aggregation.dawid_skene import fit
from annotation.aggregation.votes import UNKNOWN, Codes, Floats, Votes, collect_votes

ROUNDS = 10
VOTE_WEIGHT = 0.3
STEP_SHARE = 0.1
SAMPLE_ITEMS = 200
SAMPLE_SHARE = 0.25


class Poll(NamedTuple):
    """One question's answers so far, as `aggregate` takes them."""

    answers: pd.DataFrame
    options: Sequence[str]
    ordinal: bool = False
    truth: pd.Series | None = None


def allowance(budget: float, items: int) -> int:
    """The judgments that a mean of `budget` an item pays for, the opening and the sample for kappa included."""
    return math.floor(Fraction(str(budget)) * items)


def opening(budget: float, maximum: int) -> int:
    """The judgments that every item gets first."""
    if budget >= maximum:
        return maximum
    return 2 if budget > 2 else 1


def sample_size(budget: float, maximum: int, items: int) -> int:
    """How many random items get the maximum, for kappa. They take at most a quarter of what the opening leaves."""
    first = opening(budget, maximum)
    if first == maximum:
        return items
    spare = allowance(budget, items) - first * items
    return min(SAMPLE_ITEMS, math.floor(SAMPLE_SHARE * spare / (maximum - first)))


def step_size(items: int) -> int:
    """How many judgments to ask for before fitting again."""
    return math.ceil(STEP_SHARE * items)


def next_items(polls: Sequence[Poll], taken: pd.Series, ceiling: pd.Series | int, count: int) -> pd.Index:
    """Up to `count` different items that should get one more judgment, the most doubtful first.

    `taken` holds, by item, the judgments made or already asked for; only its items are chosen, and only those under
    their `ceiling`. An item that still waits for a judgment is not chosen, since that one may settle it.
    """
    doubt, made = np.zeros(len(taken)), np.zeros(len(taken), dtype=int)
    most = pd.Series(ceiling, taken.index).to_numpy()
    for answers, options, ordinal, truth in polls:
        votes = collect_votes(answers, options, ordinal=ordinal, truth=truth)
        position = taken.index.get_indexer(votes.items)
        if (ours := position >= 0).any():
            position, counts = position[ours], votes.counts[ours]
            doubt[position] += np.exp(-_lead(votes)[ours] / _swing(counts, most[position]))
            made[position] = np.maximum(made[position], counts)
    doubt[made == 0] = np.inf
    ready = np.flatnonzero((taken.to_numpy() < most) & (made >= taken.to_numpy()))
    return taken.index[ready[np.lexsort((made[ready], -doubt[ready]))[: max(count, 0)]]]


def _lead(votes: Votes) -> Floats:
    """The log odds of each item's likeliest option, and a little for its lead in plain votes, in case the model
    trusts the wrong people."""
    if len(votes.options) == 1:
        return np.full(len(votes.items), np.inf)
    model = fit(votes, ROUNDS)
    scores, tally = model.held_out_likelihood + model.prior, votes.tally.T
    is_best = np.arange(len(scores))[:, None] == scores.argmax(axis=0)
    odds = scores.max(axis=0) - np.logaddexp.reduce(np.where(is_best, -np.inf, scores), axis=0)
    vote_lead = (tally * is_best).sum(axis=0) - (tally * ~is_best).max(axis=0)
    return np.where(votes.known == UNKNOWN, odds + VOTE_WEIGHT * vote_lead, np.inf)


def _swing(counts: Codes, most: Codes) -> Floats:
    """How far a random walk of unknown drift may yet turn, up to a factor, after `counts` of its `most` steps."""
    return np.sqrt(counts * np.maximum(most - counts, 1) / np.maximum(most, 1))
