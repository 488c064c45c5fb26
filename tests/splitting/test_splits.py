import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.identity import item_key
from annotation.item_files import read_items
from annotation.kinds import SALIENCE
from datasets.splitting.at_random import split_at_random
from datasets.splitting.by_concept import split_by_concept
from datasets.splitting.split import LEFT_OUT, SPLITS
from projects.errors import Refusal
from projects.text import fold

both_ways = pytest.mark.parametrize("split_up", [split_by_concept, split_at_random])

concepts = st.sampled_from([*"abcdefghijklmnop", "A", " b", "Ｃ", "雨鞋"])
small_tables = st.lists(st.tuples(concepts, st.sampled_from("pq"), concepts), max_size=25)
any_ratios = st.tuples(*[st.sampled_from([0, 1, 15, 70])] * 3).filter(any)


def table(triples):
    frame = pd.DataFrame(list(triples), columns=["subject", "predicate", "object"], dtype=str)
    frame["key"] = pd.array([item_key(row) for row in frame.to_numpy()], dtype=str)
    return frame.set_axis(frame.index * 3 + 2)


def graph(pairs):
    return table((str(head), "p", str(tail)) for head, tail in pairs)


def units_of(split_up, row):
    return {fold(row.subject), fold(row.object)} if split_up is split_by_concept else {row.key}


def shares(split):
    return split.rows[split.rows != LEFT_OUT].value_counts(normalize=True).reindex(SPLITS, fill_value=0).tolist()


@pytest.fixture(scope="module")
def real(shared_data):
    return read_items(shared_data / "bsee" / "triples.jsonl", SALIENCE).frame.rename(columns={"salience": "label"})


@both_ways
@settings(max_examples=20)
@given(triples=small_tables, ratios=any_ratios, seed=st.integers(), data=st.data())
def test_no_unit_is_in_two_splits_no_row_is_lost_and_nothing_fixed_moves(split_up, triples, ratios, seed, data):
    frame = table(triples)
    units = sorted({"absent"}.union(*(units_of(split_up, row) for row in frame.itertuples())))
    fixed = data.draw(st.dictionaries(st.sampled_from(units), st.sampled_from(SPLITS)))

    split = split_up(frame, ratios=ratios, seed=seed, fixed=fixed)

    assert split.rows.index.equals(frame.index)
    assert sum(split.sizes.values()) == len(frame)
    placed = {
        (unit, name)
        for row, name in zip(frame.itertuples(), split.rows, strict=True)
        for unit in units_of(split_up, row)
        if name != LEFT_OUT
    }
    assert placed == set(split.placements.items())
    for unit, name in placed:
        assert name == fixed[unit] if unit in fixed else ratios[SPLITS.index(name)] > 0 or name in fixed.values()
    for row in frame[split.rows == LEFT_OUT].itertuples():
        assert len({split.placements.get(unit, unit) for unit in units_of(split_up, row)}) == 2


@both_ways
def test_the_seed_decides_the_split_and_the_order_of_rows_does_not(split_up):
    frame = graph(np.random.default_rng(0).integers(60, size=(90, 2)))
    first = split_up(frame, seed=1)
    assert split_up(frame[::-1], seed=1).rows.sort_index().equals(first.rows)
    assert not split_up(frame, seed=2).rows.equals(first.rows)


@both_ways
@pytest.mark.parametrize("ratios", [(70, 15, 15), (0.8, 0.2, 0), (1, 1, 2)])
def test_unconnected_triples_meet_the_ratios_exactly(split_up, ratios):
    split = split_up(graph((number, -number) for number in range(1, 41)), ratios=ratios)
    assert list(split.sizes.values()) == [round(40 * ratio / sum(ratios)) for ratio in ratios] + [0]


@both_ways
def test_new_units_make_up_for_uneven_earlier_ones(split_up):
    frame = graph((number, -number) for number in range(1, 41))
    earlier = split_up(frame[:6], ratios=(0, 0, 1)).placements
    assert split_up(frame, fixed=earlier).sizes == {"train": 28, "dev": 6, "test": 6, LEFT_OUT: 0}


@both_ways
@pytest.mark.parametrize("ratios", [(0, 0, 0), (-1, 1, 1), (70, 30), (1, float("nan"), 1), (float("inf"), 1, 1)])
def test_senseless_ratios_are_refused(split_up, ratios):
    with pytest.raises(Refusal, match="ratios"):
        split_up(graph([(1, 2)]), ratios=ratios)


@pytest.mark.parametrize("pairs", [[(1, 2)], [(1, 1)], [(0, leaf) for leaf in range(1, 200)]], ids=len)
def test_data_that_cannot_be_cut_stays_whole_in_train(pairs):
    assert split_by_concept(graph(pairs)).sizes["train"] == len(pairs)


def test_triples_are_not_thrown_away_to_flatter_the_ratios():
    pairs = [*itertools.product(["hub"], [*range(60), *range(60)]), ("c", "d"), ("e", "f")]
    assert split_by_concept(graph(pairs)).sizes == {"train": 120, "dev": 1, "test": 1, LEFT_OUT: 0}


def test_clusters_in_one_component_are_cut_at_their_bridges():
    cliques = [(5 * clique + a, 5 * clique + b) for clique in range(20) for a, b in itertools.combinations(range(5), 2)]
    bridges = [(5 * clique, 5 * clique + 6) for clique in range(19)]
    split = split_by_concept(graph(cliques + bridges))
    assert split.sizes[LEFT_OUT] <= 4
    assert shares(split) == pytest.approx([0.7, 0.15, 0.15], abs=0.02)


def test_when_everything_meets_everything_dev_and_test_are_still_filled():
    split = split_by_concept(graph(itertools.product(range(20), range(20, 40))))
    assert shares(split) == pytest.approx([0.7, 0.15, 0.15], abs=0.03)


def test_the_real_triples_are_mostly_kept_in_splits_of_the_right_size_and_mix(real):
    split = split_by_concept(real)
    assert split.sizes[LEFT_OUT] <= 0.2 * len(real)
    assert shares(split) == pytest.approx([0.7, 0.15, 0.15], abs=0.01)
    for column, name in itertools.product(["predicate", "label"], SPLITS):
        part = real.loc[split.rows == name, column].value_counts(normalize=True)
        assert part.to_dict() == pytest.approx(real[column].value_counts(normalize=True).to_dict(), abs=0.04)


def test_a_growing_project_keeps_its_released_rows_and_looks_ahead_to_its_candidates(real):
    fixed, released = {}, pd.Series(dtype=str)
    for size in (2_000, len(real)):
        split = split_by_concept(real.iloc[:size], fixed=fixed, upcoming=real.iloc[size:])
        assert split.rows.loc[released.index].tolist() == released.tolist()
        assert shares(split) == pytest.approx([0.7, 0.15, 0.15], abs=0.02)
        fixed |= split.placements
        released = split.rows[split.rows != LEFT_OUT]
    assert len(released) >= 0.78 * len(real)


def test_triples_that_only_candidates_connect_are_placed_together():
    present = graph((f"{n} of {group}", f"thing {n} of {group}") for group in range(10) for n in range(2))
    upcoming = graph((f"{word}0 of {n}", f"{word}1 of {n}") for n in range(10) for word in ("", "thing "))
    split = split_by_concept(present, ratios=(6, 2, 2), upcoming=upcoming)
    assert split.sizes == {"train": 12, "dev": 4, "test": 4, LEFT_OUT: 0}
    assert split.rows.tolist()[::2] == split.rows.tolist()[1::2]
