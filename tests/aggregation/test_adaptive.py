import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.aggregation.adaptive import Poll, allowance, next_items, opening, sample_size
from annotation.aggregation.aggregate import aggregate
from annotation.aggregation.replay import replay
from benchmarks.simulated_votes import simulate
from tests.aggregation.ballots import OPTIONS, answers_of, small_answers

budgets = st.integers(10, 70).map(lambda tenths: tenths / 10)


def drawn_from(answers, options=OPTIONS, **settings):
    return replay({"q": Poll(answers, options)}, **settings).polls["q"].answers


def test_the_most_doubtful_items_come_first():
    poll = Poll(answers_of("aaaa", "ab", "bb", "aab"), OPTIONS)
    assert next_items([poll], pd.Series([4, 2, 2, 3, 0]), 9, 4).tolist() == [4, 1, 3, 2]


def test_doubt_about_any_question_counts():
    polls = [Poll(answers_of("aa", "ab", "aa"), OPTIONS), Poll(answers_of("aa", "aa", "ab"), OPTIONS)]
    assert set(next_items(polls, pd.Series([2, 2, 2]), 9, 2)) == {1, 2}


def test_full_waiting_and_unlisted_items_are_not_chosen():
    poll = Poll(answers_of("ab", "ab", "ab", "aa"), OPTIONS)
    taken, ceiling = pd.Series({3: 2, 0: 2, 1: 3}), pd.Series({0: 2, 1: 9, 3: 9})
    assert next_items([poll], taken, ceiling, 5).tolist() == [3]
    assert next_items([poll], taken, ceiling, -1).empty
    assert next_items([poll], taken[:0], 9, 5).empty


def test_a_known_label_leaves_no_doubt():
    poll = Poll(answers_of("ab", "aa"), OPTIONS, truth=pd.Series({0: "a"}))
    assert next_items([poll], pd.Series([2, 2]), 9, 1).tolist() == [1]


def test_two_guessers_who_agree_leave_more_doubt_than_two_good_workers():
    crowd = simulate(300, 5, 5, [0.95, 0.95, 0.95, 0.5, 0.5])
    pairs = pd.DataFrame({"item": [-1, -1, -2, -2], "worker": [0, 1, 3, 4], "label": "1"})
    poll = Poll(pd.concat([crowd.answers, pairs]), crowd.options)
    assert next_items([poll], pd.Series({-1: 2, -2: 2}), 9, 1).tolist() == [-2]


def test_the_allowance_loses_nothing_to_rounding():
    assert (allowance(4.1, 30), allowance(4.5, 3)) == (123, 13)


@given(budgets, st.integers(1, 12), st.integers(0, 5000))
def test_the_opening_and_the_sample_fit_the_budget(budget, maximum, items):
    first, sample = opening(budget, maximum), sample_size(budget, maximum, items)
    assert 1 <= first <= maximum
    assert 0 <= sample <= items
    assert first * (items - sample) + maximum * sample <= allowance(budget, items)


@settings(max_examples=25)
@given(small_answers(workers=7, items=5), budgets, st.integers(1, 7), st.booleans())
def test_a_replay_spends_its_budget_or_runs_out(answers, budget, maximum, sample):
    run = replay({"q": Poll(answers, OPTIONS)}, budget=budget, maximum=maximum, sample=sample)
    drawn, ceiling = run.polls["q"].answers, answers.groupby("item").size().clip(upper=maximum)
    counts = drawn.groupby("item").size().reindex(ceiling.index, fill_value=0)
    assert len(drawn) == run.spent == min(allowance(budget, len(ceiling)), ceiling.sum())
    assert counts.between(1, ceiling).all()
    assert counts[run.sample].tolist() == ceiling[run.sample].tolist()
    assert drawn.equals(answers.loc[drawn.index])


def test_the_policy_never_sees_an_undrawn_answer():
    crowd = simulate(60, 12, 9, [0.9, 0.7, 0.5])
    drawn = drawn_from(crowd.answers, crowd.options, budget=3.5, maximum=9)
    flipped = crowd.answers.copy()
    undrawn = ~flipped.index.isin(drawn.index)
    flipped.loc[undrawn, "label"] = flipped["label"].map({"0": "1", "1": "0"})
    assert drawn_from(flipped, crowd.options, budget=3.5, maximum=9).equals(drawn)


def test_the_seed_decides_the_draw_and_the_order_of_the_rows_does_not():
    crowd = simulate(30, 12, 9, [0.8])
    first, reordered, reseeded = (
        set(drawn_from(answers, crowd.options, budget=2.5, maximum=9, seed=seed).index)
        for answers, seed in [(crowd.answers, 1), (crowd.answers[::-1], 1), (crowd.answers, 2)]
    )
    assert first == reordered != reseeded


def test_a_judgment_answers_all_the_questions():
    polls = {key: Poll(simulate(20, 6, 6, [0.7], seed=seed).answers, ["0", "1"]) for seed, key in enumerate("pq")}
    first, second = (
        set(zip(poll.answers["item"], poll.answers["worker"], strict=True))
        for poll in replay(polls, budget=3, maximum=6).polls.values()
    )
    assert first == second
    assert len(first) == 60


def test_questions_with_different_workers_or_items_each_get_their_answers():
    polls = {"p": Poll(answers_of("abab", "abab"), OPTIONS), "q": Poll(answers_of("    abab"), OPTIONS)}
    run = replay(polls, budget=3, maximum=3)
    assert [len(poll.answers) for poll in run.polls.values()] == [6, 3]


def test_the_answers_to_gold_are_all_there_and_cost_nothing():
    poll = Poll(answers_of("aaaaa", "ababa"), OPTIONS, truth=pd.Series({0: "a"}))
    run = replay({"q": poll}, budget=2, maximum=4)
    assert run.polls["q"].answers.groupby("item").size().tolist() == [5, 2]
    assert (run.items, run.spent, run.at_maximum) == (1, 2, 4)


@pytest.mark.parametrize("accuracies", [[0.8], [0.9, 0.8, 0.7, 0.5]])
def test_doubt_spends_a_budget_better_than_fixed_overlap(accuracies):
    crowd = simulate(2000, 40, 9, accuracies)
    adaptive, fixed = (
        crowd.accuracy(
            aggregate(drawn_from(crowd.answers, crowd.options, budget=4, maximum=most), crowd.options).labels["label"]
        )
        for most in (9, 4)
    )
    assert adaptive > fixed + 3
