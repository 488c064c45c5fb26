"""Simulated annealing over single concepts, with prices that steer it to the ratios and to an even mix.

Kirkpatrick, Gelatt and Vecchi, "Optimization by simulated annealing", 1983. The prices are the multipliers of
Hestenes, "Multiplier and gradient methods", 1969. Under prices a node's choice depends on its neighbours alone,
so thousands of nodes are redrawn in one array operation.
"""

import numpy as np

from datasets.splitting.balance import MIX_TOLERANCE, SIZE_TOLERANCE, Balance
from datasets.splitting.graph import Graph
from datasets.splitting.split import SPLITS, Floats, Integers

FEWEST_SWEEPS, MOST_SWEEPS = 60, 800
HOTTEST, COLDEST = 0.6, 0.05
BLOCKS = 8
"""Prices are adjusted after each. If all nodes answered to one price, they would swing between the splits."""

SIZE_STIFFNESS, MIX_STIFFNESS = 5.0, 8.0
PRICE_LEARNING_RATE = 0.01
LOWEST_PRICE = 0.05
"""Above zero, so that no edge is cut for the sake of cutting it."""
LARGEST_MULTIPLIER = 3.0


def anneal(graph: Graph, balance: Balance, start: Integers, rng: np.random.Generator) -> Integers:
    """The best placing met while cooling. The number of sweeps depends on the graph, never on the clock."""
    movable = rng.permutation(np.flatnonzero(graph.free))
    blocks = [Block(graph, np.sort(nodes)) for nodes in np.array_split(movable, BLOCKS) if len(nodes)]
    prices = Prices(balance)
    placing, counts = start.copy(), graph.kept_counts(start)
    best, best_score = start, -np.inf
    for temperature in np.linspace(HOTTEST, COLDEST, np.clip(4 * len(movable), FEWEST_SWEEPS, MOST_SWEEPS)):
        for block in blocks:
            placing[block.nodes] = block.redraw(placing, prices.adjust(counts), temperature, balance.shares, rng)
            counts = graph.kept_counts(placing)
        if (score := float(balance.score(counts))) > best_score:
            best, best_score = placing.copy(), score
    return best


class Prices:
    """What a kept edge is worth, by split and stratum: more where such edges are short, less where they abound."""

    def __init__(self, balance: Balance) -> None:
        self.balance = balance
        self.size_multipliers = np.zeros(len(SPLITS))
        self.mix_multipliers = np.zeros((len(SPLITS), balance.leanings.shape[1]))

    def adjust(self, counts: Floats) -> Floats:
        balance = self.balance
        size = _pressure(self.size_multipliers, balance.size_gaps(counts), SIZE_STIFFNESS, SIZE_TOLERANCE)
        mix = _pressure(self.mix_multipliers, balance.mix_gaps(counts), MIX_STIFFNESS, MIX_TOLERANCE)
        self.size_multipliers += PRICE_LEARNING_RATE * (size - self.size_multipliers)
        self.mix_multipliers += PRICE_LEARNING_RATE * (mix - self.mix_multipliers)
        by_split = 1 - size + size @ balance.shares + MIX_TOLERANCE * np.abs(mix).sum(axis=1)
        return np.maximum(by_split[:, np.newaxis] - mix @ balance.leanings.T, LOWEST_PRICE)


def _pressure(multipliers: Floats, gaps: Floats, stiffness: float, tolerance: float) -> Floats:
    """Grows while a gap is beyond the tolerance, and fades to zero while it is within."""
    push = multipliers + stiffness * gaps
    return np.sign(push) * (np.abs(push) - stiffness * tolerance).clip(0, LARGEST_MULTIPLIER)


class Block:
    """Nodes that are redrawn together."""

    def __init__(self, graph: Graph, nodes: Integers) -> None:
        sources, targets, strata = graph.arcs
        ours = np.isin(sources, nodes)
        self.nodes = nodes
        self.sources, self.targets, self.strata = np.searchsorted(nodes, sources[ours]), targets[ours], strata[ours]
        self.loops = graph.loops[nodes]
        # At one temperature for all, the hubs would freeze long before the rest has taken shape.
        self.heat = np.sqrt(np.bincount(self.sources, minlength=len(nodes)) + self.loops.sum(axis=1))

    def redraw(
        self, placing: Integers, worth: Floats, temperature: float, shares: Floats, rng: np.random.Generator
    ) -> Integers:
        """A split for each node, the likelier the more its kept edges would be worth there."""
        count, theirs = len(self.nodes), placing[self.targets]
        arc_worth = worth.take(theirs * worth.shape[1] + self.strata)
        gains = np.bincount(theirs * count + self.sources, weights=arc_worth, minlength=len(SPLITS) * count)
        logits = (gains.reshape(-1, count) + (self.loops @ worth.T).T) / (temperature * self.heat)
        logits[shares == 0] = -np.inf
        train, dev, test = np.exp(logits - logits.max(axis=0))
        draw = rng.random(count) * (train + dev + test)
        return (draw >= train).astype(np.intp) + (draw >= train + dev)
