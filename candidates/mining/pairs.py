"""Matching a project's concepts in all of its text, afresh whenever either changes."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from candidates.matching import Matcher
from candidates.mining.cooccurrence import PairCounter
from candidates.models import Concept, Pair, TextBlock, TextFile
from projects.database import copy_rows, refresh_statistics
from projects.errors import gettext_noop
from projects.progress import Progress
from projects.tables.streaming import batched
from projects.text import fold

MAX_PAIRS = 200_000
BLOCKS_AT_ONCE = 20


class Repeats:
    """Remembers eight bytes of each sentence."""

    def __init__(self) -> None:
        self._seen = np.empty(0, np.int64)

    def first_seen(self, sentences: Sequence[str]) -> list[int]:
        """The positions of those that have not come before."""
        hashes, positions = np.unique([hash(fold(sentence)) for sentence in sentences], return_index=True)
        places = np.searchsorted(self._seen, hashes)
        is_new = places == np.searchsorted(self._seen, hashes, side="right")
        self._seen = np.insert(self._seen, places[is_new], hashes[is_new])
        return np.sort(positions[is_new]).tolist()


def concepts_of(project_id: int) -> list[tuple[str, str]]:
    """Names and types. A pair's first concept is the one that comes first here."""
    concepts = Concept.objects.filter(project=project_id).order_by("pk").values_list("name", "type")
    return sorted(concepts, key=lambda concept: concept[1])


def match_text(project_id: int, progress: Progress) -> dict[str, int]:
    concepts = concepts_of(project_id)
    numbers = {name: number for number, (name, _) in enumerate(concepts)}
    types = {name: number for number, name in enumerate(dict.fromkeys(each for _, each in concepts))}
    matcher, sentences, with_a_pair = Matcher(numbers), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        counter = PairCounter([types[each] for _, each in concepts], Path(folder))
        for batch in _distinct_sentences(project_id, progress):
            addresses: list[int] = []
            found: list[int] = []
            for address, sentence in batch:
                named = matcher.concepts_in(sentence)
                if len(named) > 1:
                    with_a_pair += 1
                    found += map(numbers.__getitem__, named)
                    addresses += [address] * len(named)
            counter.add(addresses, found)
            sentences += len(batch)
        progress(gettext_noop("Counting pairs"), 0.8)
        pairs = counter.most_frequent(MAX_PAIRS)
    progress(gettext_noop("Storing pairs"), 0.9)
    Pair.objects.filter(project=project_id).delete()
    rows = (
        (project_id, *concepts[pair.first], *concepts[pair.second], pair.sentences, json.dumps(pair.addresses))
        for pair in pairs
    )
    copy_rows(Pair, ["project_id", "first", "first_type", "second", "second_type", "count", "addresses"], rows)
    refresh_statistics(Pair)
    return {
        "concepts": len(concepts),
        "sentences": sentences,
        "sentences_with_a_pair": with_a_pair,
        "pairs": counter.distinct,
        "pairs_kept": min(counter.distinct, MAX_PAIRS),
    }


def _distinct_sentences(project_id: int, progress: Progress) -> Iterator[list[tuple[int, str]]]:
    """Batches of addresses and sentences. At the end, each file is told how many came from it."""
    ids = list(TextBlock.objects.filter(file__project=project_id).order_by("pk").values_list("pk", flat=True))
    repeats, new = Repeats(), Counter[int]()
    for done, some_ids in enumerate(batched(ids, BLOCKS_AT_ONCE)):
        progress(gettext_noop("Matching concepts"), 0.8 * done * BLOCKS_AT_ONCE / len(ids))
        blocks = TextBlock.objects.filter(pk__any=some_ids).order_by("pk").defer("rows")
        places = [
            (block.file_id, address, sentence)
            for block in blocks
            for address, sentence in enumerate(block.sentences, block.pk * TextBlock.SIZE)
        ]
        fresh = [places[position] for position in repeats.first_seen([sentence for *_, sentence in places])]
        new.update(file for file, *_ in fresh)
        yield [(address, sentence) for _, address, sentence in fresh]
    for file in TextFile.objects.filter(project=project_id):
        file.new_sentences = new[file.pk]
        file.save(update_fields=["new_sentences"])
