"""A first placing, by METIS: few edges cut and sizes near the ratios, with no regard for the mix.

Karypis and Kumar, "A fast and high quality multilevel scheme for partitioning irregular graphs", 1998.
"""

import numpy as np
import pymetis

from datasets.splitting.graph import Graph
from datasets.splitting.split import Floats, Integers

SMALLEST_SIDE = 0.001


def bisect_twice(graph: Graph, shares: Floats, rng: np.random.Generator) -> Integers:
    """Cut off one split at a time. Asked for three parts of a lopsided graph, METIS complains on standard output."""
    placing = np.zeros(graph.size, dtype=np.intp)
    rest = np.arange(graph.size)
    splits = [split for split in np.argsort(-shares, kind="stable") if shares[split]]
    for done, split in enumerate(splits):
        placing[rest] = split
        if split == splits[-1] or len(rest) < 2:
            break
        share = min(float(shares[split] / shares[splits[done:]].sum()), 1 - SMALLEST_SIDE)
        adjacency = graph.adjacency[rest][:, rest]
        sides = pymetis.part_graph(
            2,
            pymetis.CSRAdjacency(adjacency.indptr, adjacency.indices),
            vweights=graph.degrees[rest],
            eweights=adjacency.data if adjacency.nnz else None,
            tpwgts=[share, 1 - share],
            recursive=True,
            options=pymetis.Options(seed=int(rng.integers(2**31 - 1))),
        ).vertex_part
        rest = rest[np.asarray(sides) == 1]
    return np.where(graph.free, placing, graph.pins)
