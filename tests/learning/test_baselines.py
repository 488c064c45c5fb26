import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from modeling.salience.model import load_model
from modeling.salience.training import share_of
from projects.errors import Refusal
from tests.learning.made_up import FEW_CHARACTERS, triples_told_by_object
from tests.tiny_encoder import build_tiny_bart

TRAIN, DEV, UNSEEN = (triples_told_by_object(count, seed) for seed, count in enumerate([64, 16, 40]))
AWKWARD = pd.DataFrame({"subject": ["长" * 999, "\u200b", "[SEP]"], "predicate": ["是" * 999, "_", "p"], "object": "_"})


@pytest.fixture
def fit_baseline(fit, few_characters_encoder, tmp_path):
    def fit_baseline(name, train=TRAIN, epochs=10, seed=0, **options):
        encoder = build_tiny_bart(tmp_path / "bart", FEW_CHARACTERS) if name == "genkgc" else few_characters_encoder
        settings = {"model": name, "epochs": epochs, "learning_rate": 5e-3, "seed": seed}
        return fit(train, DEV, encoder=encoder, settings=settings, **options)

    return fit_baseline


@pytest.mark.parametrize("name", ["bertsage", "kg-bert", "star", "genkgc", "pkgc"])
def test_a_baseline_learns_and_keeps_its_scores_when_saved(fit_baseline, name, tmp_path, cache):
    losses = []
    model = fit_baseline(name, on_step=lambda step, steps, loss: losses.append(loss))
    scores = model.score(UNSEEN)
    assert np.median(losses[-8:]) < 0.8 * np.median(losses[:8])
    assert roc_auc_score(UNSEEN["label"], scores) > 0.95

    model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model", cache)
    assert loaded.score(UNSEEN[::-3]) == pytest.approx(scores[::-3], abs=1e-5)
    assert np.isfinite(loaded.score(AWKWARD)).all()


def test_a_killed_run_resumes_to_the_same_model_and_another_seed_starts_afresh(fit_baseline, tmp_path, monkeypatch):
    def kill(step, steps, loss):
        if step == 3:
            raise KeyboardInterrupt

    def run(**options):
        steps = []
        model = fit_baseline("pkgc", epochs=1.5, on_step=lambda step, *_: steps.append(step), **options)
        return steps[0], model.score(UNSEEN).tolist()

    monkeypatch.setattr("modeling.training_loop.CHECKPOINT_SECONDS", 0)
    folder = tmp_path / "checkpoints"
    with pytest.raises(KeyboardInterrupt):
        fit_baseline("pkgc", epochs=1.5, on_step=kill, checkpoints=folder)
    assert run(seed=1, checkpoints=folder)[0] == 1
    assert run(checkpoints=folder) == (4, run()[1])
    assert not list(folder.iterdir())


def test_bertsage_reads_a_concepts_neighbours_in_train(fit_baseline):
    model = fit_baseline("bertsage", epochs=0)
    before = model.score(TRAIN[:4])
    model.scorer.facts["neighbours"].clear()
    assert not np.allclose(model.score(TRAIN[:4]), before, atol=1e-4)


def test_genkgc_asks_for_a_bart_that_reads_chinese(fit):
    with pytest.raises(Refusal, match="English only"):
        fit(encoder="", settings={"model": "genkgc"})


def test_shares_of_train_are_nested_and_keep_both_labels():
    least, less, whole = (share_of(TRAIN, share, seed=3) for share in (0.001, 0.25, 1))
    assert (sorted(least["label"]), len(less)) == ([0, 1], 16)
    assert set(least.index) < set(less.index)
    assert whole.equals(TRAIN)
