"""The dashboard's statistics, against statsmodels and against their definitions."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.stats import inter_rater
from statsmodels.stats.proportion import proportion_confint

from annotation.statistics.agreement_with_others import agreement_with_others
from annotation.statistics.coincidences import coincidences, distinction, items_with_both
from annotation.statistics.distances import dispute
from annotation.statistics.kappa_by_group import kappa_by_group
from annotation.statistics.pairwise_kappa import pairwise_kappa
from annotation.statistics.periods import MOST_PERIODS, NO_TIME, period_starts
from annotation.statistics.ratings import Ratings, Undefined
from annotation.statistics.regression import regression
from annotation.statistics.tiers import chance_of_tier, majorities, panel_size
from annotation.statistics.wilson import wilson_interval
from annotation.statistics.worker_flags import dissent, one_answer, pace

LABELS = ["low", "mid", "high"]
GAP = -1
quickly = settings(max_examples=25)


def tables(workers=(2, 6), gaps=True):
    """Items by workers."""
    cell = st.integers(GAP if gaps else 0, len(LABELS) - 1)
    rows = st.integers(*workers).map(lambda size: st.lists(cell, min_size=size, max_size=size))
    found = rows.flatmap(lambda row: st.lists(row, min_size=2, max_size=12)).map(np.array)
    return found.filter(lambda table: ((table != GAP).sum(axis=1) > 1).any())


def ratings_of(table):
    item, worker = np.nonzero(table != GAP)
    return Ratings.of_numbers(item, worker, table[item, worker], LABELS)


def cross_table(first, second):
    return np.bincount(first * 3 + second, minlength=9).reshape(3, 3)


def crowd(chance, truth, accuracies):
    """Everyone rates everything, and guesses when they are not right on purpose."""
    is_right = chance.random((len(truth), len(accuracies))) < accuracies
    return np.where(is_right, truth[:, None], chance.integers(0, 3, is_right.shape))


@quickly
@given(tables(gaps=False))
def test_each_groups_kappa_is_that_of_statsmodels_on_its_items(table):
    ratings = ratings_of(table)
    for group, found in kappa_by_group(ratings, ratings.item % 2).items():
        if len(np.unique(table[group::2])) == 1:
            assert (found["fleiss_kappa"], found["percent_agreement"]) == (None, 1)
            assert found["reasons"]["fleiss_kappa"]
        else:
            counts = inter_rater.aggregate_raters(table[group::2])[0]
            assert found["fleiss_kappa"] == pytest.approx(inter_rater.fleiss_kappa(counts))


@quickly
@given(tables())
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_each_pairs_kappa_is_that_of_statsmodels_on_the_items_that_both_rated(table):
    found = pairwise_kappa(ratings_of(table)).set_index(["first", "second"])
    for pair in combinations(range(table.shape[1]), 2):
        both = table[(table[:, pair] != GAP).all(axis=1)][:, pair]
        assert (pair in found.index) == bool(len(both))
        if len(both):
            expected = inter_rater.cohens_kappa(cross_table(*both.T), return_results=False)
            assert found.loc[pair].tolist() == pytest.approx(
                [len(both), np.mean(both[:, 0] == both[:, 1]), expected], nan_ok=True
            )


@quickly
@given(tables(workers=(3, 5), gaps=False), st.booleans())
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_kappa_with_the_others_is_that_of_statsmodels_with_the_others_as_one_rater(table, is_ordinal):
    found = agreement_with_others([(ratings_of(table), LABELS if is_ordinal else [])])
    counts = sum(cross_table(table[:, 0], other) for other in table.T[1:])
    expected = inter_rater.cohens_kappa(counts, wt="quadratic" if is_ordinal else None, return_results=False)
    assert found.loc[0, "kappa"] == pytest.approx(expected, nan_ok=True, abs=1e-7)
    assert found.loc[0, "percent_agreement"] == pytest.approx(counts.trace() / counts.sum())


@quickly
@given(st.integers(1, 500).flatmap(lambda total: st.tuples(st.integers(0, total), st.just(total))))
def test_the_accuracy_interval_is_that_of_statsmodels(score):
    assert wilson_interval(*score) == pytest.approx(proportion_confint(*score, method="wilson"), abs=1e-12)


@quickly
@given(tables())
def test_coincidences_and_disputes_equal_their_definitions(table):
    ratings, expected, both = ratings_of(table), np.zeros((3, 3)), np.zeros((3, 3))
    rows = [row[row != GAP] for row in table if (row != GAP).any()]
    for row in rows:
        for pair, count in Counter(permutations(row, 2)).items():
            expected[pair] += count / (len(row) - 1)
            both[pair] += 1
    used = np.ix_(*[[LABELS.index(label) for label in ratings.labels]] * 2)
    assert coincidences(ratings) == pytest.approx(expected[used])
    assert (items_with_both(ratings) == both[used]).all()
    assert dispute(ratings, []) == pytest.approx([np.mean(row[:, None] != row) for row in rows], abs=1e-8)
    assert dispute(ratings, LABELS) == pytest.approx([row.var() / 2 for row in rows], abs=1e-8)


def test_with_two_options_their_distinction_is_kappa():
    table = np.random.default_rng(0).integers(0, 2, (30, 4))
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(table)[0])
    assert distinction(coincidences(ratings_of(table)), 0, 1) == pytest.approx(expected)


@quickly
@given(tables(workers=(3, 7)))
def test_a_tier_is_the_share_of_all_panels_in_which_that_many_agree(table):
    ratings = ratings_of(table)
    panel, rows = panel_size(ratings), [row[row != GAP] for row in table if (row != GAP).any()]
    for agreeing in majorities(panel):
        reached = [[max(Counter(drawn).values()) >= agreeing for drawn in combinations(row, panel)] for row in rows]
        expected = [np.mean(each) if each else np.nan for each in reached]
        assert chance_of_tier(ratings, agreeing, panel) == pytest.approx(expected, nan_ok=True)


@quickly
@given(st.lists(st.integers(NO_TIME, 50), max_size=700))
def test_periods_start_at_the_first_time_and_never_split_a_moment(times):
    starts, known = period_starts(np.array(times, dtype=int)).tolist(), sorted(set(times) - {NO_TIME})
    assert starts == sorted(set(starts) & set(known))
    assert starts[:1] == known[:1]
    assert len(starts) <= MOST_PERIODS


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_the_regression_is_that_of_statsmodels_formula_and_of_plain_least_squares(seed):
    from statsmodels.formula.api import ols

    chance = np.random.default_rng(seed)
    causes = pd.DataFrame(chance.choice([0, 0.5, 1], (60, 2)), columns=["a", "b"])
    outcome = (0.6 * causes["a"] + 0.4 * causes["b"] > chance.random(60)).astype(float)
    found, fit = regression(outcome, causes), ols("y ~ a + b", causes.assign(y=outcome)).fit()
    assert found["r_squared"] == pytest.approx(fit.rsquared)
    assert [term["p_value"] for term in found["terms"]] == pytest.approx(fit.pvalues[["a", "b", "Intercept"]].tolist())
    plain = np.linalg.lstsq(causes.assign(one=1), outcome)[0]
    assert [term["coefficient"] for term in found["terms"]] == pytest.approx(plain, abs=1e-9)


@pytest.mark.parametrize(
    ("outcome", "second", "cause"),
    [([0, 1, 0], [1, 0, 0], "too few"), ([1] * 4, [1, 0, 0, 1], "same label"), ([0, 1, 1, 1], [0, 1, 0, 1], "apart")],
)
def test_a_regression_that_cannot_be_fitted_says_why(outcome, second, cause):
    with pytest.raises(Undefined, match=cause):
        regression(pd.Series(outcome), pd.DataFrame({"a": [0, 1, 0, 1][: len(second)], "b": second}))


def test_an_exact_fit_has_no_p_values():
    found = regression(pd.Series([0.0, 1, 0, 1]), pd.DataFrame({"a": [0, 1, 0, 1], "b": [0, 0, 1, 1]}))
    assert (found["r_squared"], found["p_value"], found["terms"][0]["p_value"]) == (pytest.approx(1), None, None)


def test_among_many_equal_groups_only_the_noisy_one_is_low():
    chance = np.random.default_rng(0)
    table = crowd(chance, chance.integers(0, 3, 4000), [0.8] * 3)
    table[:100] = crowd(chance, chance.integers(0, 3, 100), [0.4] * 3)
    table[100:200] = crowd(chance, np.zeros(100, int), [0.9] * 3)  # One answer fits all: no kappa, but no trouble.
    ratings = ratings_of(table)
    assert [group for group, row in kappa_by_group(ratings, ratings.item // 100).items() if row["is_low"]] == [0]


def test_a_guesser_and_someone_with_one_answer_are_flagged_and_no_careful_worker_is():
    chance = np.random.default_rng(0)
    table = crowd(chance, chance.integers(0, 3, 120), [0, 0, *[0.8] * 200])
    table[:, 1] = 2
    ratings = ratings_of(table)
    assert dissent(agreement_with_others([(ratings, [])])).query("disagrees").index.tolist() == [0, 1]
    assert one_answer(ratings)["label"].to_dict() == {1: "high"}


def test_the_answer_that_is_nearly_always_right_is_no_habit_and_no_dissent():
    chance = np.random.default_rng(0)
    table = crowd(chance, np.r_[np.zeros(100, int), chance.integers(0, 3, 100)], [0.95] * 8)
    table[:100, 0], table[100:, 0] = 0, GAP
    ratings = ratings_of(table)
    assert one_answer(ratings).empty
    assert not dissent(agreement_with_others([(ratings, [])]))["disagrees"].any()


def test_rushing_needs_enough_items_and_is_not_hidden_by_a_break():
    seconds = {0: [8] * 10, 1: [6] * 10, 2: [9] * 10, 3: [1] * 9 + [3600], 4: [1] * 9, 5: [np.nan] * 10}
    times = pd.Series(seconds).explode().astype(float)
    assert pace(times.index.to_series(), times).query("rushing").index.tolist() == [3]
