import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from modeling.calibration import best_f1_threshold, fit_calibration
from modeling.metrics import METRICS, evaluate

scored_labels = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 10).map(lambda n: n / 10)), max_size=15)
with_both_labels = scored_labels.filter(lambda rows: len({label for label, _ in rows}) == 2)


def test_a_case_worked_by_hand():
    figures = evaluate([1, 1, 0, 0, 0], [0.9, 0.4, 0.6, 0.4, 0.1], [1, 0, 1, 0, 0])
    assert figures == {"f1": 0.5, "accuracy": 0.6, "auc": pytest.approx(4.5 / 6), "items": 5, "reasons": {}}


@pytest.mark.parametrize(
    ("labels", "scores", "predicted", "undefined"),
    [
        ([], [], [], {"f1", "accuracy", "auc"}),
        ([0, 0], [0.1, 0.2], [0, 0], {"f1", "auc"}),
        ([0, 0], [0.1, 0.9], [0, 1], {"auc"}),
        ([0, 1], None, [0, 0], {"auc"}),
    ],
)
def test_an_undefined_metric_is_none_with_a_reason(labels, scores, predicted, undefined):
    figures = evaluate(labels, scores, predicted)
    assert {name for name in METRICS if figures[name] is None} == undefined == set(figures["reasons"])
    assert json.loads(json.dumps(figures, allow_nan=False)) == figures


@given(with_both_labels)
def test_no_threshold_has_a_higher_f1_than_the_chosen_one(rows):
    labels, scores = map(np.array, zip(*rows, strict=True))

    def f1(threshold):
        predicted = scores >= threshold
        return 2 * labels[predicted].sum() / (predicted.sum() + labels.sum())

    assert f1(best_f1_threshold(scores, labels)) == pytest.approx(max(map(f1, scores)))


@given(with_both_labels)
@settings(max_examples=30)
def test_calibration_never_reverses_the_ranking(rows):
    labels, scores = map(np.array, zip(*rows, strict=True))
    slope, _ = fit_calibration(20 * scores - 10, labels)
    assert slope > 0


def test_calibration_recovers_a_known_distortion():
    chance = np.random.default_rng(0)
    log_odds = chance.normal(0, 4, 20_000)
    labels = (chance.random(20_000) < expit(0.4 * log_odds - 1)).astype(int)
    assert fit_calibration(log_odds, labels) == pytest.approx((0.4, -1), abs=0.05)
