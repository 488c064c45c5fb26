import time
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.strategies import STRATEGIES, choose_batch, diverse_batch
from projects.errors import Refusal


def frame(rows):
    """Indexed unlike its positions, as a filtered pool is."""
    return pd.DataFrame(rows, columns=["subject", "predicate", "object"], index=range(len(rows), 0, -1))


def unrelated(count):
    return frame([(f"s{n}", "p", f"o{n}") for n in range(count)])


words = st.sampled_from(["a", "A", "b", "c", "雨"])


@given(st.lists(st.tuples(words, words, words, st.floats(0, 1)), max_size=12), st.integers(0, 15), st.integers(0, 9))
def test_a_batch_is_full_repeatable_and_without_repeats(rows, size, seed):
    triples, scores = frame([row[:3] for row in rows]), np.array([row[3] for row in rows])

    def batches():
        chosen = [choose_batch(name, triples, scores, 0.3, size, seed) for name in STRATEGIES]
        return [*chosen, diverse_batch(triples, size, seed)]

    for batch, again in zip(batches(), batches(), strict=True):
        assert batch == again
        assert len(set(batch) & set(range(len(rows)))) == len(batch) == min(size, len(rows))


def test_learn_takes_what_is_nearest_the_threshold_and_find_what_scores_highest():
    scores = np.array([0.02, 0.5, 0.31, 0.95, 0.25])
    assert choose_batch("learn", unrelated(5), scores, 0.3, 3, 0) == [2, 4, 1]
    assert choose_batch("find", unrelated(5), scores, 0.3, 3, 0) == [3, 1, 2]


def test_learn_does_not_fill_the_batch_with_one_concept_however_it_is_written():
    crowd = [("Tent", "p", f"o{n}") if n % 2 else (f"s{n}", "p", "tent ") for n in range(50)]
    others = [(f"x{n}", "p", f"y{n}") for n in range(50)]
    batch = choose_batch("learn", frame(crowd + others), np.repeat([0.5, 0.55], 50), 0.5, 20, 0)
    assert sum(position < 50 for position in batch) == 1


def test_random_follows_the_seed_and_not_the_scores():
    scores = np.linspace(0, 1, 100)
    batch = choose_batch("random", unrelated(100), scores, 0.5, 10, 1)
    assert batch == choose_batch("random", unrelated(100), scores[::-1], 0.5, 10, 1)
    assert batch != choose_batch("random", unrelated(100), scores, 0.5, 10, 2)


def test_an_unknown_strategy_is_refused_with_the_known_ones():
    with pytest.raises(Refusal, match="learn, find, random"):
        choose_batch("guess", unrelated(1), np.zeros(1), 0.5, 1, 0)


def test_a_diverse_batch_reaches_rare_predicates_and_concepts():
    rows = [("hub", "common", f"o{n}") for n in range(500)]
    rows += [(f"{predicate}{n}", predicate, f"{n}{predicate}") for predicate in ("common", "rare") for n in range(10)]
    batch = frame(rows).iloc[diverse_batch(frame(rows), 10, 0)]
    assert Counter(batch["predicate"]) == {"common": 5, "rare": 5}
    assert batch["subject"].is_unique


def test_a_diverse_batch_from_200_000_triples_takes_seconds():
    triples = frame([(f"s{n % 50_000}", f"p{n % 4}", f"o{n % 997}") for n in range(200_000)])
    started = time.process_time()
    batch = diverse_batch(triples, 500, 0)
    assert time.process_time() - started < 5
    assert triples.iloc[batch]["object"].nunique() == 500
