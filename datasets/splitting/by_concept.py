"""The concept split of Qu et al., "Commonsense Knowledge Salience Evaluation with a Benchmark Dataset in E-commerce".

Each concept belongs to one split, and a triple whose two concepts are in different splits is left out.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from datasets.concepts import concepts_of, folded, folded_codes
from datasets.splitting.annealing import anneal
from datasets.splitting.balance import Balance, stratify
from datasets.splitting.bisection import bisect_twice
from datasets.splitting.descent import descend
from datasets.splitting.foresight import with_upcoming
from datasets.splitting.graph import FREE, Graph
from datasets.splitting.split import DEFAULT_RATIOS, LEFT_OUT, SPLITS, Floats, Integers, Split, generator, target_shares


def split_by_concept(
    triples: pd.DataFrame,
    *,
    ratios: Sequence[float] = DEFAULT_RATIOS,
    seed: int = 0,
    fixed: Mapping[str, str] | None = None,
    upcoming: pd.DataFrame | None = None,
) -> Split:
    """Keep as many triples as the ratios and an even mix of predicates and labels allow.

    `fixed` gives the folded concepts that are already placed. `upcoming` triples will join a later split: they are in
    no part of the result, but its concepts are placed so as to keep them too. The order of the rows has no effect.
    """
    shares = target_shares(ratios)
    if triples.empty:
        return Split(pd.Series(index=triples.index, dtype=str), {})
    ends, concepts = folded_codes(pd.concat([triples["subject"], triples["object"]]))
    heads, tails = np.split(ends, 2)
    strata, leanings = stratify([folded_codes(triples[name])[0] for name in ("predicate", "label") if name in triples])
    pins = np.array([SPLITS.index(fixed[each]) if fixed and each in fixed else FREE for each in concepts])
    order = np.lexsort((strata, tails, heads))
    graph, node_of = Graph(heads[order], tails[order], strata[order], pins).without_leaves()

    balance, rng = Balance(shares, leanings), generator(seed)

    if upcoming is not None and graph.free.any() and (whole := with_upcoming(triples, upcoming)) is not None:
        foreseen = split_by_concept(whole, ratios=ratios, seed=seed, fixed=fixed).placements
        wishes = np.array([SPLITS.index(foreseen[each]) if each in foreseen else FREE for each in concepts])
        placing = descend(graph, balance, _start_from(wishes, graph, node_of, shares), rng)[node_of]
    else:
        placing = _best_placing(graph, balance, rng)[node_of]

    names = np.array(SPLITS, dtype=object)[placing]
    kept = placing[heads] == placing[tails]
    rows = pd.Series(np.where(kept, names[heads], LEFT_OUT), index=triples.index, dtype=str)
    return Split(rows, {concepts[node]: names[node] for node in np.union1d(heads[kept], tails[kept])})


def follow_placements(triples: pd.DataFrame, placed: Mapping[str, str]) -> Split:
    """The split that `placed` gives, with no concept added to it."""
    subjects, objects = (folded(triples[side]).map(placed.get).astype(object) for side in ("subject", "object"))
    kept = subjects.notna() & (subjects == objects)
    placements = {concept: placed[concept] for concept in concepts_of(triples[kept])}
    return Split(subjects.where(kept, LEFT_OUT).astype(str), placements)


def _start_from(wishes: Integers, graph: Graph, node_of: Integers, shares: Floats) -> Integers:
    """A node stands for a concept and its leaves, and goes where most of them were foreseen."""
    votes = np.tile(shares / 2, (graph.size, 1))
    np.add.at(votes, (node_of[wishes != FREE], wishes[wishes != FREE]), 1)
    return np.where(graph.free, np.where(shares > 0, votes, -1).argmax(axis=1), graph.pins)


def _best_placing(graph: Graph, balance: Balance, rng: np.random.Generator) -> Integers:
    if not graph.free.any():
        return graph.pins
    first = bisect_twice(graph, balance.shares, rng)
    # Annealing can melt a cut that was good already, so the first placing stays in the running.
    placings = [descend(graph, balance, start, rng) for start in (first, anneal(graph, balance, first, rng))]
    return max(placings, key=lambda placing: float(balance.score(graph.kept_counts(placing))))
