from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from modeling import strategies
from modeling.selection.variance_reduction import (
    HIGH_SCORE_DISCOUNT,
    INTERCEPT,
    LEVERAGE_DISCOUNT,
    PRIOR_PRECISION,
    principal_coordinates,
)
from modeling.strategies import STRATEGIES, Pool, candidates_of, choose_batch, diverse_batch, strategy_named
from projects.errors import Refusal


def frame(rows):
    """Indexed unlike its positions, as a filtered pool is."""
    return pd.DataFrame(rows, columns=["subject", "predicate", "object"], index=range(len(rows), 0, -1))


def batch(name, scores, size, coordinates=None, known=0, seed=0):
    positions = np.arange(len(scores))
    pool = Pool(np.array(scores), lambda: coordinates, positions[:known], positions[known:])
    return choose_batch(STRATEGIES[name], lambda: pool, len(pool.open), size, seed)


words = st.sampled_from(["a", "A", "b", "c", "雨"])


@settings(max_examples=25)
@given(st.lists(st.tuples(words, words, words, st.floats(0, 1)), max_size=12), st.integers(0, 15), st.integers(0, 9))
def test_a_batch_is_full_repeatable_and_without_repeats(rows, size, seed):
    scores, coordinates = [row[3] for row in rows], np.array([[ord(word) % 9 for word in row[:3]] for row in rows])

    def batches():
        chosen = [batch(name, scores, size, coordinates, seed=seed) for name in STRATEGIES]
        return [*chosen, diverse_batch(frame([row[:3] for row in rows]), size, seed)]

    for first, again in zip(batches(), batches(), strict=True):
        assert first == again
        assert len(set(first) & set(range(len(rows)))) == len(first) == min(size, len(rows))


def test_learn_picks_what_inverting_every_matrix_would():
    random = np.random.default_rng(0)
    coordinates = 20 * random.normal(size=(60, 6))
    scores = expit(coordinates[:, 0] / 10)
    points = np.column_stack([coordinates, [INTERCEPT] * 60])
    rows = points * np.sqrt(scores * (1 - scores))[:, None]

    def covariance(labelled):
        return np.linalg.inv(rows[labelled].T @ rows[labelled] + PRIOR_PRECISION * np.eye(7))

    def variance_left(labelled):
        return np.trace(rows @ covariance(labelled) @ rows.T)

    labelled = list(range(10))
    leverage = np.diag(points @ covariance(labelled) @ points.T)
    discount = (1 - scores) ** HIGH_SCORE_DISCOUNT / leverage**LEVERAGE_DISCOUNT
    for _ in range(20):
        gains = [variance_left(labelled) - variance_left(list({*labelled, row})) for row in range(60)]
        labelled.append(int(np.argmax(gains * discount)))
    assert [10 + position for position in batch("learn", scores, 20, coordinates, known=10)] == labelled[10:]


def test_learn_turns_from_what_is_known_and_from_what_the_batch_already_has():
    directions = 100 * np.eye(3)[[0] * 25 + [1] * 10 + [2] * 10]
    chosen = batch("learn", [0.5] * 45, 2, directions, known=5)
    assert {int(directions[5 + position].argmax()) for position in chosen} == {1, 2}


def test_learn_prefers_a_middling_low_score_to_a_high_or_a_certain_one():
    assert batch("learn", [0.75, 0.01, 0.25, 0.5], 1, np.ones((4, 2))) == [2]


def test_learn_prefers_a_usual_row_to_an_outlier_in_the_same_direction():
    coordinates = np.array([[20]] * 50 + [[2000]])
    assert batch("learn", [0.5] * 51, 1, coordinates) != [50]


def test_find_takes_what_scores_highest_and_uncertain_what_is_nearest_a_half():
    scores = [0.99, 0.02, 0.6, 0.45, 0.95, 0.25]
    assert batch("find", scores, 3, known=1) == [3, 1, 2]
    assert batch("uncertain", scores, 3, known=1) == [2, 1, 4]


def test_random_follows_the_seed_and_scores_nothing():
    first, again, other = (choose_batch(STRATEGIES["random"], pytest.fail, 100, 10, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_an_unknown_strategy_is_refused_with_the_known_ones():
    with pytest.raises(Refusal, match="learn, find, uncertain, random"):
        strategy_named("guess")


def test_principal_coordinates_keep_the_products_of_rows_that_span_few_directions():
    random = np.random.default_rng(0)
    rows = random.normal(size=(200, 20)) @ random.normal(size=(20, 300))
    coordinates = principal_coordinates(rows)
    assert coordinates.shape[1] < 300
    assert coordinates @ coordinates.T == pytest.approx(rows @ rows.T, abs=1e-6)


def test_a_diverse_batch_reaches_rare_predicates_and_concepts():
    rows = [("hub", "common", f"o{n}") for n in range(500)]
    rows += [(f"{predicate}{n}", predicate, f"{n}{predicate}") for predicate in ("common", "rare") for n in range(10)]
    chosen = frame(rows).iloc[diverse_batch(frame(rows), 10, 0)]
    assert Counter(chosen["predicate"]) == {"common": 5, "rare": 5}
    assert chosen["subject"].is_unique


def test_rounds_score_a_bounded_sample_of_a_large_pool_and_mostly_the_same_one():
    pool = pd.DataFrame(index=range(200_000), columns=["subject"])
    first = candidates_of(pool, 200, 0).index
    second = candidates_of(pool.drop(first[:200]), 200, 200).index
    assert len(first) == 12_000
    assert abs(np.median(first) - 100_000) < 3000
    assert set(first[200:]) < set(second)
    assert len(candidates_of(pool, 200, 100_000)) == strategies.MOST_CANDIDATES
