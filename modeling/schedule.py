"""Which examples the training loop sees at each step, and at what rate. Needs no torch."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

OnStep = Callable[[int, int, float], None]
"""Told the step just made (from 1), the number of steps, and the step's loss. A resumed run skips earlier steps."""

WARM_UP_SHARE = 0.1
# Examples are sorted by length only within a pool, so that batches differ from epoch to epoch.
BATCHES_PER_POOL = 50


def ignore_step(step: int, steps: int, loss: float) -> None:
    """The `OnStep` of a run that nobody watches."""


@dataclass(frozen=True)
class Schedule:
    epochs: float
    batch_size: int
    learning_rate: float
    max_steps: int | None = None
    seed: int = 0

    def steps(self, examples: int) -> int:
        steps = math.ceil(self.epochs * math.ceil(examples / self.batch_size))
        return min(steps, self.max_steps or steps)

    def batches(self, lengths: Sequence[int], epoch: int) -> list[list[int]]:
        """Every example once, in batches of similar length."""
        chance = np.random.default_rng([self.seed, epoch])
        order, pool_size = chance.permutation(len(lengths)).tolist(), BATCHES_PER_POOL * self.batch_size
        batches = []
        for start in range(0, len(order), pool_size):
            pool = sorted(order[start : start + pool_size], key=lengths.__getitem__)
            batches += [pool[first : first + self.batch_size] for first in range(0, len(pool), self.batch_size)]
        return [batches[place] for place in chance.permutation(len(batches))]


def rate_factor(step: int, steps: int) -> float:
    """A linear rise, then a linear fall. `step` counts from 0."""
    warm_up = math.ceil(WARM_UP_SHARE * steps)
    return min((step + 1) / warm_up, (steps - step) / (steps - warm_up + 1))
