from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_rel
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score, roc_curve

from modeling.measures import binary
from modeling.measures.bootstrap import interval
from modeling.measures.curves import MOST_POINTS, curves
from modeling.measures.paired_t import paired_t_test
from modeling.measures.plateau import judge_gain
from modeling.measures.preference import preference_precision
from modeling.metrics import binary_statistics

small = st.integers(0, 3)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 1), small, small), max_size=12))
def test_weighted_figures_are_those_of_scikit_learn(rows):
    labels, scores, weights = np.array([(0, 1, 1), (1, 2, 1), *rows]).T
    predicted = (scores > 1).astype(int)
    found = {name: statistic(weights) for name, statistic in binary_statistics(labels, scores, predicted).items()}
    assert found == pytest.approx(
        {
            "f1": f1_score(labels, predicted, sample_weight=weights),
            "accuracy": accuracy_score(labels, predicted, sample_weight=weights),
            "auc": roc_auc_score(labels, scores, sample_weight=weights),
        }
    )


def test_the_interval_of_an_accuracy_is_the_binomial_one():
    accuracy = binary.accuracy(np.repeat([1, 0], [320, 80]), np.ones(400))
    assert interval(accuracy, 400) == pytest.approx([0.8 - 1.96 * 0.02, 0.8 + 1.96 * 0.02], abs=0.005)
    assert interval(binary.auc(np.ones(3), np.arange(3)), 3) is None


def noisy(items, separation):
    labels = np.arange(items) % 2
    return labels, separation * labels + np.random.default_rng(0).normal(size=items)


def test_curves_are_thinned_points_of_the_full_ones():
    labels, scores = noisy(500, 1)
    drawn = curves(labels, scores)
    full = np.column_stack(roc_curve(labels, scores, drop_intermediate=False)[:2]).round(4).tolist()
    assert all(point in full for point in drawn["roc"])
    assert (len(drawn["roc"]), drawn["roc"][-1], drawn["pr"][-1]) == (MOST_POINTS + 1, [1, 1], [1, 0.5])


@pytest.mark.parametrize(
    ("items", "before", "after", "verdict"),
    [(600, 1, 1.4, "rising"), (600, 1, 1.001, "flat"), (600, 1.4, 1, "flat"), (30, 9, 9, "unclear")],
)
def test_whether_more_labels_help(items, before, after, verdict):
    assert judge_gain(binary.auc(*noisy(items, before)), binary.auc(*noisy(items, after)), items)["verdict"] == verdict


def test_the_t_test_pairs_by_seed_and_says_when_it_is_undefined():
    found = paired_t_test({0: 0.8, 1: 0.83, 2: 0.9, 7: 0.1}, {2: 0.85, 1: 0.82, 0: 0.78})
    assert (found["t"], found["p"]) == pytest.approx(tuple(ttest_rel([0.8, 0.83, 0.9], [0.78, 0.82, 0.85])))
    for second in ({0: 0.5}, {0: 0.7, 1: 0.8}):
        undefined = paired_t_test({0: 0.8, 1: 0.9}, second)
        assert undefined["p"] is None
        assert undefined["reason"]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 2), small, small), min_size=1, max_size=12))
def test_preference_precision_is_the_count_over_every_pair(rows):
    pairs = [(a, b) for a, b in combinations(rows, 2) if a[0] == b[0] and a[1] != b[1]]
    credit = [(1 + np.sign((a[1] - b[1]) * (a[2] - b[2]))) / 2 for a, b in pairs]
    found = preference_precision(*zip(*rows, strict=True))
    assert (found["pairs"], found["precision"]) == (len(pairs), pytest.approx(np.mean(credit)) if pairs else None)
