"""Counting exactly which concepts share sentences, with the occurrences kept on disk. No Django here."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SENTENCES_KEPT = 3
REACH = 20
"""A concept pairs with this many of those that follow it, so a long list of words does not make thousands of pairs."""
BUCKETS = 127

TALLY = np.dtype([("pair", np.int64), ("count", np.int64), ("addresses", np.int64, SENTENCES_KEPT)])


class Cooccurrence(NamedTuple):
    first: int
    second: int
    sentences: int
    addresses: list[int]


class PairCounter:
    """Concepts are numbers from 0, and `types` has a number for each. A sentence is known by its address."""

    def __init__(self, types: Sequence[int], folder: Path) -> None:
        self.distinct = 0
        self._types = np.array(types, np.int64)
        self._type_count = max(types, default=0) + 1
        self._folder = folder

    def add(self, addresses: Sequence[int], concepts: Sequence[int]) -> None:
        """An entry for each distinct concept of each sentence, in the order of the text. Addresses only go up."""
        address, concept = np.array(addresses, np.int64), np.array(concepts, np.int64)
        positions = np.arange(len(address))
        partners = np.minimum(np.searchsorted(address, address, side="right") - positions - 1, REACH)
        left = np.repeat(positions, partners)
        right = left + 1 + np.arange(len(left)) - np.repeat(np.cumsum(partners) - partners, partners)
        pairs = _unordered(concept[left], concept[right], len(self._types))
        buckets = (pairs % BUCKETS).astype(np.uint8)
        order = np.argsort(buckets, kind="stable")
        occurrences = np.column_stack([pairs[order], address[left[order]]])
        for bucket, part in enumerate(np.split(occurrences, np.cumsum(np.bincount(buckets)))):
            if len(part):
                with (self._folder / str(bucket)).open("ab") as file:
                    file.write(part.tobytes())

    def most_frequent(self, limit: int) -> Iterator[Cooccurrence]:
        """The most frequent pair of each two types, then the second of each, and so on, so that none is crowded out."""
        kept = np.empty(0, TALLY)
        # For each two types, the highest count that has been dropped. A lower one need not be sorted at all.
        dropped_counts = np.zeros(self._type_count**2, np.int64)
        for path in self._folder.iterdir():
            tallies = _tally(*np.fromfile(path, np.int64).reshape(-1, 2).T)
            self.distinct += len(tallies)
            kept = np.concatenate([kept, tallies[tallies["count"] >= dropped_counts[self._groups(tallies)]]])
            if len(kept) > 2 * limit:
                kept, dropped = np.split(self._in_turns(kept), [limit])
                np.maximum.at(dropped_counts, self._groups(dropped), dropped["count"])
        kept = self._in_turns(kept)[:limit]
        firsts, seconds = np.divmod(kept["pair"], len(self._types))
        columns = firsts.tolist(), seconds.tolist(), kept["count"].tolist(), kept["addresses"]
        return (
            Cooccurrence(first, second, count, addresses[:count].tolist())
            for first, second, count, addresses in zip(*columns, strict=True)
        )

    def _groups(self, tallies: NDArray[np.void]) -> NDArray[np.int64]:
        first, second = np.divmod(tallies["pair"], len(self._types))
        return _unordered(self._types[first], self._types[second], self._type_count)

    def _in_turns(self, tallies: NDArray[np.void]) -> NDArray[np.void]:
        groups = self._groups(tallies)
        order = np.lexsort((tallies["pair"], tallies["addresses"][:, 0], -tallies["count"], groups))
        ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        return tallies[order[np.argsort(ranks, kind="stable")]]


def _unordered(one: NDArray[np.int64], other: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    """One number for two that are below `size`, whichever comes first."""
    return np.minimum(one, other) * size + np.maximum(one, other)


def _tally(pairs: NDArray[np.int64], addresses: NDArray[np.int64]) -> NDArray[np.void]:
    # A stable sort by pair, as a sort of plain numbers, which is several times as fast.
    order = np.sort(pairs // BUCKETS * len(pairs) + np.arange(len(pairs))) % len(pairs)
    pairs, addresses = pairs[order], addresses[order]
    starts = np.flatnonzero(np.diff(pairs, prepend=-1))
    tallies = np.empty(len(starts), TALLY)
    tallies["pair"], tallies["count"] = pairs[starts], np.diff(starts, append=len(pairs))
    tallies["addresses"] = addresses.take(starts[:, None] + np.arange(SENTENCES_KEPT), mode="clip")
    return tallies
