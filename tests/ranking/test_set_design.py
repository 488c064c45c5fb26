import time
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.ranking.set_design import design_sets


def names(count, prefix="new"):
    return [f"{prefix} {n}" for n in range(count)]


def reachable(sets, start):
    reached = set(start)
    while more := {name for shown in sets if reached.intersection(shown) for name in shown} - reached:
        reached |= more
    return reached


def check_design(new, placed, seed):
    sets = design_sets(new, placed, seed=seed)
    everything = {*new, *placed}
    counts = Counter(name for shown in sets for name in shown)
    of_new = [counts[name] for name in new]
    assert all(len(shown) == len(set(shown)) == min(4, len(everything)) for shown in sets)
    assert len(set(map(frozenset, sets))) == len(sets)
    assert all(set(shown) & set(new) for shown in sets)
    assert max(of_new) - min(of_new) <= 1
    assert set(of_new) <= ({3, 4} if len(everything) > 5 else {1, 2, 3, 4})
    assert reachable(sets, placed or new[:1]) == everything


@pytest.mark.parametrize(("new", "placed"), [(0, 0), (1, 0), (2, 0), (1, 1), (0, 9)])
def test_nothing_new_or_fewer_than_three_objects_give_no_sets(new, placed):
    assert design_sets(names(new), names(placed, "old"), seed=0) == []


@pytest.mark.parametrize("objects", ["abc", "abcd"])
def test_three_or_four_objects_make_one_set(objects):
    assert [sorted(shown) for shown in design_sets(objects, seed=0)] == [list(objects)]


def test_repeated_and_already_placed_objects_are_not_new():
    assert design_sets("aabbc", seed=0) == design_sets("abc", seed=0)
    assert design_sets("ab", "abcde", seed=0) == []


def test_every_small_design_is_balanced_distinct_and_connected():
    for new in range(1, 11):
        for placed in range(max(0, 3 - new), 9):
            for seed in range(10):
                check_design(names(new), names(placed, "old"), seed)


@given(st.integers(3, 120), st.integers(0, 60), st.integers(0, 2**32))
def test_any_design_is_balanced_distinct_and_connected(new, placed, seed):
    check_design(names(new), names(placed, "old"), seed)


def test_pairs_seldom_meet_twice():
    pairs = [frozenset(pair) for shown in design_sets(names(40), seed=0) for pair in combinations(shown, 2)]
    assert len(set(pairs)) >= 0.97 * len(pairs)


def test_the_seed_alone_decides_the_design():
    objects = names(20)
    assert design_sets(objects, seed=1) == design_sets(objects[::-1], seed=1) != design_sets(objects, seed=2)


def test_a_new_object_takes_every_position_about_equally_often():
    sets = [shown for seed in range(200) for shown in design_sets(["new"], names(9, "old"), seed=seed)]
    positions = Counter(shown.index("new") for shown in sets)
    assert all(110 < positions[place] < 190 for place in range(4))


def test_five_thousand_objects_are_quick():
    start = time.process_time()
    assert len(design_sets(names(5000), seed=0)) == 3750
    assert time.process_time() - start < 2
