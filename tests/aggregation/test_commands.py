import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from benchmarks.simulated_votes import simulate
from bsee.cli import main
from tests.files.saving import delimited, json_lines, save, workbook

HEADER = ["item", "worker", "label"]
COMMANDS = ["aggregate", "replay"]
VOTES = [["x", "al", "yes"], ["x", "bo", "yes"], ["x", "cy", "no"], ["y", "al", "no"], ["y", "bo", "yes"]]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, rows, *options, header=HEADER, gold=None):
        save(tmp_path, "a.csv", delimited([header, *rows]))
        if gold:
            options = (*options, "--gold", str(save(tmp_path, "gold.csv", delimited(gold))))
        return CliRunner().invoke(main, [command, "a.csv", "--out", "out.csv", *options])

    return run


def read(name="out.csv"):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def labels():
    return [row[1] for row in read()[1:]]


@pytest.mark.parametrize(("command", "last"), [("aggregate", "confidence"), ("replay", "judgments")])
def test_ids_and_labels_are_written_as_given_in_the_order_of_the_file(run, command, last):
    pairs = [["NA", "显著"], ["007", "不显著"], ["7", "NA"], ["1e3", "=1+1"], ['a,"b"\nc', "01"], ["a b", "None"]]
    result = run(command, [[item, worker, label] for item, label in pairs for worker in ("null", "张三")])
    assert result.exit_code == 0
    assert read()[0] == ["item", "label", last]
    assert [row[:2] for row in read()[1:]] == pairs


@pytest.mark.parametrize("command", COMMANDS)
def test_each_question_has_its_own_labels_and_scale(run, command):
    votes = {"necessity": ["often", "rarely", "occasionally"], "salience": ["salient", "salient", "not_salient"]}
    rows = [["x", worker, label, key] for key, given in votes.items() for worker, label in enumerate(given)]
    run(command, rows, header=[*HEADER, "question"])
    assert read()[0][3] == "question"
    assert [(row[1], row[3]) for row in read()[1:]] == [("occasionally", "necessity"), ("salient", "salience")]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_last_of_repeated_answers_counts_and_the_command_says_so(run, command):
    result = run(command, [["x", "al", "no"], ["x", "al", "no"], ["x", "al", "yes"]], "--json")
    assert labels() == ["yes"]
    assert "the last counts" in result.stderr
    assert json.loads(result.stdout)["repeated_answers"] == 2


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--rule", "majority"], [["x", "yes", "0.6667"], ["y", "", ""]]),
        (["--rule", "unanimity"], [["x", "", ""], ["y", "", ""]]),
        (["--at-least", "2"], [["x", "yes", "0.6667"], ["y", "", ""]]),
        (["--rule", "at_least", "--at-least", "3"], [["x", "", ""], ["y", "", ""]]),
    ],
)
def test_a_counting_rule_leaves_undecided_cells_empty(run, options, expected):
    result = run("aggregate", VOTES, "--json", *options)
    assert read()[1:] == expected
    assert json.loads(result.stdout)["questions"]["label"]["undecided"] == labels().count("")


@pytest.mark.parametrize(
    ("given", "options", "label"),
    [
        (["2", "10", "9"], ["--scale", "ordinal"], "9"),
        (["0", "-1", "0.5"], ["--scale", "interval"], "0"),
        (["高", "低", "中"], ["--order", "低，中，高"], "中"),
    ],
)
def test_ordinal_labels_sort_as_numbers_or_by_order(run, given, options, label):
    run("aggregate", [["x", worker, vote] for worker, vote in enumerate(given)], *options)
    assert labels() == [label]


@pytest.mark.parametrize("command", COMMANDS)
def test_gold_fixes_its_items_and_shows_whom_to_trust(run, command):
    truth = dict(enumerate(["yes", "no"] * 10))
    other = {"yes": "no", "no": "yes"}
    rows = [row for item, label in truth.items() for row in ([item, "al", other[label]], [item, "bo", label])]
    rows += [["x", "al", "no"], ["x", "bo", "yes"], ["y", "al", "yes"], ["y", "bo", "no"]]
    gold = [
        ["Item", "Label"],
        *([item, label.upper()] for item, label in truth.items()),
        ["unseen", "maybe"],
        ["x", ""],
    ]
    assert run(command, rows, gold=gold).exit_code == 0
    assert labels() == [*truth.values(), "yes", "no"]


def test_gold_names_its_question_when_there_are_several(run):
    rows = [["x", "al", label, key] for key in "pq" for label in ["no"]] + [["y", "al", "yes", "q"]]
    header = [*HEADER, "question"]
    run("aggregate", rows, header=header, gold=[["item", "label", "question"], ["x", "yes", "Q"]])
    assert labels() == ["no", "yes", "yes"]
    assert (
        "no column named question"
        in run("aggregate", rows, header=header, gold=[["item", "label"], ["x", "no"]]).stderr
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("金.csv", lambda rows: delimited(rows, ";", "\r\n").encode("utf-16")),
        ("g.jsonl", json_lines),
        ("g.xlsx", workbook),
    ],
)
def test_gold_is_read_however_it_was_saved(run, tmp_path, name, content):
    path = save(tmp_path, name, content([["item", "label"], ["x", "no"]]))
    run("aggregate", VOTES, "--gold", str(path))
    assert read()[1] == ["x", "no", "1.0000"]


def test_gold_that_matches_no_answer_is_named(run):
    result = run("aggregate", VOTES, gold=[["item", "label"], ["x", "no"], ["z", "yes"]])
    assert (result.exit_code, "nobody answered is skipped; 1 found (row 3)" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ([["x", "maybe"]], "gold.csv, row 2: “maybe” is none of the labels"),
        ([["x", "yes"], ["x", "no"]], "gold.csv, row 3: an earlier row"),
        ([["z", "yes"]], "labels none of the items"),
        ([["", "yes"]], "gold.csv, row 2: item is empty"),
    ],
)
def test_bad_gold_exits_2(run, gold, message):
    result = run("aggregate", VOTES, gold=[["item", "label"], *gold])
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        *((command, ["--scale", "ordinal", "--order", "yes,maybe"], "a.csv, row 4") for command in COMMANDS),
        *((command, ["--out", "a.csv"], "would be overwritten") for command in COMMANDS),
        *((command, ["--out", "a.csv/labels.csv"], "a.csv") for command in COMMANDS),
        ("aggregate", ["--out", "."], "is a directory"),
        ("aggregate", ["--rule", "at_least"], "--at-least"),
        ("aggregate", ["--rule", "majority", "--at-least", "2"], "--at-least"),
        ("replay", ["--used", "out.csv"], "would be overwritten"),
        ("replay", ["--used", "a.csv"], "would be overwritten"),
        ("replay", ["--max", "0"], "--max"),
        ("replay", ["--seed", "-1"], "--seed"),
        *(("replay", ["--budget", budget], "at least one judgment") for budget in ("0.5", "nan", "inf")),
    ],
)
def test_bad_options_exit_2_and_write_nothing(run, command, options, message):
    result = run(command, VOTES, *options)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert read("a.csv") == [HEADER, *VOTES]
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_bad_file_exits_2_with_its_row_and_cause(run, command):
    result = run(command, [*VOTES, ["z", "", "yes"]])
    assert (result.exit_code, "a.csv, row 7: worker is empty" in result.stderr) == (2, True)


def test_used_holds_exactly_the_answers_that_gave_the_labels(run):
    rows = simulate(41, 15, 12, [0.9, 0.7, 0.5]).answers.astype(str).to_numpy().tolist()
    result = run("replay", rows, "--budget", "4.5", "--max", "9", "--seed", "3", "--used", "new/used.csv", "--json")
    replayed, (header, *used) = read()[1:], read("new/used.csv")
    assert header == HEADER
    assert used == [row for row in rows if row in used]
    assert Counter(row[0] for row in used) == {item: int(judgments) for item, _, judgments in replayed}
    summary = json.loads(result.stdout)
    assert (len(used), summary["judgments"], summary["at_maximum"], "sample" in summary) == (184, 184, 369, False)
    run("aggregate", used)
    assert labels() == [row[1] for row in replayed]


def test_the_sample_for_kappa_is_paid_from_the_budget(run):
    rows = simulate(40, 5, 5, [1.0]).answers.to_numpy().tolist()
    summary = json.loads(run("replay", rows, "--budget", "4", "--max", "5", "--kappa-sample", "--json").stdout)
    assert (summary["judgments"], summary["sample"]) == (160, {"items": 6, "fleiss_kappa": {"label": 1}})
    assert "sample of 0 items: undefined" in run("replay", VOTES, "--kappa-sample").stdout


def test_a_budget_beyond_the_recorded_answers_draws_them_all(run):
    run("replay", VOTES, "--budget", "1e30", "--max", str(10**30))
    assert [row[2] for row in read()[1:]] == ["3", "2"]
