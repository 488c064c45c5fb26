"""The graph that a concept split cuts: concepts are nodes, and each triple is an edge."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from datasets.splitting.split import SPLITS, Floats, Integers

FREE = -1


@dataclass(frozen=True)
class Graph:
    """A `placing` of it gives each node a position in `SPLITS`. An edge is kept if its ends are placed alike."""

    heads: Integers
    tails: Integers
    strata: Integers
    """Each edge's combination of predicate and label."""
    pins: Integers
    """For each node, the split that an earlier release gave it, or `FREE`."""

    @property
    def size(self) -> int:
        return len(self.pins)

    @cached_property
    def free(self) -> NDArray[np.bool_]:
        return self.pins == FREE

    @cached_property
    def stratum_count(self) -> int:
        return int(self.strata.max()) + 1

    @cached_property
    def degrees(self) -> Integers:
        return np.bincount(np.concatenate([self.heads, self.tails]), minlength=self.size)

    @cached_property
    def arcs(self) -> tuple[Integers, Integers, Integers]:
        """Source, target and stratum of each edge between two nodes, once in each direction."""
        heads, tails, strata = (part[self.heads != self.tails] for part in (self.heads, self.tails, self.strata))
        return np.concatenate([heads, tails]), np.concatenate([tails, heads]), np.concatenate([strata, strata])

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        sources, targets, _ = self.arcs
        return sparse.csr_array((np.ones_like(sources), (sources, targets)), shape=(self.size, self.size))

    @cached_property
    def loops(self) -> sparse.csr_array:
        """By node and stratum, the edges that are kept wherever the node goes."""
        loop = self.heads == self.tails
        cells = (self.heads[loop], self.strata[loop])
        return sparse.csr_array((np.ones(loop.sum()), cells), shape=(self.size, self.stratum_count))

    def kept_counts(self, placing: Integers) -> Floats:
        """The kept edges by split and stratum."""
        split = placing[self.heads]
        cells, shape = split * self.stratum_count + self.strata, (len(SPLITS), self.stratum_count)
        counts = np.bincount(cells, weights=split == placing[self.tails], minlength=shape[0] * shape[1])
        return counts.reshape(shape).astype(np.float64)

    def without_leaves(self) -> tuple["Graph", Integers]:
        """Merge each free node of one edge into its neighbour, and say where every node went.

        Such a node should always follow its neighbour, and would otherwise hold it back from moving.
        """
        host = np.arange(self.size)
        leaf = (self.degrees == 1) & self.free
        leaf_head = leaf[self.heads]
        leaf_tail = leaf[self.tails] & ~leaf_head
        host[self.heads[leaf_head]] = self.tails[leaf_head]
        host[self.tails[leaf_tail]] = self.heads[leaf_tail]
        remaining, node_of = np.unique(host, return_inverse=True)
        return Graph(node_of[self.heads], node_of[self.tails], self.strata, self.pins[remaining]), node_of
