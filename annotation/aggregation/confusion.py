"""Each worker's confusion matrix, estimated so that a few answers say little and many say all.

There are three levels. The crowd has one matrix. A worker is expected to have the crowd's matrix, tilted by a skill
and by a leaning toward each option, both with normal priors. That expectation is the mean of a Dirichlet prior on each
row of the worker's own matrix. Arrays run over true option, given option and worker, in that order.
"""

import numpy as np

from annotation.aggregation.spread import Spread
from annotation.aggregation.votes import Floats, Votes

# What is assumed before any answer: this accuracy or, on an ordinal scale, this fall in chance with each step.
FIRST_ACCURACY = 0.75
FIRST_DECAY = 0.4
LONG_SCALE = 7
CROWD_PRIOR_ANSWERS = 15
CROWD_PRIOR_ANSWERS_AN_OPTION = 3
WORKER_PRIOR_ANSWERS_AT_UNIT_VARIANCE = 5
# A worker counts in the crowd's matrix as at most this many answers, so that one busy spammer is not the crowd.
FULL_SAY_ANSWERS = 30


class Confusions:
    def __init__(self, votes: Votes, spread: Spread) -> None:
        options, workers = len(votes.options), len(votes.workers)
        steps = np.abs(np.subtract.outer(np.arange(options), np.arange(options)))
        if votes.ordinal:
            self._distance = steps
            self._first = _rows(FIRST_DECAY ** (steps / max(1, options / LONG_SCALE)))
            self.nearness = -steps / max(1, (options - 1) / 2)
        else:
            self._distance = np.sign(steps)
            self._first = _rows(np.where(steps == 0, FIRST_ACCURACY, (1 - FIRST_ACCURACY) / max(1, options - 1)))
            self.nearness = -1.0 * self._distance
        self.crowd = self._first
        self._spread = spread
        self._say = 1 / (1 + np.bincount(votes.worker, votes.is_checked[votes.item]) / FULL_SAY_ANSWERS)
        self._skill = np.zeros(workers)
        self._leaning = np.zeros((options, workers))
        self._expected = self._tilted()

    def update(self, counts: Floats) -> Floats:
        """Move each level one step toward the counts, and return them with the prior's answers added."""
        totals = counts.sum(axis=1, keepdims=True)
        self._update_crowd(counts @ self._say, (totals * self._expected) @ self._say)
        self._update_skill(counts, totals, self._tilted())
        self._update_leaning(counts, totals, self._tilted())
        self._expected = self._tilted()
        return counts + WORKER_PRIOR_ANSWERS_AT_UNIT_VARIANCE / max(self._spread) * self._expected

    def _update_crowd(self, seen: Floats, expected: Floats) -> None:
        """A rare option's row borrows from the others how often answers fall at each distance from the truth."""
        distance = self._distance.ravel()
        at_first = seen.sum(axis=1, keepdims=True) * self._first
        seen_at, first_at = (np.bincount(distance, each.ravel()) + CROWD_PRIOR_ANSWERS for each in (seen, at_first))
        pooled = _rows(self._first * (seen_at / first_at)[self._distance])
        prior = max(CROWD_PRIOR_ANSWERS, CROWD_PRIOR_ANSWERS_AN_OPTION * len(seen))
        self.crowd = _rows(self.crowd * (seen + prior * pooled) / (expected + prior * self.crowd))

    def _update_skill(self, counts: Floats, totals: Floats, expected: Floats) -> None:
        nearness = self.nearness[:, :, None] - (expected * self.nearness[:, :, None]).sum(axis=1, keepdims=True)
        slope, curvature = (counts * nearness).sum(axis=(0, 1)), (totals * expected * nearness**2).sum(axis=(0, 1))
        self._skill += _newton_step(self._skill, self._spread.skill, slope, curvature)

    def _update_leaning(self, counts: Floats, totals: Floats, expected: Floats) -> None:
        slope, curvature = (counts - totals * expected).sum(axis=0), (totals * expected * (1 - expected)).sum(axis=0)
        # All the leanings move at once, and one's rise acts as another's fall: hence twice the curvature.
        self._leaning += _newton_step(self._leaning, self._spread.leaning, slope, 2 * curvature)

    def _tilted(self) -> Floats:
        return _rows(self.crowd[:, :, None] * np.exp(self.nearness[:, :, None] * self._skill + self._leaning))


def _newton_step(value: Floats, variance: float, slope: Floats, curvature: Floats) -> Floats:
    return np.clip((slope - value / variance) / (curvature + 1 / variance), -1, 1)


def _rows(weights: Floats) -> Floats:
    return weights / weights.sum(axis=1, keepdims=True)
