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

OCCURRENCE = np.dtype([("pair", np.int64), ("address", np.int64)])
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
        self._folder = folder

    def add(self, addresses: Sequence[int], concepts: Sequence[int]) -> None:
        """An entry for each distinct concept of each sentence, in the order of the text."""
        address, concept = np.array(addresses, np.int64), np.array(concepts, np.int64)
        starts = [np.flatnonzero(address[gap:] == address[:-gap]) for gap in range(1, REACH + 1)]
        left = np.concatenate(starts)
        right = np.concatenate([each + gap for gap, each in enumerate(starts, 1)])
        found = np.empty(len(left), OCCURRENCE)
        one, other = concept[left], concept[right]
        found["pair"] = np.minimum(one, other) * len(self._types) + np.maximum(one, other)
        found["address"] = address[left]
        buckets = (found["pair"] % BUCKETS).astype(np.uint8)
        by_bucket = found[np.argsort(buckets, kind="stable")]
        for bucket, part in enumerate(np.split(by_bucket, np.cumsum(np.bincount(buckets)))):
            if len(part):
                with (self._folder / str(bucket)).open("ab") as file:
                    file.write(part.tobytes())

    def most_frequent(self, limit: int) -> Iterator[Cooccurrence]:
        """The most frequent pair of each two types, then the second of each, and so on, so that none is crowded out."""
        kept = np.empty(0, TALLY)
        waiting: list[NDArray[np.void]] = []
        for path in self._folder.iterdir():
            waiting.append(_tally(np.fromfile(path, OCCURRENCE)))
            self.distinct += len(waiting[-1])
            if sum(map(len, waiting)) > limit:
                kept, waiting = self._in_turns(np.concatenate([kept, *waiting]))[:limit], []
        kept = self._in_turns(np.concatenate([kept, *waiting]))[:limit]
        return (
            Cooccurrence(*divmod(pair, len(self._types)), count, addresses[:count].tolist())
            for pair, count, addresses in zip(
                kept["pair"].tolist(), kept["count"].tolist(), kept["addresses"], strict=True
            )
        )

    def _in_turns(self, tallies: NDArray[np.void]) -> NDArray[np.void]:
        one, other = (self._types[each] for each in np.divmod(tallies["pair"], len(self._types) or 1))
        groups = np.minimum(one, other) * len(self._types) + np.maximum(one, other)
        order = np.lexsort((tallies["pair"], tallies["addresses"][:, 0], -tallies["count"], groups))
        ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        return tallies[order[np.argsort(ranks, kind="stable")]]


def _tally(found: NDArray[np.void]) -> NDArray[np.void]:
    found = found[np.lexsort((found["address"], found["pair"]))]
    starts = np.flatnonzero(np.diff(found["pair"], prepend=-1))
    tallies = np.empty(len(starts), TALLY)
    tallies["pair"], tallies["count"] = found["pair"][starts], np.diff(starts, append=len(found))
    tallies["addresses"] = found["address"].take(starts[:, None] + np.arange(SENTENCES_KEPT), mode="clip")
    return tallies
