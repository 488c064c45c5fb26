import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from candidates.mining.cooccurrence import SENTENCES_KEPT, PairCounter

sentences = st.lists(st.lists(st.integers(0, 11), unique=True, max_size=6), max_size=12)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(sentences, sentences, st.integers(1, 70))
def test_the_kept_pairs_are_the_most_frequent_with_exact_counts_and_first_sentences(early, late, limit):
    expected = defaultdict(list)
    for address, concepts in enumerate(early + late):
        for pair in combinations(sorted(concepts), 2):
            expected[pair].append(address)
    with tempfile.TemporaryDirectory() as folder:
        counter = PairCounter([0] * 12, Path(folder))
        for start, batch in ((0, early), (len(early), late)):
            entries = [(address, each) for address, concepts in enumerate(batch, start) for each in concepts]
            counter.add([address for address, _ in entries], [each for _, each in entries])
        kept = list(counter.most_frequent(limit))
    assert counter.distinct == len(expected)
    assert [pair.sentences for pair in kept] == sorted(map(len, expected.values()), reverse=True)[:limit]
    for first, second, count, addresses in kept:
        assert (count, addresses) == (len(expected[first, second]), expected[first, second][:SENTENCES_KEPT])
