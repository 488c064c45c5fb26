import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from bsee.cli import main
from modeling.plausibility.crossval import folds_of
from modeling.plausibility.files import read_bins
from modeling.plausibility.glove import GloveFile
from projects.errors import Refusal
from tests.plausibility import made_up


@pytest.fixture
def crossval(tmp_path, blind_vectors, monkeypatch):
    monkeypatch.setenv("BSEE_HOME", str(tmp_path / "home"))

    def run(*options, events=None, bins=None, vectors=blind_vectors, status=0):
        (made_up.events() if events is None else events).to_csv(tmp_path / "events.csv", index=False)
        arguments = ["crossval", tmp_path / "events.csv", "--folds", 3, "--seed", 1, "--json", *options]
        if bins is not None:
            bins.to_csv(tmp_path / "bins.csv", index=False)
            arguments += ["--bins", tmp_path / "bins.csv"]
        result = CliRunner().invoke(main, [*map(str, arguments), *(["--vectors", str(vectors)] if vectors else [])])
        assert result.exit_code == status, result.output or result.exception
        return (json.loads(result.stdout) if status == 0 else None), result.stderr

    return run


def test_bins_teach_the_default_model_what_the_vectors_cannot(crossval):
    with_bins, _ = crossval("--group-by", "object", bins=made_up.bins())
    without, notes = crossval("--group-by", "object")
    assert with_bins["accuracy"] > 0.95
    assert without["accuracy"] < 0.8
    assert "word vectors alone" in notes


@pytest.mark.parametrize("options", [(), ("--scheme", "3-level", "--inputs", "raw")])
def test_world_knowledge_lifts_the_network(crossval, options):
    plain, _ = crossval("--model", "nn", events=made_up.events(900), bins=made_up.bins())
    knowing, _ = crossval("--model", "nn-wk", *options, events=made_up.events(900), bins=made_up.bins())
    assert knowing["accuracy"] > max(0.9, plain["accuracy"] + 0.05)


def test_logistic_regression_learns_a_linear_rule(crossval, telling_vectors):
    events = made_up.events().query("predicate in ['lift', 'carry']")
    assert crossval("--model", "lr", events=events, vectors=telling_vectors)[0]["accuracy"] > 0.85


def test_nouns_missing_from_the_bins_are_predicted(crossval, telling_vectors):
    found, notes = crossval(bins=made_up.bins(made_up.NOUNS[:14]), vectors=telling_vectors)
    assert found["accuracy"] > 0.85
    assert "28 of 42" in notes


def test_repeats_cannot_leak_between_folds(crossval):
    events = made_up.events(150).assign(plausible=np.random.default_rng(0).integers(2, size=150))
    shouted = events.assign(subject=events["subject"].str.upper())
    contradicted = events.head(1).assign(plausible=1 - events["plausible"][0])
    found, notes = crossval(events=pd.concat([events, shouted, contradicted]), bins=made_up.bins())
    assert found["events"] == 149
    assert found["accuracy"] < 0.65
    assert "both labels: 3" in notes


def test_a_seed_fixes_the_result_with_an_encoder(crossval, tiny_encoder):
    first, second = (crossval("--model", "nn", "--encoder", tiny_encoder, vectors=None)[0] for _ in range(2))
    assert first == second


@pytest.mark.parametrize("field", ["predicate", "object"])
def test_a_grouped_word_is_in_one_fold_however_it_is_spelt(field):
    events = made_up.events(100)
    events.loc[::2, field] = events[field][::2].str.upper()
    folds = folds_of(events, 4, 0, field)
    assert sorted(np.concatenate(folds)) == list(range(100))
    assert sum(events[field][fold].str.lower().nunique() for fold in folds) == events[field].str.lower().nunique()


@pytest.mark.parametrize(
    ("options", "files", "cause"),
    [
        (("--model", "svm"), {}, "default, lr, nn, nn-wk"),
        (("--group-by", "predicate", "--folds", 5), {}, "there are 4"),
        ((), {"events": made_up.events(9).assign(plausible=1)}, "both plausible and implausible"),
        ((), {"events": made_up.events(9).assign(plausible="maybe")}, "events.csv, row 2"),
        ((), {"bins": made_up.bins().replace("-WATCH", "TINY")}, "bins.csv, row 2: “TINY”"),
        ((), {"bins": made_up.bins().replace("noun1", "NOUN0")}, "bins.csv, row 3: “NOUN0” is in another bin"),
        ((), {"bins": made_up.bins()[["noun"]]}, "columns of attributes"),
        ((), {"vectors": "absent.txt"}, "absent.txt cannot be read"),
    ],
)
def test_bad_input_is_refused_with_its_cause(crossval, options, files, cause):
    assert cause in crossval(*options, **files, status=2)[1]


def test_bins_may_be_numbers_or_a_scale_of_ones_own(tmp_path):
    path, notes = tmp_path / "bins.csv", []
    path.write_bytes(
        "Word;Size;heat;taste\r\nIce;watch-book;-5;SOUR\r\nfire;;900;\r\ntea;-WATCH;80;SWEET\r\n".encode("utf-16")
    )
    places = read_bins(path, notes.append).places.fillna(-1)
    assert places.loc["ice"].to_dict() == {"size": 1, "heat": 0, "taste: sour": 1, "taste: sweet": 0}
    assert places.loc["fire"].tolist() == [-1, 2, -1, -1]
    assert "taste" in notes[0]


def test_a_vector_file_is_read_as_such_files_come(tmp_path):
    path = tmp_path / "vectors.vec"
    path.write_bytes(b"\xef\xbb\xbf5 2\r\nIce 1 0 \r\n\r\nice 9 9\r\ncream cheese 7 7\r\ncream\t0\t1\r\nrock 1 x\r\n")
    vectors = GloveFile(path)
    assert vectors.nouns(["ice", "ice cream", "mud"]).tolist() == [[1, 0], [0.5, 0.5], [0, 0]]
    with pytest.raises(Refusal, match="row 7"):
        vectors.nouns(["rock"])
