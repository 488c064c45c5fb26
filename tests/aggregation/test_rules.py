import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.aggregation.aggregate import RULES, aggregate
from projects.errors import Refusal, TooLarge
from tests.aggregation.ballots import OPTIONS, answers_of, small_answers


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        ({"rule": "majority"}, ["a", "b", None, "c", None, "c"]),
        ({"rule": "majority", "ordinal": True}, ["a", "b", "a", "c", "b", "b"]),
        ({"rule": "unanimity"}, ["a", None, None, "c", None, None]),
        ({"rule": "at_least", "at_least": 2}, ["a", "b", None, None, None, "c"]),
        ({"rule": "at_least", "at_least": 3}, ["a", None, None, None, None, None]),
    ],
)
def test_the_counting_rules(settings, labels):
    found = aggregate(answers_of("aaa", "bab", "aacc", "c", "abc", "abcc"), OPTIONS, **settings).labels
    assert found["label"].tolist() == labels
    assert found["confidence"].isna().tolist() == [label is None for label in labels]
    assert found["votes"].tolist() == [3, 3, 4, 1, 3, 4]
    assert found["unanimous"].tolist() == [True, False, False, True, False, False]


@settings(max_examples=40)
@given(st.text("abc", min_size=1, max_size=9), st.booleans())
def test_more_than_half_of_the_votes_is_the_majority_and_its_share_the_confidence(votes, ordinal):
    found = aggregate(answers_of(votes), OPTIONS, ordinal=ordinal, rule="majority").labels.loc[0]
    for vote in set(votes):
        assert found["label"] == vote or 2 * votes.count(vote) <= len(votes)
    assert found["label"] is None or found["confidence"] == votes.count(found["label"]) / len(votes)


@settings(max_examples=40)
@given(small_answers(), st.sampled_from(RULES), st.booleans(), st.integers(0, 99))
def test_the_order_of_the_rows_changes_nothing(answers, rule, ordinal, seed):
    first, second = (
        aggregate(rows, OPTIONS, ordinal=ordinal, rule=rule, at_least=2).labels
        for rows in (answers, answers.sample(frac=1, random_state=seed))
    )
    pd.testing.assert_frame_equal(first, second, check_exact=True)


@pytest.mark.parametrize("rule", RULES)
def test_a_known_item_keeps_its_known_label(rule):
    truth = pd.Series({0: "b", 1: "no option", 9: "a"})
    found = aggregate(answers_of("aaa", "aaa"), OPTIONS, rule=rule, at_least=2, truth=truth).labels
    assert found["label"].to_dict() == {0: "b", 1: "a"}
    assert found.loc[0, "confidence"] == 1


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("options", [OPTIONS, []])
def test_answers_that_are_no_options_are_left_out(rule, options):
    found = aggregate(answers_of("xy").assign(label=["x", None]), options, rule=rule, at_least=1).labels
    assert found.empty
    assert list(found) == ["label", "confidence", "votes", "unanimous"]


@pytest.mark.parametrize("settings", [{"rule": "best"}, {"rule": "at_least"}, {"rule": "at_least", "at_least": 0}])
def test_an_unknown_or_incomplete_rule_is_refused(settings):
    with pytest.raises(Refusal, match="rule"):
        aggregate(answers_of("a"), OPTIONS, **settings)


@pytest.mark.parametrize(("size", "rule", "cause"), [(300, "model", "workers ×"), (5000, "majority", "items ×")])
def test_sizes_that_would_fill_the_memory_are_refused(size, rule, cause):
    numbers = np.arange(size).astype(str)
    with pytest.raises(TooLarge, match=cause):
        aggregate(pd.DataFrame({"item": numbers, "worker": numbers, "label": numbers}), numbers.tolist(), rule=rule)
