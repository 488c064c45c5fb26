import json
import random

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from bsee.cli import main
from datasets.cues.applicability import cue_table, top_cue_carriers
from datasets.cues.audit import audit_cues
from datasets.cues.occurrences import find_occurrences
from datasets.cues.tokens import cues_in
from tests.fixtures import csv_bytes, run_jobs, triples

ENGLISH = ["red", "old", "big", "wet", "hat", "cup", "bag", "box"], " ", "zorp"
CHINESE = ["帽子", "杯子", "书包", "雨伞", "手机", "电脑", "毛巾", "台灯"], "", "魔法"


def planted(language=ENGLISH, column="label", count=120):
    """Every sixth triple has the cue in its object, and the label 1. Other words have both labels."""
    (words, space, cue), rng = language, random.Random(0)
    return [
        {
            "subject": space.join(rng.sample(words, 2)),
            "predicate": "requires",
            "object": space.join([*([cue] if n % 6 == 0 else []), rng.choice(words)]),
            column: "1" if n % 6 == 0 else str(rng.randrange(2)),
        }
        for n in range(count)
    ]


def run(tmp_path, rows, *options):
    (tmp_path / "triples.csv").write_bytes(csv_bytes(rows))
    return CliRunner().invoke(main, ["cues", str(tmp_path / "triples.csv"), *options])


@pytest.mark.parametrize(("language", "column"), [(ENGLISH, "salience"), (CHINESE, "label"), (ENGLISH, "plausible")])
def test_a_planted_cue_comes_first_with_its_label(tmp_path, language, column):
    result = run(tmp_path, planted(language, column), "--json")
    audit = json.loads(result.stdout)
    expected = {"cue": language[2], "applicability": 20, "coverage": 20 / 120, "label": "1", "side": "object"}
    assert expected.items() <= audit["cues"][0].items()
    assert language[2] in result.stdout
    assert not audit["within_bound"]
    assert not {*language[0], "requires"} & {each["cue"] for each in audit["cues"]}


def test_spellings_of_a_label_are_one_label_and_rows_without_one_are_not_counted(tmp_path):
    labels = ["1", "salient", "1.0", "0", "no", ""]
    rows = [{"subject": f"a {n < 3}", "predicate": "p", "object": "b", "salience": x} for n, x in enumerate(labels)]
    audit = json.loads(run(tmp_path, rows, "--json").stdout)
    assert (audit["labels"], audit["unlabelled"]) == ({"0": 2, "1": 3}, 1)
    assert (audit["cues"][0]["cue"], audit["cues"][0]["coverage"]) == ("true", 0.6)
    assert audit["partial_input"]["subject"]["unseen"]["accuracy"] is None
    assert "Too few" in run(tmp_path, rows).stdout


@pytest.mark.parametrize(("extra", "cause"), [(lambda n: {}, "no labels"), (lambda n: {"label": n / 50}, "not scores")])
def test_a_file_without_labels_is_refused(tmp_path, extra, cause):
    result = run(tmp_path, [{"subject": "a", "predicate": "p", "object": n} | extra(n) for n in range(30)])
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_with_one_label_nothing_is_a_cue():
    audit = audit_cues(pd.DataFrame(planted()).assign(label="1"))
    assert (audit["cues"], audit["within_bound"], bool(audit["reason"])) == ([], None, True)


def test_a_counter_example_ends_a_cues_applicability_but_not_its_skew():
    triples = pd.DataFrame(planted(count=600))
    triples.loc[0, "label"] = "0"
    audit = audit_cues(triples)
    assert "zorp" not in [each["cue"] for each in audit["cues"]]
    assert [(each["cue"], each["productivity"]) for each in audit["skewed"]] == [("zorp", 0.99)]


def test_chinese_has_characters_words_and_bigrams_and_english_no_letters():
    (chinese, english), kinds = cues_in(["儿童雨鞋", "men's t-shirt"])
    assert {cue: kinds[cue] for cue in ("鞋", "儿童", "童雨", "儿童雨鞋")} == {
        "鞋": "character",
        "儿童": "word",
        "童雨": "bigram",
        "儿童雨鞋": "bigram",
    }
    assert "雨鞋" in chinese
    assert english == {"men's", "t", "shirt", "men's t", "t shirt"}


def test_remembering_a_subject_scores_only_where_subjects_are_shared():
    rng = random.Random(0)
    labels = [str(rng.randrange(2)) for _ in range(150)]
    rows = [(f"s{n % 150}", "p", f"o{n}", labels[n % 150]) for n in range(900)]
    scores = audit_cues(pd.DataFrame(rows * 2, columns=["subject", "predicate", "object", "label"]))["partial_input"]
    assert scores["subject"]["seen"]["auc"] > 0.99
    assert scores["subject"]["unseen"]["auc"] == scores["object"]["seen"]["auc"] == 0.5


def test_the_top_cues_come_with_their_triples_and_sides():
    triples = pd.DataFrame(planted(), index=range(1000, 1120))
    triples.loc[1006, ["subject", "object"]] = ["zorp hat", "cup"]
    carriers = top_cue_carriers(triples)
    assert carriers["triple"].tolist() == list(range(1000, 1120, 6))
    assert carriers["side"].tolist() == ["object", "subject", *["object"] * 18]
    assert set(zip(carriers["cue"], carriers["label"], strict=True)) == {("zorp", "1")}
    assert top_cue_carriers(triples.head(0)).empty


PHRASES = st.lists(st.sampled_from(["ab", "cd", "ef", "gh"]), min_size=1, max_size=3).map(" ".join)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(PHRASES, st.just("p"), PHRASES, st.sampled_from("012")), min_size=1, max_size=8))
def test_applicability_is_the_count_of_a_cue_that_has_one_label(rows):
    triples = pd.DataFrame(rows, columns=["subject", "predicate", "object", "label"])
    for cue in cue_table(find_occurrences(triples), triples["label"]).itertuples():
        labels = [label for *fields, label in rows if any(f" {cue.cue} " in f" {text} " for text in fields)]
        assert cue.applicability == (len(labels) if len(set(labels)) == 1 else 0)


def test_the_page_runs_the_audit_and_shows_the_cue_with_its_label(site):
    task, browser = site.task(planted(CHINESE, "salience")), site.ada.browser()
    for _ in range(2):
        page = browser.post(f"/tasks/{task}/cues/").url
        run_jobs()
    assert all(text in browser.get(page).text for text in ("魔法", "<td>Salient</td>", "Audits so far"))
    assert site.ada.get(f"tasks/{task}/cue-audits/")["results"][0]["result"]["cues"][0]["label"] == "salient"
    unlabelled = site.ada.finish(site.ada.post(f"tasks/{site.task(triples(2))}/cue-audits/", status=202))
    assert "nothing to audit" in unlabelled["error"]
