import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.aggregation.aggregate import aggregate
from annotation.aggregation.dawid_skene import fit
from annotation.aggregation.votes import collect_votes
from benchmarks.crowd_sets import crowd_sets
from benchmarks.simulated_votes import simulate
from tests.aggregation.ballots import OPTIONS, answers_of, small_answers


def labels_of(crowd, **settings):
    return aggregate(crowd.answers, crowd.options, ordinal=crowd.ordinal, **settings).labels


def gain_over_majority(crowd):
    return crowd.accuracy(labels_of(crowd)["label"]) - crowd.majority_accuracy(crowd.answers)


@settings(max_examples=50)
@given(small_answers(), st.booleans())
def test_a_tiny_project_comes_out_as_the_majority_and_always_has_labels(answers, ordinal):
    found = aggregate(answers, OPTIONS, ordinal=ordinal)
    counted = aggregate(answers, OPTIONS, ordinal=ordinal, rule="majority").labels["label"].dropna()
    assert found.labels["label"][counted.index].tolist() == counted.tolist()
    assert found.labels["label"].isin(answers["label"]).all()
    assert found.labels["confidence"].between(0, 1, inclusive="neither").all()
    assert np.allclose(found.confusion.sum(axis=1), 1)


@pytest.mark.parametrize("items", [5, 50])
@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.9, 0.1), (0.4, 0.3, 0.3)])
def test_three_annotators_of_a_small_project_are_not_overruled(items, shares):
    for seed in range(5):
        crowd = simulate(items, 3, 3, [0.85, 0.8, 0.75], shares=shares, seed=seed)
        counted = labels_of(crowd, rule="majority")["label"].dropna()
        assert labels_of(crowd)["label"][counted.index].tolist() == counted.tolist()


@pytest.mark.parametrize(("items", "workers"), [(1666, 1000), (300, 30), (1000, 3)])
def test_no_differences_are_invented_among_equal_workers(items, workers):
    assert np.mean([gain_over_majority(simulate(items, workers, 3, [0.75], seed=seed)) for seed in range(3)]) > -0.5


@pytest.mark.parametrize(
    ("workers", "accuracies", "least"),
    [(5, [0.9, 0.9, 0.5, 0.5, 0.5], 6), (5, [0.9, 0.8, 0.1], 7), (1000, [0.95, 0.9, 0.5], 1)],
)
def test_guessers_and_inverted_workers_are_seen_through(workers, accuracies, least):
    assert gain_over_majority(simulate(1000, workers, 5, accuracies)) > least


def test_a_worker_who_always_gives_one_answer_settles_no_tie():
    found = aggregate(answers_of(*["aaa", "bba"] * 40, "b a"), ["a", "b"])
    assert found.labels["label"].iloc[-1] == "b"
    assert found.confusion.loc[(2, "b"), "a"] > 0.9


@pytest.mark.parametrize("overlap", [1, 2, 3])
def test_unanimous_and_single_votes_for_a_rare_option_stay(overlap):
    crowd = simulate(1000, 10, overlap, [0.85], shares=[0.99, 0.01])
    lone = pd.DataFrame({"item": [-1], "worker": [0], "label": ["1"]})
    answers = pd.concat([crowd.answers, lone])
    counted = aggregate(answers, crowd.options, rule="unanimity").labels["label"].dropna()
    assert aggregate(answers, crowd.options).labels["label"][counted.index].tolist() == counted.tolist()


def test_a_rare_option_is_still_found():
    crowd = simulate(2000, 10, 5, [0.9], shares=[0.98, 0.02])
    found = labels_of(crowd)["label"] == "1"
    assert found[crowd.truth == "1"].mean() > 0.75
    assert (crowd.truth[found] == "1").mean() > 0.75


@pytest.mark.parametrize(("gold", "least", "most"), [(0, 60, 72), (6, 60, 72), (90, 92, 100)])
def test_only_enough_gold_turns_an_inverted_workers_single_votes(gold, least, most):
    crowd = simulate(1200, 3, 1, [0.97, 0.97, 0.03])
    found = labels_of(crowd, truth=crowd.truth[:gold])
    assert least < 100 * (found["label"] == crowd.truth)[gold:].mean() < most


def test_gold_does_not_set_the_shares_of_the_options():
    crowd = simulate(600, 6, 3, [0.9])
    gold = crowd.truth[crowd.truth == "1"][:-30]
    prior = np.exp(fit(collect_votes(crowd.answers, crowd.options, truth=gold)).prior[:, 0])
    assert prior[1] / prior.sum() == pytest.approx(0.1, abs=0.04)


def test_confusion_gives_each_workers_chances_by_truth():
    crowd = simulate(2000, 4, 4, [0.9, 0.8, 0.7, 0.2])
    confusion = aggregate(crowd.answers, crowd.options).confusion
    assert confusion.xs("1", level="truth")["1"].tolist() == pytest.approx([0.9, 0.8, 0.7, 0.2], abs=0.04)
    assert aggregate(crowd.answers, crowd.options, rule="majority").confusion is None


def test_on_a_scale_near_votes_support_each_other():
    answers, steps = answers_of("aacde", "bcd"), list("abcde")
    assert aggregate(answers, steps, ordinal=True).labels["label"].tolist() == ["c", "c"]
    assert aggregate(answers, steps).labels["label"][0] == "a"
    crowd = simulate(1000, 600, 3, [0.55], shares=[0.2] * 5, ordinal=True)
    nominal = aggregate(crowd.answers, crowd.options).labels
    assert crowd.accuracy(labels_of(crowd)["label"]) >= crowd.accuracy(nominal["label"])


def test_confidence_grows_with_agreement():
    confidence = aggregate(answers_of("aaaaa", "bbb", "a", "ab"), ["a", "b"]).labels["confidence"]
    assert confidence.is_monotonic_decreasing
    assert confidence[3] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("workers", [20, 1500])
@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.4, 0.3, 0.2, 0.1)])
def test_confidence_is_near_the_share_of_right_labels(workers, shares):
    crowd = simulate(2500, workers, 3, [0.9, 0.8, 0.6], shares=shares, difficulty=0.5)
    found = labels_of(crowd)
    gaps = found["confidence"] - (found["label"] == crowd.truth)
    assert gaps.groupby(pd.qcut(found["confidence"], 3)).mean().abs().max() < 0.08


def test_a_vote_does_not_vouch_for_its_own_worker():
    crowd = simulate(600, 600, 3, [0.95, 0.5])
    model = fit(collect_votes(crowd.answers, crowd.options))
    held_out, plain = (np.ptp(each, axis=0).mean() for each in (model.held_out_likelihood, model.likelihood))
    assert held_out < plain


def test_one_option_and_a_long_scale_give_finite_figures():
    assert aggregate(answers_of("aa", "a"), ["a"]).labels["confidence"].tolist() == [1, 1]
    answers = pd.DataFrame({"item": 0, "worker": [0, 1, 2], "label": ["0", "80", "83"]})
    found = aggregate(answers, [str(step) for step in range(101)], ordinal=True).labels.loc[0]
    assert found["label"] == "80"
    assert 0 < found["confidence"] < 1


def test_real_crowds_are_labelled_about_as_well_as_by_plain_dawid_skene(shared_data):
    plain = {"rte": 92.8, "possent": 96.0, "bluebird": 89.8, "dog": 84.3, "relevance": 61.5}
    found = {name: crowd.accuracy(labels_of(crowd)["label"]) for name, crowd in crowd_sets(shared_data).items()}
    assert {name for name in plain if found[name] < plain[name] - 1} == set()
