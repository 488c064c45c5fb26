"""The last step: move single concepts for as long as the exact score rises. Prices only approximate it."""

import numpy as np

from datasets.splitting.balance import Balance
from datasets.splitting.graph import Graph
from datasets.splitting.split import SPLITS, Floats, Integers

MOST_ROUNDS = 40
NODES_A_ROUND = 2_000
NEGLIGIBLE_GAIN = 1e-9


def descend(graph: Graph, balance: Balance, start: Integers, rng: np.random.Generator) -> Integers:
    placing = start.copy()
    for _ in range(MOST_ROUNDS):
        if not _improve(graph, balance, placing, _loosest_nodes(graph, placing, rng)):
            break
    return placing


def _loosest_nodes(graph: Graph, placing: Integers, rng: np.random.Generator) -> Integers:
    """The free nodes that would lose the fewest edges by moving."""
    neighbours = graph.adjacency @ np.eye(len(SPLITS))[placing]
    here = (np.arange(graph.size), placing)
    staying = neighbours[here]
    neighbours[here] = 0
    loss = staying - neighbours.max(axis=1) + rng.random(graph.size)
    free = np.flatnonzero(graph.free)
    return np.sort(free[np.argsort(loss[free])[:NODES_A_ROUND]])


def _improve(graph: Graph, balance: Balance, placing: Integers, nodes: Integers) -> bool:
    """Make the moves of these nodes that help, best first. Says whether there was one."""
    changes = _changes(graph, placing, nodes)
    counts = graph.kept_counts(placing)
    score = balance.score(counts)
    gains = np.where(balance.shares > 0, balance.score(counts + changes) - score, 0)
    stale = np.zeros(graph.size, dtype=bool)
    starts, neighbours = graph.adjacency.indptr, graph.adjacency.indices
    for move in np.argsort(-gains, axis=None, kind="stable")[: (gains > NEGLIGIBLE_GAIN).sum()]:
        position, split = divmod(move, len(SPLITS))
        node, after = nodes[position], counts + changes[position, split]
        if not stale[node] and (new_score := balance.score(after)) > score + NEGLIGIBLE_GAIN:
            placing[node], counts, score = split, after, new_score
            stale[node] = stale[neighbours[starts[node] : starts[node + 1]]] = True
    return bool(stale.any())


def _changes(graph: Graph, placing: Integers, nodes: Integers) -> Floats:
    """By node and destination, what the move would add to the table of kept edges."""
    sources, targets, strata = graph.arcs
    ours = np.isin(sources, nodes)
    keeps = np.repeat(graph.loops[nodes].toarray()[:, np.newaxis], len(SPLITS), axis=1)
    np.add.at(keeps, (np.searchsorted(nodes, sources[ours]), placing[targets[ours]], strata[ours]), 1)
    if_placed = np.eye(len(SPLITS))[:, :, np.newaxis] * keeps[:, np.newaxis]
    return if_placed - if_placed[np.arange(len(nodes)), placing[nodes]][:, np.newaxis]
