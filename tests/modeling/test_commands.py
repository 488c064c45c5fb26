import csv
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from bsee.cli import main
from modeling.applications.files import read_clicks
from modeling.applications.position_bias import attention
from modeling.metrics import METRICS
from projects.tables.writing import jsonl_bytes
from tests.modeling.made_up import learnable

TRIPLES = """subject,predicate,object,salience
running,requires,running shoes,1
running,requires,shoes,0
travel,requires,camera,1
vlogging,requires,digital camera,0
school,requires,camera bag,0
雨鞋,品类_适用_场景,防雨,1
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BSEE_HOME", str(tmp_path / "home"))
    Path("triples.csv").write_text(TRIPLES)


def bsee(line, status=0):
    result = CliRunner().invoke(main, f"{line} --json", catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stderr if status else json.loads(result.stdout)


def tags(titles, options=""):
    Path("titles.csv").write_text(titles)
    bsee(f"tag triples.csv titles.csv --out tags.csv {options}")
    return [(row["title"], row["concept"]) for row in csv.DictReader(Path("tags.csv").read_text().splitlines())]


def test_a_title_gets_the_concepts_of_the_salient_triples_that_it_names():
    titles = "title\nRed RUNNING SHOES\nDress shoes\nSmall digital camera\nLeather camera bag\nCameraman\n儿童雨鞋\n"
    assert tags(titles) == [("Red RUNNING SHOES", "running"), ("Small digital camera", "travel"), ("儿童雨鞋", "防雨")]
    assert tags(titles, "--predicate 品类_适用_场景") == [("儿童雨鞋", "防雨")]
    assert tags("title\nA kettle\n") == []


def test_a_category_keeps_out_titles_that_only_mention_the_product():
    titles = "title,category\nA camera,Tech > Digital Cameras\nStrap for camera,Straps\nAny camera,\n"
    titles += "雨鞋 A,鞋\n雨鞋 B,贴纸\n"
    assert [title for title, _ in tags(titles)] == ["A camera", "Any camera", "雨鞋 A"]
    Path("triples.csv").write_text("subject,predicate,object,salience,category\ntravel,requires,camera,1,straps\n")
    assert [title for title, _ in tags(titles)] == ["Strap for camera", "Any camera"]


def test_a_position_column_undoes_the_favour_of_the_first_places():
    scored = "".join(f"trip,requires,thing {n},{n / 10}\n" for n in range(4))
    Path("triples.csv").write_text(f"subject,predicate,object,score\n{scored}")
    # The less salient a thing, the more often it is shown first, where it gets ten times the attention.
    shown = [(n, place, 10 ** (6 - n) if place == 1 else 10 ** (3 + n)) for n in range(4) for place in (1, 2)]
    rows = "".join(
        f'Trip,Big thing {n},{views * (10 + n) // 10 ** (place + 1)},"{views:,}",{place}\n' for n, place, views in shown
    )
    Path("log.csv").write_text(f"query,title,clicks,impressions,position\n{rows}tea,thing 1,1,5,1\n")
    found = bsee("clicks triples.csv log.csv")
    assert (found["spearman"], found["uncorrected"], found["triples"]) == pytest.approx((1, -0.8, 4))
    Path("log.csv").write_text("query,title,clicks,impressions\ntea,thing 1,1,5\n")
    assert "Fewer than three" in bsee("clicks triples.csv log.csv")["reason"]


def test_attention_is_recovered_though_the_best_titles_are_shown_first():
    random, truth = np.random.default_rng(0), np.array([1, 0.6, 0.3, 0.1])
    appeal, pairs = np.sort(random.uniform(0.02, 0.3, 300))[::-1], np.repeat(np.arange(300), 2)
    positions = pairs // 100 + np.arange(600) % 2
    clicks = random.binomial(5000, appeal[pairs] * truth[positions])
    assert attention(pairs, positions, clicks, np.full(600, 5000)) == pytest.approx(truth, rel=0.05)


@pytest.mark.parametrize(
    ("row", "cause"),
    [("a,b,6,5", "more clicks"), ("a,b,-1,5", "not a count"), ("a,b,0.5,5", "not a count"), ("a,b,,5", "is empty")],
)
def test_a_bad_count_is_named_with_its_row(row, cause):
    Path("log.csv").write_text(f"query,title,clicks,impressions\na,b,1,2\n{row}\n")
    message = bsee("clicks triples.csv log.csv", 2)
    assert "log.csv, row 3" in message
    assert cause in message


def test_counts_may_have_thousands_separators_unless_they_could_be_decimals():
    Path("log.csv").write_text("query;title;clicks;impressions\na;b;1.250;2 000\na;c;3.0;1,000,000\n")
    assert read_clicks(Path("log.csv"))[["clicks", "impressions"]].to_numpy().tolist() == [[1250, 2000], [3, 10**6]]
    Path("log.csv").write_text("query,title,clicks,impressions\na,b,1,5.000\n")
    assert "thousands or decimals" in bsee("clicks triples.csv log.csv", 2)


def test_tagging_needs_labels_and_keeps_its_input():
    Path("titles.csv").write_text("title\ncamera\n")
    assert "would be overwritten" in bsee("tag triples.csv titles.csv --out titles.csv", 2)
    Path("triples.csv").write_text("subject,predicate,object\ntravel,requires,camera\n")
    assert "No triple has a salience label" in bsee("tag triples.csv titles.csv --out tags.csv", 2)


@pytest.fixture
def splits():
    for name, rows in (("train", learnable(50)), ("dev", []), ("test", learnable(20, 100))):
        Path(f"{name}.jsonl").write_bytes(jsonl_bytes(rows))


@pytest.mark.usefixtures("splits")
def test_simulate_replays_rounds_and_find_gets_the_salient_triples_first(tiny_encoder):
    def curve(options):
        return bsee(f"simulate . --encoder {tiny_encoder} --batch 16 {options}")["curve"]

    learn, find = curve("--labels 99"), curve("--labels 30 --strategy find")
    assert [point["labels"] for point in learn] == [16, 32, 48, 50]
    assert (learn[-1]["positives"], learn[-1]["auc"]) == (25, 1)
    assert find[1]["positives"] - find[0]["positives"] > 10, "random would find about 7 in these 14"
    assert curve("--labels 1") == [{"labels": 1, "positives": pytest.approx(0.5, abs=0.5)} | dict.fromkeys(METRICS)]


@pytest.mark.usefixtures("splits")
def test_a_model_is_measured_on_rankings_and_judges_unlabelled_triples(tiny_encoder):
    bsee(f"train . --model quick --encoder {tiny_encoder} --out model")
    ranked = [
        ("subject 1", "good 7", 9),
        ("Subject 1", "wxyz 8", 2),
        ("subject 2", "good 7", 1),
        ("subject 2", "wxyz 8", 5),
    ]
    ranked += [("subject 3", "good 7", 8), ("subject 3", "wxyz 8", 3), ("alone", "good 7", 4)]
    rows = "".join(f"requires,{head},{thing},{score}\n" for head, thing, score in ranked)
    Path("ranked.csv").write_text(f"relation,head,dependent,score\n{rows}")
    assert bsee("preference model ranked.csv") == pytest.approx(
        {"precision": 2 / 3, "pairs": 3, "triples": 6, "reason": None}
    )

    rows = "subject 1,requires,good 7,\nsubject 2,requires,good 7,0\nsubject 3,requires,wxyz 8,\n"
    Path("triples.csv").write_text(f"subject,predicate,object,salience\n{rows}")
    assert tags("title\ngood 7\nwxyz 8\n", "--model model") == [("good 7", "subject 1")]
