import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from projects.charts import Axis, Bar, BarChart, Cell, HeatTable, LineChart, Mark, Point, Series

HOSTILE = '"><script>alert(1)</script>雨鞋'


@pytest.mark.parametrize(
    "chart",
    [
        BarChart(HOSTILE, [Bar(HOSTILE, 0.5, (0.4, 0.6), HOSTILE, HOSTILE)], Axis(HOSTILE), [Mark(0.4, HOSTILE)]),
        HeatTable(HOSTILE, [HOSTILE], [HOSTILE], [[Cell(HOSTILE, 0.5, HOSTILE, HOSTILE)]], HOSTILE),
        LineChart(
            HOSTILE,
            [Series(HOSTILE, [Point(1, 0.5, (0.4, 0.6), HOSTILE, HOSTILE)])] * 2,
            Axis(HOSTILE, ticks=[(1, HOSTILE)]),
            Axis(HOSTILE),
            [Mark(0.4, HOSTILE)],
            [Mark(1, HOSTILE)],
        ),
    ],
    ids=["bars", "heat", "lines"],
)
def test_text_stays_text_and_nothing_is_inline(chart):
    assert "&lt;/script&gt;雨鞋" in str(chart)
    assert not re.search("<script|<style|style=", str(chart))


def test_a_negative_bar_runs_left_from_zero_and_an_undefined_one_has_no_length():
    rows = BarChart("", [Bar("a", -0.2), Bar("b", 0.8), Bar("c", None)]).layout()["rows"]
    assert [(row["x"], row["width"], row["text"]) for row in rows] == [
        ("0.00%", "20.00%", "-0.20"),
        ("20.00%", "80.00%", "0.80"),
        ("20.00%", "0.00%", "–"),
    ]


def test_an_undefined_point_leaves_a_gap():
    points = [Point(0, 0), Point(1, 1), Point(2, None), Point(3, 1), Point(4, 0)]
    (line,) = LineChart("", [Series("", points)]).layout()["lines"]
    assert line["paths"] == ["0.00,100.00 25.00,0.00", "75.00,0.00 100.00,100.00"]


@settings(max_examples=40)
@given(st.lists(st.floats(-1e9, 1e9).map(lambda value: round(value, 6)), max_size=5))
def test_an_axis_holds_every_value_between_a_few_rising_ticks(values):
    scale = Axis().spanning(values)
    assert all(-0.01 <= scale.at(value) <= 100.01 for value in values)
    assert 2 <= len(scale.ticks) <= 7
    assert all(low < high for (low, _), (high, _) in pairwise(scale.ticks))
