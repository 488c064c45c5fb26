"""Which unlabelled rows to ask about next. A strategy is a rule that gives each candidate a worth."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from modeling.selection.variance_reduction import VarianceReduction
from projects.errors import Refusal, gettext_noop
from projects.text import fold

# Encoding 10,000 triples takes minutes on a CPU, and 200,000 an hour.
FIRST_CANDIDATES = 10_000
CANDIDATES_PER_PICK = 10
MOST_CANDIDATES = 50_000


@dataclass(frozen=True)
class Pool:
    """What a rule may know. `known` and `open` are positions in the arrays."""

    scores: np.ndarray
    """The model's probability that each row is positive."""
    coordinates: Callable[[], np.ndarray]
    """Gives `principal_coordinates` of the standardised features under the model's linear head."""
    known: np.ndarray
    """The rows that have a label, or await one."""
    open: np.ndarray
    """The candidates."""


class Rule(Protocol):
    def worth(self) -> np.ndarray:
        """Of each candidate, given those taken so far."""

    def take(self, position: int) -> None: ...


@dataclass(frozen=True)
class Fixed:
    """A worth that does not depend on the rest of the batch."""

    values: np.ndarray

    def worth(self) -> np.ndarray:
        return self.values

    def take(self, position: int) -> None:
        pass


class Spread:
    """A candidate loses `cost` of its worth each time one of its traits, such as a concept, enters the batch."""

    def __init__(self, values: np.ndarray, traits: np.ndarray, cost: float) -> None:
        self.values, self.traits, self.cost = values.astype(float), traits, cost
        self.holders = csr_array((np.ones(traits.size), (traits.ravel(), np.indices(traits.shape)[0].ravel())))

    def worth(self) -> np.ndarray:
        return self.values

    def take(self, position: int) -> None:
        for trait in set(self.traits[position]):
            self.values[self.holders.indices[self.holders.indptr[trait] : self.holders.indptr[trait + 1]]] -= self.cost


@dataclass(frozen=True)
class Strategy:
    label: str
    summary: str
    rule: Callable[[Pool], Rule] | None
    """None draws at random, and so needs no candidate scored."""


DEFAULT_STRATEGY = "learn"
STRATEGIES = {
    "learn": Strategy(
        gettext_noop("Learn"),
        gettext_noop("The items that the model expects to learn most from."),
        lambda pool: VarianceReduction(pool.coordinates(), pool.scores, pool.known, pool.open),
    ),
    "find": Strategy(
        gettext_noop("Find"),
        gettext_noop("The items that the model scores highest, to fill a knowledge base."),
        lambda pool: Fixed(pool.scores[pool.open]),
    ),
    "uncertain": Strategy(
        gettext_noop("Uncertain"),
        gettext_noop("The items whose scores are nearest one half."),
        lambda pool: Fixed(-np.abs(pool.scores[pool.open] - 0.5)),
    ),
    "random": Strategy(gettext_noop("Random"), gettext_noop("A random sample, to compare with."), None),
}


def strategy_named(name: str, strategies: Mapping[str, Strategy] = STRATEGIES) -> Strategy:
    if name not in strategies:
        raise Refusal(
            "There is no strategy “{strategy}”. Choose one of: {available}.",
            strategy=name,
            available=", ".join(strategies),
        )
    return strategies[name]


def choose_batch(strategy: Strategy, pool: Callable[[], Pool], candidates: int, size: int, seed: int) -> list[int]:
    """Positions among the candidates, best first. `pool` is called only if the strategy looks at it."""
    if strategy.rule is None or not candidates:
        return np.random.default_rng(seed).permutation(candidates)[:size].tolist()
    scored = pool()
    # The products are small, and on a busy machine more threads spend their time waiting for each other.
    with threadpool_limits(1):
        return pick_greedily(strategy.rule(scored), size)


def diverse_batch(rows: pd.DataFrame, size: int, seed: int) -> list[int]:
    """A batch for when there is no model yet: each pick repeats the batch's predicates and concepts the least."""
    if rows.empty:
        return []
    shuffled = np.random.default_rng(seed).permutation(len(rows))
    concepts = folded_codes(rows[["subject", "object"]])
    traits = np.hstack([concepts, folded_codes(rows.filter(["predicate"])) + concepts.size])
    return shuffled[pick_greedily(Spread(np.zeros(len(rows)), traits[shuffled], 1), size)].tolist()


def pick_greedily(rule: Rule, size: int) -> list[int]:
    barred, picks = np.zeros(len(rule.worth())), []
    for _ in range(min(size, len(barred))):
        picks.append(best := int((rule.worth() + barred).argmax()))
        barred[best] = -np.inf
        rule.take(best)
    return picks


def folded_codes(texts: pd.DataFrame) -> np.ndarray:
    """A number below `texts.size` for each cell, the same wherever the folded text is the same."""
    spelling_codes, spellings = pd.factorize(texts.to_numpy(dtype=object).ravel())
    codes, _ = pd.factorize(np.array([fold(spelling) for spelling in spellings], dtype=object))
    return codes[spelling_codes].reshape(texts.shape)


def candidates_of(pool: pd.DataFrame, size: int, chosen_before: int) -> pd.DataFrame:
    """The part of a large pool that a round scores: a random sample that grows with each round, and so stays cached."""
    shuffled = pool.iloc[np.argsort(pd.util.hash_array(pool.index.to_numpy()))]
    return shuffled.head(FIRST_CANDIDATES + CANDIDATES_PER_PICK * (size + chosen_before)).tail(MOST_CANDIDATES)
