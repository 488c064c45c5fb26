"""Which unlabelled triples to ask about next.

A strategy is a rule that gives each triple of the pool a worth, and a cost for sharing a concept with the batch.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import logit

from projects.errors import Refusal, gettext_noop
from projects.text import fold


@dataclass(frozen=True)
class Pool:
    """What a rule may know about the candidates."""

    scores: np.ndarray
    threshold: float


@dataclass(frozen=True)
class Strategy:
    label: str
    worth: Callable[[Pool], np.ndarray]
    repeat_cost: float = 0
    """The worth that a triple loses each time one of its concepts enters the batch."""


def log_odds(probabilities: np.ndarray | float) -> np.ndarray:
    return np.asarray(logit(np.clip(probabilities, 1e-9, 1 - 1e-9)))


def uncertainty(pool: Pool) -> np.ndarray:
    return -np.abs(log_odds(pool.scores) - log_odds(pool.threshold))


def likely_salience(pool: Pool) -> np.ndarray:
    return pool.scores


def indifference(pool: Pool) -> np.ndarray:
    return np.zeros_like(pool.scores)


DEFAULT_STRATEGY = "learn"
STRATEGIES = {
    "learn": Strategy(gettext_noop("Triples that the model is unsure about"), uncertainty, repeat_cost=0.25),
    "find": Strategy(gettext_noop("Triples that are likely to be salient"), likely_salience),
    "random": Strategy(gettext_noop("A random sample"), indifference),
}


def choose_batch(
    strategy: str, triples: pd.DataFrame, scores: np.ndarray, threshold: float, size: int, seed: int
) -> list[int]:
    """Positions in `triples`, best first. The seed breaks ties."""
    if strategy not in STRATEGIES:
        raise Refusal(
            "There is no strategy “{strategy}”. Choose one of: {available}.",
            strategy=strategy,
            available=", ".join(STRATEGIES),
        )
    rule = STRATEGIES[strategy]
    worth = rule.worth(Pool(np.asarray(scores, dtype=float), threshold))
    return pick_greedily(worth, folded_codes(triples[["subject", "object"]]), rule.repeat_cost, size, seed)


def diverse_batch(triples: pd.DataFrame, size: int, seed: int) -> list[int]:
    """A batch for when there is no model yet: each pick repeats the batch's predicates and concepts the least."""
    concepts = folded_codes(triples[["subject", "object"]])
    predicates = folded_codes(triples[["predicate"]]) + concepts.size
    return pick_greedily(np.zeros(len(triples)), np.hstack([concepts, predicates]), 1, size, seed)


def folded_codes(texts: pd.DataFrame) -> np.ndarray:
    """A number below `texts.size` for each cell, the same wherever the folded text is the same."""
    spelling_codes, spellings = pd.factorize(texts.to_numpy(dtype=object).ravel())
    codes, _ = pd.factorize(np.array([fold(spelling) for spelling in spellings], dtype=object))
    return codes[spelling_codes].reshape(texts.shape)


def pick_greedily(worth: np.ndarray, traits: np.ndarray, repeat_cost: float, size: int, seed: int) -> list[int]:
    """Take the row of most worth, charge every row that shares one of its traits, and repeat."""
    size = min(size, len(worth))
    if size <= 0:
        return []
    shuffled = np.random.default_rng(seed).permutation(len(worth))
    worth, traits = worth[shuffled], traits[shuffled]
    if not repeat_cost:
        return shuffled[np.argsort(-worth, kind="stable")[:size]].tolist()

    rows = np.indices(traits.shape)[0]
    holders = csr_array((np.ones(traits.size), (traits.ravel(), rows.ravel())))
    picks = []
    for _ in range(size):
        best = worth.argmax()
        picks.append(int(shuffled[best]))
        worth[best] = -np.inf
        for trait in set(traits[best]):
            worth[holders.indices[holders.indptr[trait] : holders.indptr[trait + 1]]] -= repeat_cost
    return picks
