import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import roc_auc_score

from modeling.salience.attention import attention_details
from modeling.salience.concepts import overlap
from modeling.salience.kernel import fit_kernel_ridge
from modeling.salience.model import load_model
from projects.progress import silent
from tests.learning.made_up import made_up_triples
from tests.tiny_encoder import build_tiny_encoder

DEFAULT = {"model": "default"}
UNSEEN = made_up_triples(90, seed=2)


@pytest.mark.parametrize("flipped", [0, 1])
def test_the_default_learns_either_labelling_of_unseen_concepts(fit, flipped):
    train, dev = (made_up_triples(90, seed, noise=flipped) for seed in (0, 1))
    assert roc_auc_score(UNSEEN["label"] ^ flipped, fit(train, dev, settings=DEFAULT).score(UNSEEN)) > 0.95


def test_a_saved_default_scores_the_same_in_any_company_with_its_second_encoder(fit, encoder, tmp_path, monkeypatch):
    second = build_tiny_encoder(tmp_path / "second", seed=1, characters="")
    monkeypatch.setattr("modeling.salience.combined.CONCEPT_ENCODERS", {str(encoder): str(second)})
    shares = []
    model = fit(settings=DEFAULT, progress=lambda stage, share: shares.append(share))
    assert shares == sorted(shares)
    model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model", tmp_path / "other cache")
    assert loaded.scorer.reader.concepts.name == str(second)
    assert loaded.score(UNSEEN[::-7]) == pytest.approx(model.score(UNSEEN)[::-7], abs=1e-3)


def test_two_triples_are_enough_and_any_text_is_scored(fit):
    model = fit(made_up_triples(2, seed=0), pd.DataFrame(), settings=DEFAULT)
    awkward = pd.DataFrame({"subject": ["长" * 999, "\u200b", "🙂"], "predicate": "是" * 999, "object": "?"})
    assert np.isfinite(model.score(awkward)).all()


def test_the_kernel_head_is_scikit_learns_and_its_parts_learn_what_no_line_can(monkeypatch):
    rows = np.random.default_rng(0).normal(size=(400, 2)).astype(np.float32)
    targets = np.sign(rows[:, 0] * rows[:, 1])
    ours = fit_kernel_ridge(rows[:300], targets[:300], silent)
    theirs = KernelRidge(kernel="rbf", gamma=ours.scale**2).fit(rows[:300], targets[:300])
    assert ours.predict(rows[300:]) == pytest.approx(theirs.predict(rows[300:]), abs=5e-3)

    monkeypatch.setattr("modeling.salience.kernel.LARGEST_PART", 100)
    in_parts = fit_kernel_ridge(rows[:300], targets[:300], silent).predict(rows[300:])
    assert np.abs(in_parts - ours.predict(rows[300:])).mean() < 0.15
    assert roc_auc_score(targets[300:], in_parts) > 0.95


def test_even_attention_flows_to_each_region_by_its_size():
    # [CLS] s s s p o . [SEP]
    subject, object_ = torch.tensor([[0, 1, 1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 0, 0]]).bool().split(1)
    details = attention_details(torch.full((1, 1, 8, 8), 1 / 8), subject, object_)[0]
    assert (8 * details[:25].square()).tolist() == pytest.approx([1, 3, 1, 1, 2] * 5)
    assert (8 * details[-4:].square()).tolist() == pytest.approx([1, 2, 1, 3])


def test_overlap_counts_english_words_and_chinese_characters():
    assert overlap("running shoes", "running")[:4] == [2, 1, 1, True]
    assert overlap("tent", "ten nets")[:4] == [1, 2, 0, False]
    assert overlap("t恤衫", "衬衫")[:4] == [3, 2, 0.5, True]
