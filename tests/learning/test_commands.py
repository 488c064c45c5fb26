import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from bsee.cli import main
from tests.learning.made_up import made_up_triples


def bsee(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def write(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def assert_refused(result, *phrases):
    assert (result.exit_code, result.stdout) == (2, "")
    for phrase in phrases:
        assert phrase in result.stderr


@pytest.fixture
def splits(tmp_path):
    folder = tmp_path / "splits"
    folder.mkdir()
    for seed, name in enumerate(["train", "dev", "test"]):
        triples = made_up_triples(90, seed).rename(columns={"label": "salience"}).astype(str)
        write(folder / f"{name}.jsonl", triples.to_dict("records"))
    return folder


@pytest.fixture
def train(splits, encoder, tmp_path):
    return lambda *options: bsee("train", splits, "--encoder", encoder, "--out", tmp_path / "model", *options)


def test_train_predict_and_evaluate_work_together_without_ids(train, splits, tmp_path):
    trained = train("--json")
    assert json.loads(trained.stdout)["dev"]["items"] == 90
    assert "shared" not in trained.stderr
    out = tmp_path / "new folder" / "predictions.jsonl"
    assert json.loads(bsee("predict", tmp_path / "model", splits / "test.jsonl", "--out", out, "--json").stdout)["rows"]
    figures = json.loads(bsee("evaluate", out, splits / "test.jsonl", "--json").stdout)
    assert min(figures["f1"], figures["accuracy"], figures["auc"]) > 0.8


def test_untrained_pmi_shows_its_factors(train, splits, tmp_path):
    assert json.loads(train("--model", "pmi", "--epochs", 0, "--lambda", 0.25, "--json").stdout)["masking"] == "span"
    bsee("predict", tmp_path / "model", splits / "test.jsonl", "--out", tmp_path / "out.jsonl")
    for row in read(tmp_path / "out.jsonl"):
        assert row["pmi"] == pytest.approx(0.25 * row["sufficiency"] + 0.75 * row["necessity"], abs=1e-6)


def test_the_pairwise_loss_reads_a_releases_original_set_or_says_what_it_lacks(train, splits):
    options = ["--model", "pmi", "--loss", "pairwise", "--max-steps", 1, "--json"]
    assert "salience alone" in train(*options).stderr
    rows = [row | {"sufficiency": 0.5, "necessity": None} for row in read(splits / "train.jsonl")[:12]]
    write(splits / "train_original.jsonl", rows)
    result = train(*options)
    assert "salience alone" not in result.stderr
    assert json.loads(result.stdout)["train_items"] == 12


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        (["--model", "quick", "--masking", "token"], "These models have: pmi"),
        (["--model", "pmi", "--lambda", "1.5"], "from 0 to 1"),
        (["--model", "star", "--epochs", "nan"], "epochs must be"),
        (["--seed", "-1"], "seed must be"),
        (["--model", "genkgc"], "has no decoder"),
    ],
)
def test_train_refuses_settings_that_do_not_fit(train, options, phrase):
    assert_refused(train(*options), phrase)


def test_train_reports_shared_concepts_and_goes_on(train, splits):
    leaked = read(splits / "train.jsonl")[0]
    write(splits / "test.jsonl", [leaked | {"object": "别的"}])
    result = train("--json")
    assert json.loads(result.stdout)["shared_concepts"] == {"train-dev": 0, "train-test": 1, "dev-test": 0}
    assert f"train and test: 1, such as {leaked['subject']}" in result.stderr


def test_the_test_split_has_no_bearing_on_the_model(train, splits, tmp_path):
    train()
    first = (tmp_path / "model" / "model.json").read_bytes()
    (splits / "test.jsonl").write_text("{broken")
    assert train().exit_code == 0
    assert (tmp_path / "model" / "model.json").read_bytes() == first


def test_train_with_an_empty_dev_states_its_threshold(train, splits):
    (splits / "dev.jsonl").write_text("")
    result = train()
    assert result.exit_code == 0
    assert "the threshold is 0.5" in result.stderr


def test_train_uses_the_phrasings_of_the_folder(train, splits, tmp_path):
    phrasing = {"template": "{object}要用{subject}", "concept_side": "object"}
    (splits / "predicates.json").write_text(json.dumps({"品类_适用_场景": phrasing}))
    train()
    assert json.loads((tmp_path / "model" / "model.json").read_bytes())["phrasings"] == {"品类_适用_场景": phrasing}


@pytest.mark.parametrize("text", ["{", "[]", '{"p": "words"}', '{"p": {"template": "{subject} alone"}}'])
def test_train_refuses_broken_phrasings(train, splits, text):
    (splits / "predicates.json").write_text(text)
    assert_refused(train(), "predicates.json")


def test_train_names_the_row_without_a_label(train, splits):
    rows = read(splits / "train.jsonl")
    del rows[2]["salience"]
    write(splits / "train.jsonl", rows)
    assert_refused(train(), "train.jsonl, row 3", "salience")


def test_train_leaves_a_folder_that_is_not_a_model_alone(train, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "model.json").write_text('{"mine": true}')
    assert_refused(train(), "is not a model")
    assert (tmp_path / "model" / "model.json").read_text() == '{"mine": true}'


def test_predict_gives_one_row_for_each_in_order(train, tmp_path):
    train()
    triples = tmp_path / "triples.csv"
    salient, other = "007,防雨鞋套,品类_适用_场景,防雨,?", "乙,防雨鞋套,品类_适用_场景,厨房,"
    lines = ["triple_id,subject,predicate,object,salience", salient, other, salient]
    triples.write_text("\n".join(lines), encoding="utf-8")
    bsee("predict", tmp_path / "model", triples, "--out", tmp_path / "out.jsonl")
    rows = read(tmp_path / "out.jsonl")
    assert [(row["triple_id"], row["salience"]) for row in rows] == [("007", "1"), ("乙", "0"), ("007", "1")]
    assert rows[0] == rows[2]
    assert 0 <= rows[1]["score"] < rows[0]["score"] <= 1
    assert_refused(bsee("predict", tmp_path / "model", triples, "--out", triples), "is the input")


def test_predict_refuses_a_folder_that_is_not_a_model(splits, tmp_path):
    assert_refused(bsee("predict", splits, splits / "dev.jsonl", "--out", tmp_path / "out.jsonl"), "is not a model")


GOLD = [{"triple_id": name, "salience": label} for name, label in zip("abcd", "1100", strict=True)]
PREDICTIONS = [
    {"triple_id": "d", "salience": "0", "score": 1e-07},
    {"triple_id": "c", "salience": "0", "score": 0.4},
    {"triple_id": "b", "salience": "0", "score": 0.3},
    {"triple_id": "a", "salience": "1", "score": 0.9},
]


@pytest.fixture
def evaluate(tmp_path):
    gold = write(tmp_path / "gold.jsonl", GOLD)
    return lambda predictions: bsee("evaluate", write(tmp_path / "predictions.jsonl", predictions), gold, "--json")


def test_evaluate_joins_by_id_and_counts_what_it_leaves_out(evaluate):
    figures = json.loads(evaluate([*PREDICTIONS, PREDICTIONS[0], PREDICTIONS[0] | {"triple_id": "other"}]).stdout)
    assert (figures["f1"], figures["accuracy"], figures["auc"]) == pytest.approx((2 / 3, 0.75, 0.75))
    assert (figures["items"], figures["unused_predictions"]) == (4, 1)


def test_evaluate_without_scores_has_no_auc_and_says_why(evaluate):
    figures = json.loads(evaluate(GOLD).stdout)
    assert (figures["f1"], figures["auc"]) == (1, None)
    assert "no scores" in figures["reasons"]["auc"]


@pytest.mark.parametrize(
    ("last_rows", "phrases"),
    [
        ([], ["gold.jsonl, row 1", "“a” has no prediction", "1 of 4"]),
        ([PREDICTIONS[3], PREDICTIONS[3] | {"salience": "0"}], ["predictions.jsonl, row 5", "different prediction"]),
        ([PREDICTIONS[3] | {"score": "nan"}], ["predictions.jsonl, row 4", "not a number"]),
        ([PREDICTIONS[3] | {"score": None}], ["predictions.jsonl, row 4", "score is empty"]),
        ([PREDICTIONS[3] | {"salience": "0.9"}], ["predictions.jsonl, row 4", "“0.9” is not a value"]),
    ],
)
def test_evaluate_refuses_missing_and_broken_predictions(evaluate, last_rows, phrases):
    assert_refused(evaluate(PREDICTIONS[:3] + last_rows), *phrases)


def test_evaluating_and_choosing_batches_import_neither_torch_nor_django(tmp_path):
    script = (
        "import sys, bsee.cli, modeling.strategies, modeling.salience.settings;"
        "bsee.cli.main(sys.argv[1:], standalone_mode=False);"
        "sys.exit(sorted({'torch', 'django'} & set(sys.modules)) or 0)"
    )
    gold = write(tmp_path / "gold.jsonl", GOLD)
    subprocess.run([sys.executable, "-c", script, "evaluate", gold, gold], cwd=Path(__file__).parents[2], check=True)
