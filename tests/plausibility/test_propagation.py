import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.preprocessing import normalize
from statsmodels.miscmodels.ordinal_model import OrderedModel

from benchmarks.plausibility_tables import METHODS
from modeling.plausibility.propagation.nouns import NOISE, BinPredictor, least_certain, similarity
from modeling.plausibility.propagation.ordinal import OrdinalRegression
from modeling.plausibility.propagation.pairs import Pairs, best_setting


def nouns(count, seed=0, noise=0.0):
    """Vectors, and bins that follow their first number."""
    random = np.random.default_rng(seed)
    vectors = normalize(random.normal(size=(count, 4)) * [3, 1, 1, 1])
    return vectors, np.digitize(vectors[:, 0] + noise * random.normal(size=count), [-0.6, 0, 0.6])


def test_ordinal_regression_agrees_with_statsmodels():
    vectors, places = nouns(150, noise=0.5)
    reference = OrderedModel(places, vectors, distr="logit").fit(method="bfgs", disp=False)
    assert OrdinalRegression(vectors, places, 1e9).chances(vectors) == pytest.approx(reference.predict(), abs=2e-3)


@pytest.mark.parametrize("name", METHODS)
def test_each_method_compares_new_pairs(name):
    (vectors, places), (predict, choices) = nouns(60), METHODS[name]
    drawn = np.random.default_rng(0).permutation(np.column_stack(np.triu_indices(60, 1)))[:600]
    pairs = Pairs(vectors, drawn, np.sign(places[drawn[:, 0]] - places[drawn[:, 1]]))
    train, dev, test = pairs[:300], pairs[300:400], pairs[400:]
    predicted = predict(train, test.nouns, best_setting(predict, choices, train, dev))
    assert np.mean(predicted == test.labels) > 0.7


def test_confidence_is_the_share_of_new_nouns_that_are_right():
    vectors, places = nouns(1200, noise=0.3)
    predicted, confidence = BinPredictor(vectors[:200], places[:200]).likeliest(vectors[200:])
    right, is_surer = predicted == places[200:], confidence > np.median(confidence)
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.06)
    assert right[is_surer].mean() > right[~is_surer].mean() + 0.1


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 6), min_size=1, max_size=8))
def test_any_few_bins_give_chances_within_their_range(places):
    vectors, _ = nouns(len(places) + 5)
    predictor = BinPredictor(vectors[5:], np.array(places))
    assert (predictor.chances(vectors) >= 0).all()
    assert predictor.expected(vectors).clip(min(places), max(places)) == pytest.approx(predictor.expected(vectors))


def test_each_pick_removes_the_most_variance_that_one_noun_can():
    (vectors, _), uses = nouns(25), np.random.default_rng(1).integers(1, 20, 25)
    covariance = similarity(vectors, vectors) + NOISE * np.eye(25)

    def remaining(known):
        across = covariance[known]
        return uses[3:] @ (covariance - across.T @ np.linalg.solve(across[:, known], across)).diagonal()[3:]

    known = [0, 1, 2]
    for pick in least_certain(vectors[3:], uses[3:], vectors[:3], 6):
        assert pick + 3 == min(set(range(25)) - set(known), key=lambda noun: remaining([*known, noun]))
        known.append(pick + 3)
