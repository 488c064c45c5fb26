import json
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from annotation.ranking import calibration, split_half
from annotation.ranking.bradley_terry import PRIOR_VARIANCE, bradley_terry
from annotation.ranking.comparisons import Comparisons
from annotation.ranking.scoring import PICK_COLUMNS, score_rankings
from tests.ranking.simulated import direct_labels, recovery, simulate, with_truth


def picks_of(*picks):
    """Judgments of one set, each written as its most and its least: "ad"."""
    rows = [("running", 1, worker, tuple("abcd"), most, least) for worker, (most, least) in enumerate(picks)]
    return pd.DataFrame(rows, columns=PICK_COLUMNS)


def test_a_pick_implies_five_of_the_six_pairs():
    implied = Comparisons.of(picks_of("ad"))
    name = implied.objects["object"].to_numpy()
    assert sorted(name[implied.winner] + name[implied.loser]) == ["ab", "ac", "ad", "bd", "cd"]


@pytest.mark.parametrize("pick", ["aa", "az", "za"])
def test_an_impossible_pick_is_refused(pick):
    with pytest.raises(ValueError, match="two different objects"):
        score_rankings(picks_of(pick), {})


def test_three_wins_in_four_are_odds_of_three_to_one():
    scores = bradley_terry(np.repeat([0, 1], [3000, 1000]), np.repeat([1, 0], [3000, 1000]), 2)
    assert scores[0] - scores[1] == pytest.approx(np.log(3), abs=0.002)


@pytest.mark.parametrize("wins", [1, 10, 10_000])
def test_an_object_that_always_wins_has_a_finite_score(wins):
    expected = brentq(lambda score: wins * expit(-2 * score) - score / PRIOR_VARIANCE, 0, 20)
    scores = bradley_terry(np.zeros(wins, dtype=int), np.ones(wins, dtype=int), 3)
    assert scores == pytest.approx([expected, -expected, 0], abs=0.001)


@settings(max_examples=30)
@given(st.integers(2, 30), st.integers(1, 300), st.integers(0, 2**32))
def test_scores_equal_those_of_a_ridge_logistic_regression(size, count, seed):
    random = np.random.default_rng(seed)
    winner, loser = np.array([random.choice(size, 2, replace=False) for _ in range(count)]).T
    design = np.eye(size)[winner] - np.eye(size)[loser]
    reference = LogisticRegression(C=PRIOR_VARIANCE / 2, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    reference.fit(np.vstack([design, -design]), np.repeat([1, 0], count))
    assert bradley_terry(winner, loser, size) == pytest.approx(reference.coef_[0], abs=0.002)


def test_one_pick_puts_the_most_first_the_least_last_and_ties_the_rest():
    result = score_rankings(picks_of("cb"), {})
    assert result.scores["object"].tolist() == list("cadb")
    assert result.scores["score"].tolist()[1:3] == [0, 0]
    assert result.scores["appearances"].tolist() == [1] * 4
    assert result.reliability["reason"] == split_half.NO_REPEATED_SET


def test_a_word_is_scored_apart_under_each_pivot():
    scores = score_rankings(pd.concat([picks_of("ad"), picks_of("da").assign(pivot="swimming")]), {}).scores
    assert scores["object"].tolist() == list("abcddbca")


@pytest.mark.parametrize("picks", [pd.DataFrame(), picks_of()])
def test_no_picks_give_an_empty_table_and_reasons(picks):
    result = score_rankings(picks, {("running", "a"): 1})
    assert list(result.scores) == ["pivot", "object", "score", "appearances", "probability", "salient"]
    assert result.scores.empty
    assert (result.calibration["labelled"], result.calibration["reason"]) == (0, calibration.TOO_FEW_LABELS)
    assert (result.reliability["sets"], result.reliability["reason"]) == (0, split_half.NO_REPEATED_SET)


@pytest.mark.parametrize(
    ("noise", "low", "high"), [(0.25, 0.9, 1), (0.5, 0.85, 1), (1, 0.75, 0.9), (1000, -0.15, 0.15)]
)
def test_true_scores_are_recovered_as_far_as_the_annotators_see_them(noise, low, high):
    picks, truth = simulate(noise=noise)
    assert low < recovery(score_rankings(picks, {}).scores, truth) < high


def test_annotators_who_agree_are_perfectly_reliable():
    reliability = score_rankings(picks_of("ad", "ad"), {}).reliability
    assert reliability == pytest.approx({"split_half": 1, "spearman_brown": 1, "sets": 1, "reason": None})


def test_annotators_who_contradict_each_other_have_no_reliability_of_the_whole():
    reliability = score_rankings(picks_of("ad", "da"), {}).reliability
    assert reliability["split_half"] == pytest.approx(-1)
    assert (reliability["spearman_brown"], reliability["reason"]) == (None, split_half.NO_AGREEMENT)


def test_sets_with_one_judgment_take_no_part_in_reliability():
    lonely = picks_of("da").assign(set=2)
    reliability = score_rankings(pd.concat([picks_of("ad", "ad"), lonely]), {}).reliability
    assert (reliability["sets"], reliability["split_half"]) == (1, pytest.approx(1))


def test_guessing_is_not_reliable():
    assert abs(score_rankings(simulate(noise=1000)[0], {}).reliability["split_half"]) < 0.1


def test_spearman_brown_predicts_the_correlation_with_a_second_crowd():
    picks, _ = simulate(pivots=100, workers=8, noise=1.5)
    first, second = (score_rankings(picks[picks["worker"] % 2 == side], {}) for side in (0, 1))
    both = first.scores.merge(second.scores, on=["pivot", "object"])
    observed = both["score_x"].corr(both["score_y"], method="spearman")
    assert first.reliability["split_half"] < observed - 0.05
    assert first.reliability["spearman_brown"] == pytest.approx(observed, abs=0.05)


def test_reported_accuracy_is_that_on_triples_with_no_label():
    picks, truth = simulate(pivots=150, pivot_spread=1.5)
    direct = direct_labels(truth, every=2)
    result = score_rankings(picks, direct)
    scores = with_truth(result.scores, truth).set_index(["pivot", "object"]).drop(list(direct))
    accuracy = (scores["salient"] == (scores["truth"] > 0)).mean()
    assert accuracy > 0.8
    assert result.calibration["labelled"] == 750
    assert result.calibration["accuracy"] == pytest.approx(accuracy, abs=0.04)
    assert result.calibration["unanchored"]["accuracy"] < accuracy - 0.1


def test_direct_labels_move_a_whole_pivot_up_or_down():
    picks, truth = simulate(objects=20)
    direct = direct_labels(truth) | {key: 0 for key in truth if key[0] == "pivot 0"}
    direct |= {key: 1 for key in truth if key[0] == "pivot 1"}
    probability = score_rankings(picks, direct).scores.groupby("pivot")["probability"]
    assert probability.mean()["pivot 0"] < 0.15
    assert probability.mean()["pivot 1"] > 0.85


def test_labels_that_were_fitted_do_not_flatter_the_figures():
    """With one label to a pivot, its offset memorises the label."""
    random = np.random.default_rng(0)
    labels = random.integers(2, size=600).astype(float)
    fitted, report = calibration.calibrate(random.normal(labels * 0.2), np.arange(600), labels, seed=0)
    assert np.mean((fitted > 0.5) == labels) > 0.9
    assert report["auc"] < 0.62


@pytest.mark.parametrize(
    ("label", "reason"), [(lambda _: 1, calibration.TOO_FEW_LABELS), (lambda true: true < 0, calibration.NO_RELATION)]
)
def test_labels_of_one_kind_or_against_the_ranking_calibrate_nothing(label, reason):
    picks, truth = simulate(pivots=10)
    result = score_rankings(picks, {key: int(label(value)) for key, value in truth.items()})
    assert [result.calibration[key] for key in ("labelled", "accuracy", "auc", "reason")] == [100, None, None, reason]
    assert result.scores[["probability", "salient"]].isna().all(axis=None)


@settings(max_examples=25)
@given(st.integers(1, 7), st.integers(3, 12), st.integers(1, 3), st.sampled_from([0.1, 1000]), st.integers(0, 999))
def test_any_small_task_gives_figures_or_reasons_whatever_the_order_of_its_rows(pivots, objects, workers, noise, seed):
    picks, truth = simulate(pivots, objects, workers, noise, seed=seed)
    result = score_rankings(picks, direct_labels(truth), seed=seed)
    for report in (result.calibration, result.calibration["unanchored"], result.reliability):
        json.dumps(report, allow_nan=False)
        assert (report["reason"] is None) == all(report[key] is not None for key in report.keys() - {"reason"})
    assert result.scores.groupby("pivot")["score"].mean().abs().max() < 0.001
    shuffled = score_rankings(picks.sample(frac=1, random_state=seed), direct_labels(truth), seed=seed)
    assert (shuffled.calibration, shuffled.reliability) == (result.calibration, result.reliability)


def test_sixty_thousand_judgments_take_seconds():
    picks, truth = simulate(pivots=2500)
    start = time.process_time()
    assert score_rankings(picks, direct_labels(truth, every=3)).reliability["sets"] == 20_000
    assert time.process_time() - start < 10
