import itertools
import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats import inter_rater

from annotation.answer_files import read_answers
from annotation.statistics.agreement import measure_agreement
from annotation.statistics.landis_koch import landis_koch_band
from projects.errors import Refusal

CHANCE_CORRECTED = ["fleiss_kappa", "alpha", "gwet_ac1"]


def answers(*items):
    """Each item lists its workers' labels, with `.` where one gave none."""
    rows = [
        (item, worker, label)
        for item, labels in enumerate(items)
        for worker, label in enumerate(labels)
        if label != "."
    ]
    return pd.DataFrame(rows, columns=["item", "worker", "label"])


def random_items(seed, workers, missing=0.0, count=30, labels="0137"):
    rng = np.random.default_rng(seed)
    truth = rng.choice(list(labels), (count, 1))
    given = np.where(rng.random((count, workers)) < 0.6, truth, rng.choice(list(labels), (count, workers)))
    return np.where(rng.random(given.shape) < missing, ".", given).tolist()


@pytest.mark.parametrize("row", range(15))
def test_published_values_are_reproduced_to_their_last_digit(shared_data, row):
    expected = pd.read_csv(shared_data / "agreement" / "expected.csv", dtype=str).iloc[row]
    frame = read_answers(shared_data / "agreement" / f"{expected['example']}.csv").frame
    name, scale = expected["statistic"], "nominal"
    if name.startswith("alpha_"):
        name, scale = name.split("_")
    digits = len(expected["value"].partition(".")[2])
    assert round(measure_agreement(frame, scale=scale)[name], digits) == float(expected["value"])


@pytest.mark.parametrize(("example", "interval"), [("krippendorff", [0.424, 1]), ("gwet-15patients", [0.24, 0.588])])
def test_the_interval_is_the_one_in_the_irrcac_readme(shared_data, example, interval):
    frame = read_answers(shared_data / "agreement" / f"{example}.csv").frame
    assert measure_agreement(frame)["kappa_interval"] == pytest.approx(interval, abs=0.0005)


def test_one_label_for_everything_gives_no_kappa_beside_full_raw_agreement():
    for scale in ("nominal", "ordinal", "interval"):
        figures = measure_agreement(answers("111", "111"), scale=scale)
        assert figures["percent_agreement"] == 1
        for name in [*CHANCE_CORRECTED, "kappa_interval", "kappa_band"]:
            assert figures[name] is None
            assert "same label" in figures["reasons"][name]


def test_unequal_numbers_of_ratings_give_a_figure_by_a_named_method():
    figures = measure_agreement(answers("aaa", "abb", "bb", "a"))
    observed, chance = (1 + 1 / 3 + 1) / 3, (7 / 12) ** 2 + (5 / 12) ** 2
    assert figures["fleiss_kappa"] == pytest.approx((observed - chance) / (1 - chance))
    assert figures["gwet_ac1"] == pytest.approx((observed - (1 - chance)) / chance)
    assert [figures[name] for name in ("items", "items_left_out", "judgments", "workers")] == [3, 1, 9, 3]
    assert "Gwet" in figures["method"]


@pytest.mark.parametrize("gap", [".", "", None])
def test_a_missing_rating_is_no_category(gap):
    figures = measure_agreement(answers(["a", "a", gap], [gap, "b", "b"], ["a", gap, "a"]))
    assert [figures[name] for name in [*CHANCE_CORRECTED, "percent_agreement"]] == [1, 1, 1, 1]
    assert figures["kappa_interval"] is None


@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval"])
@pytest.mark.parametrize("items", [(), ("1", "2")])
def test_without_pairs_nothing_is_defined(items, scale):
    figures = measure_agreement(answers(*items), scale=scale)
    assert (figures["items"], figures["items_left_out"]) == (0, len(items))
    assert set(figures["reasons"]) >= {*CHANCE_CORRECTED, "percent_agreement"}


@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval"])
def test_every_small_table_gives_plain_json_with_a_reason_for_each_gap(scale):
    for cells in itertools.product("12.", repeat=5):
        figures = measure_agreement(answers(cells[:2], cells[2:4], cells[4:]), scale=scale)
        assert json.loads(json.dumps(figures, allow_nan=False)) == figures
        assert {name for name, value in figures.items() if value is None} == set(figures["reasons"])


@pytest.mark.parametrize("seed", range(10))
def test_with_complete_ratings_kappa_is_that_of_statsmodels(seed):
    items = random_items(seed, workers=2 + seed % 4)
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(np.array(items, dtype=int))[0])
    assert measure_agreement(answers(*items))["fleiss_kappa"] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_two_workers_also_get_cohens_kappa_on_the_items_that_both_rated(seed):
    items = random_items(seed, workers=2, missing=0.2)
    table = inter_rater.to_table(np.array([pair for pair in items if "." not in pair], dtype=int))[0]
    assert measure_agreement(answers(*items))["cohen_kappa"] == pytest.approx(inter_rater.cohens_kappa(table).kappa)
    assert "cohen_kappa" not in measure_agreement(answers(*random_items(seed, workers=3)))


def alpha_by_definition(items, scale):
    units = [[int(label) for label in item if label != "."] for item in items]
    units = [unit for unit in units if len(unit) > 1]
    values = list(itertools.chain(*units))

    def distance(a, b):
        if scale == "ordinal":
            between = sum(min(a, b) <= value <= max(a, b) for value in values)
            return (between - (values.count(a) + values.count(b)) / 2) ** 2
        return (a - b) ** 2 if scale == "interval" else a != b

    def disagreement(unit):
        return sum(distance(a, b) for a, b in itertools.permutations(unit, 2)) / (len(unit) - 1)

    return 1 - sum(map(disagreement, units)) / disagreement(values)


@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval"])
@pytest.mark.parametrize("seed", range(4))
def test_alpha_equals_its_definition_over_all_pairs(seed, scale):
    items = random_items(seed, workers=4, missing=0.35)
    assert measure_agreement(answers(*items), scale=scale)["alpha"] == pytest.approx(alpha_by_definition(items, scale))


def test_the_interval_covers_the_true_kappa_about_95_times_in_100():
    # Each worker copies the truth with probability 0.6 and otherwise guesses, so kappa is 0.6 squared.
    samples = (answers(*random_items(seed, workers=4, missing=0.3, count=80)) for seed in range(400))
    intervals = [measure_agreement(sample)["kappa_interval"] for sample in samples]
    assert 0.92 <= np.mean([low <= 0.36 <= high for low, high in intervals]) <= 0.98


def test_words_take_their_place_on_the_scale_from_the_order():
    by_number = measure_agreement(answers("112", "233", "133"), scale="ordinal")["alpha"]
    words = answers("llm", "mhh", "lhh")
    assert measure_agreement(words, scale="ordinal", order=["l", "m", "h"])["alpha"] == pytest.approx(by_number)
    assert measure_agreement(words, scale="ordinal", order=["m", "l", "h"])["alpha"] != pytest.approx(by_number)
    with pytest.raises(Refusal, match="“h”"):
        measure_agreement(words, scale="ordinal", order=["l", "m"])


def test_a_hundred_thousand_different_values_need_no_table_of_all_pairs():
    rng = np.random.default_rng(0)
    item = np.repeat(np.arange(50_000), 2)
    values = rng.normal(size=50_000)[item] + rng.normal(size=len(item))
    frame = pd.DataFrame({"item": item, "worker": np.arange(len(item)) % 2, "label": values.astype(str)})
    assert measure_agreement(frame, scale="interval")["alpha"] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("kappa", "band"),
    [(-0.2, "Poor"), (0, "Slight"), (0.204, "Slight"), (0.21, "Fair"), (0.6, "Moderate"), (1, "Almost perfect")],
)
def test_kappa_gets_its_landis_koch_band(kappa, band):
    assert landis_koch_band(kappa) == band
