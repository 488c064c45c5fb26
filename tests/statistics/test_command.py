import json

import pytest
from click.testing import CliRunner

from annotation.statistics.agreement import measure_agreement
from bsee.cli import main
from tests.files.saving import delimited, save
from tests.statistics.test_agreement import answers

PATTERN = [[0, 0, 1], [1, 2, 2], [0, 2, 2], [1, 1, 1]]


@pytest.fixture
def run(tmp_path):
    def run(rows, *options, header="item worker label"):
        path = save(tmp_path, "answers.csv", delimited([header.split(), *rows]))
        return CliRunner().invoke(main, ["agreement", str(path), *options])

    return run


def rows_with(*labels):
    return answers(*([labels[step] for step in item] for item in PATTERN)).to_numpy().tolist()


def alpha_on(scale):
    return pytest.approx(measure_agreement(answers(*PATTERN), scale=scale)["alpha"])


def test_each_question_is_measured_on_its_own_scale(run):
    rows = [[*row, "sufficiency"] for row in rows_with("rarely", "occasionally", "often")]
    rows += [[*row, "colour"] for row in rows_with("red", "green", "blue")]
    questions = json.loads(run(rows, "--json", header="item worker label question").stdout)["questions"]
    assert {name: (figures["scale"], figures["alpha"]) for name, figures in questions.items()} == {
        "sufficiency": ("ordinal", alpha_on("ordinal")),
        "colour": ("nominal", alpha_on("nominal")),
    }


@pytest.mark.parametrize(
    ("labels", "options", "scale"),
    [
        (["2", "9", "10"], ["--scale", "ordinal"], "ordinal"),
        (["0", "0,5", "1"], ["--scale", "interval"], "interval"),
        (["Rarely", "Occasionally", "Often"], ["--scale", "interval"], "interval"),
        (["rarely", "occasionally", "often"], ["--scale", "nominal"], "nominal"),
        (["Low", "mid", "high"], ["--order", "low, mid, high"], "ordinal"),
        (["1", "2", "3"], [], "nominal"),
    ],
)
def test_labels_sort_as_numbers_as_option_keys_or_by_order(run, labels, options, scale):
    figures = json.loads(run(rows_with(*labels), "--json", *options).stdout)["questions"]["label"]
    assert (figures["scale"], figures["alpha"]) == (scale, alpha_on(scale))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--scale", "ordinal"], "answers.csv, row 6: the label “n/a” is not a number"),
        (["--order", "1,2"], "answers.csv, row 6: the label “n/a” is not in --order"),
        (["--order", "low,high"], "answers.csv, row 2: the label “1” is not in --order"),
        (["--order", "1,2,1.0"], "twice"),
    ],
)
def test_a_label_with_no_place_on_the_scale_exits_2(run, options, message):
    result = run(rows_with("1", "2", "n/a"), *options)
    assert result.exit_code == 2
    assert message in result.stderr


def test_what_was_set_aside_or_merged_is_said_beside_the_json(run):
    result = run([[1, "al", "0"], [1, "al", "1"], [1, "bo", "1.0"], [1, "cy", ""], [2, "al", "NA"]], "--json")
    assert json.loads(result.stdout)["questions"]["label"]["percent_agreement"] == 1
    for note in ("the last counts; 1 replaced (row 2)", "missing rating; 1 found (row 5)", "“1.0”", "“NA”"):
        assert note in result.stderr


def test_the_table_gives_figures_or_reasons(run):
    varied = run(answers("aa", "ab", "bb", "bb").to_numpy().tolist()).stdout
    assert "0.467 (moderate), 95% interval" in varied
    assert "75.0%" in varied
    assert "undefined. Every judgment gives the same label" in run(rows_with("a", "a", "a")).stdout
