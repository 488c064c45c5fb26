import numpy as np
import pytest

from modeling.plausibility import gaussian_process
from modeling.plausibility.bins import Bins
from modeling.plausibility.crossval import folds_of
from modeling.plausibility.error_analysis import analyse
from modeling.plausibility.model import lexicon_for, load_model, train_model
from modeling.plausibility.settings import MODELS, Settings
from projects.errors import Refusal
from tests.plausibility import made_up

EVENTS = made_up.events().rename(columns={"plausible": "label"})
BINS = Bins.from_keys(made_up.bins(), {"size": made_up.SIZES})


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_scores_as_before_and_whatever_is_beside_an_event(name, telling_vectors, tmp_path):
    settings, some = Settings(name, vectors=str(telling_vectors)), BINS.of_nouns(made_up.NOUNS[:20])
    model = train_model(EVENTS[:150], EVENTS[150:200], some, settings, tmp_path)
    model.save(tmp_path / "model")
    scores, loaded = model.predict(EVENTS[200:])["score"], load_model(tmp_path / "model", tmp_path)
    assert scores.std() > 0
    assert loaded.predict(EVENTS[200:])["score"].to_numpy() == pytest.approx(scores.to_numpy(), abs=1e-5)
    assert loaded.predict(EVENTS[200:201])["score"].item() == pytest.approx(scores.iloc[0], abs=1e-4)
    assert loaded.predict(EVENTS[:0]).empty

    (tmp_path / "model" / "weights.safetensors").write_bytes(b"")
    with pytest.raises(Refusal, match="damaged"):
        load_model(tmp_path / "model", tmp_path)


def test_a_large_set_is_fitted_through_a_sample_of_its_events(blind_vectors, tmp_path, monkeypatch):
    monkeypatch.setattr(gaussian_process, "MOST_ANCHORS", 20)
    model = train_model(EVENTS[:200], EVENTS[:0], BINS, Settings(vectors=str(blind_vectors)), tmp_path)
    assert len(model.tensors["weights"]) == 20
    assert (model.predict(EVENTS[200:])["plausible"] == EVENTS["label"][200:]).mean() > 0.95


def test_the_shortcut_to_held_out_scores_equals_refitting(blind_vectors, tmp_path, monkeypatch):
    monkeypatch.setattr(gaussian_process, "STEPS", 0)
    settings, table = Settings(vectors=str(blind_vectors)), EVENTS.groupby("label").head(50)
    events, labels = lexicon_for(table, BINS, settings, tmp_path).encode(table), table["label"].to_numpy()
    # Both parts are balanced, so that the prior mean is the same.
    fold = np.r_[np.flatnonzero(labels)[:10], np.flatnonzero(1 - labels)[:10]]
    rest = np.setdiff1d(np.arange(100), fold)
    refitted = gaussian_process.log_odds(
        gaussian_process.fit(events[rest], labels[rest], settings), events[fold], settings
    )
    shortcut = gaussian_process.held_out_log_odds(events, labels, [[fold, rest], folds_of(table, 5, 0)], 0)
    assert shortcut[0, fold] == pytest.approx(refitted, abs=1e-3)


def test_the_analysis_credits_the_attribute_that_matters_and_finds_wrong_labels(blind_vectors, tmp_path):
    events, flipped = EVENTS[:200].copy(), EVENTS[:200].query("predicate == 'enter'").index[:3]
    events.loc[flipped, "label"] = 1 - events["label"][flipped]
    bins = Bins(BINS.places.assign(colour=np.random.default_rng(0).integers(3, size=len(BINS.places))))
    found = analyse(events, lexicon_for(events, bins, Settings(vectors=str(blind_vectors)), tmp_path), 0)

    size, colour = found["attributes"]
    assert size["gain"]["interval"][0] > 0 >= colour["gain"]["interval"][0]
    assert size["count"] > 10 * colour["count"]
    assert found["verbs"][0]["name"] == "enter"
    mostly_wrong = {(each["subject"], each["object"]) for each in found["mistakes"] if each["wrong"] > 0.5}
    assert mostly_wrong >= set(zip(events["subject"][flipped], events["object"][flipped], strict=True))
    curve = found["curves"]["least_certain"]
    assert (curve[0]["share"], curve[-1]["share"]) == (0, 1)
    assert curve[0]["mean"] == found["accuracy"]["random"]["without_bins"] < curve[-1]["mean"]
