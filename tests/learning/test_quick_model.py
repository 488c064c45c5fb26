import json
import shutil

import numpy as np
import pandas as pd
import pytest
import torch

from annotation.phrasing import SHIPPED, Phrasing
from modeling.metrics import evaluate
from modeling.salience.model import load_model
from modeling.salience.probe import Probe
from modeling.salience.settings import Settings
from modeling.salience.training import DEFAULT_THRESHOLD
from projects.errors import Refusal
from tests.learning.made_up import made_up_triples
from tests.tiny_encoder import build_tiny_encoder

UNSEEN = made_up_triples(150, seed=2)


def measure(model, triples):
    scores = model.score(triples)
    return evaluate(triples["label"], scores, scores >= model.threshold)


def test_learns_a_link_between_concepts_that_it_never_saw(fit):
    figures = measure(fit(), UNSEEN)
    assert figures["auc"] > 0.95
    assert figures["f1"] > 0.85


def test_learns_the_opposite_from_opposite_labels(fit):
    train, dev = (made_up_triples(150, seed, noise=1) for seed in (0, 1))
    assert measure(fit(train, dev), UNSEEN)["auc"] < 0.05


def test_learns_which_english_objects_are_salient(fit):
    def triples(subjects):
        objects = {"boots": 1, "a whisk": 0, "gloves": 1, "paper": 0}
        rows = [(subject, "requires", name, label) for subject in subjects for name, label in objects.items()]
        return pd.DataFrame(rows, columns=UNSEEN.columns)

    model = fit(triples(["hiking", "riding", "digging", "skiing", "farming"]), triples(["sailing", "logging"]))
    assert measure(model, triples(["climbing", "mining"]))["auc"] > 0.9


def test_scores_are_calibrated_to_dev(fit):
    model = fit(dev=made_up_triples(600, seed=1, noise=0.25))
    scores = model.score(UNSEEN)
    assert scores[UNSEEN["label"] == 1].mean() == pytest.approx(0.75, abs=0.1)
    assert scores[UNSEEN["label"] == 0].mean() == pytest.approx(0.25, abs=0.1)


@pytest.mark.parametrize("dev", [pd.DataFrame(), UNSEEN[:0], UNSEEN[UNSEEN["label"] == 1]])
def test_without_both_labels_in_dev_the_threshold_is_the_default(fit, dev):
    model = fit(dev=dev)
    assert (model.threshold, model.tuned) == (DEFAULT_THRESHOLD, False)
    assert measure(model, UNSEEN)["auc"] > 0.9


def test_two_triples_are_enough_to_train(fit):
    scores = fit(made_up_triples(2, seed=0), made_up_triples(2, seed=1)).score(UNSEEN)
    assert ((scores > 0) & (scores < 1)).all()


@pytest.mark.parametrize("train", [UNSEEN[:0], UNSEEN[UNSEEN["label"] == 0], UNSEEN[UNSEEN["label"] == 1]])
def test_train_needs_both_labels(fit, train):
    with pytest.raises(Refusal, match="both salient and not salient"):
        fit(train)


def test_an_unavailable_model_is_refused_with_the_available_ones():
    with pytest.raises(Refusal, match=r"“gpt”.*default, quick"):
        Settings(model="gpt")


def test_a_score_depends_on_neither_order_nor_company(fit, tmp_path, monkeypatch):
    model = fit()
    together = model.score(UNSEEN)
    model.save(tmp_path / "model")
    monkeypatch.setattr("modeling.salience.model.ROWS_AT_ONCE", 4)
    apart = load_model(tmp_path / "model", tmp_path / "other cache").score(UNSEEN[::-7])
    assert apart == pytest.approx(together[::-7], abs=1e-3)


def test_spellings_of_one_triple_score_the_same(fit):
    triples = pd.DataFrame({"subject": ["t恤", " Ｔ恤 "], "predicate": ["Requires", "requires"], "object": ["A", "a"]})
    first, second = fit().score(triples)
    assert first == second


def test_long_blank_and_unknown_text_is_scored(fit):
    triples = pd.DataFrame(
        {"subject": ["长" * 999, "\u200b", "🙂"], "predicate": ["是" * 999] * 3, "object": ["短"] * 3}
    )
    model = fit()
    assert np.isfinite(model.score(triples)).all()
    assert model.score(triples[:0]).shape == (0,)


def test_progress_rises_to_one(fit):
    shares = []
    fit(progress=lambda stage, share: shares.append(share))
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


def test_a_refit_does_not_load_the_encoder(fit, monkeypatch):
    first = fit()
    monkeypatch.delattr("modeling.salience.probe.Probe")
    assert np.array_equal(fit().scorer.head.weights, first.scorer.head.weights)


@pytest.fixture
def batch_sizes(monkeypatch):
    sizes, read = [], Probe.read
    monkeypatch.setattr(Probe, "read", lambda probe, ids, *spans: sizes.append(len(ids)) or read(probe, ids, *spans))
    return sizes


def test_each_distinct_text_is_encoded_once(fit, batch_sizes):
    model = fit()
    batch_sizes.clear()
    model.score(UNSEEN[:50])
    model.score(pd.concat([UNSEEN, UNSEEN]))
    assert sum(batch_sizes) == len(UNSEEN)


def test_an_interrupted_encoding_stops_early_and_keeps_what_it_did(fit, batch_sizes):
    def interrupt(stage, share):
        raise KeyboardInterrupt

    model, pool = fit(), made_up_triples(5_000, seed=3)
    batch_sizes.clear()
    with pytest.raises(KeyboardInterrupt):
        model.score(pool, interrupt)
    assert 0 < sum(batch_sizes) < len(pool)
    batch_sizes.clear()
    model.score(pool[:500])
    assert sum(batch_sizes) < 500


def test_several_workers_give_the_scores_of_one(fit, tmp_path):
    model, pool = fit(), made_up_triples(600, seed=3)
    model.save(tmp_path / "model")
    torch.set_num_threads(3)
    try:
        scores = load_model(tmp_path / "model", tmp_path / "other cache").score(pool)
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(1)
    assert scores == pytest.approx(model.score(pool), abs=1e-3)


def test_new_weights_in_the_same_folder_are_another_encoder(fit, encoder, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "encoder")
    before = fit(encoder=folder)
    before.save(tmp_path / "model")
    build_tiny_encoder(folder, seed=1)
    assert not np.allclose(fit(encoder=folder).scorer.head.weights, before.scorer.head.weights)
    with pytest.raises(Refusal, match="has changed since the model was trained"):
        load_model(tmp_path / "model", tmp_path / "other cache").score(UNSEEN)


def test_a_saved_model_keeps_its_scores_settings_and_phrasings(fit, encoder, cache, tmp_path):
    model = fit(phrasings={"品类_适用_场景": Phrasing("{object}的时候需要{subject}", "object")})
    model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model", cache)
    assert sorted(path.name for path in (tmp_path / "model").iterdir()) == ["model.json", "weights.safetensors"]
    assert (loaded.settings, loaded.threshold) == (Settings("quick", str(encoder)), model.threshold)
    assert np.array_equal(loaded.score(UNSEEN), model.score(UNSEEN))
    assert not np.allclose(loaded.score(UNSEEN), fit().score(UNSEEN))


def test_rewording_a_shipped_phrasing_leaves_a_trained_model_alone(fit, monkeypatch):
    model = fit()
    before = model.score(UNSEEN)
    monkeypatch.setitem(SHIPPED, "品类 适用 场景", Phrasing("{object}要用{subject}"))
    assert np.array_equal(model.score(UNSEEN), before)


def test_a_damaged_or_newer_model_is_refused(fit, cache, tmp_path):
    folder = tmp_path / "model"
    fit().save(folder)
    (folder / "weights.safetensors").write_bytes((folder / "weights.safetensors").read_bytes()[:-1] + b"!")
    with pytest.raises(Refusal, match="damaged"):
        load_model(folder, cache)
    manifest = json.loads((folder / "model.json").read_bytes())
    (folder / "model.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(Refusal, match="another version"):
        load_model(folder, cache)
