import math
import shutil

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer

from annotation.phrasing import Phrasing
from modeling.salience.model import load_model
from modeling.salience.pmi.equations import Factors, pairwise_loss
from modeling.salience.pmi.tuning import train
from modeling.salience.prompts import with_leading_spaces
from modeling.salience.scorer import Lesson
from modeling.salience.settings import Settings
from modeling.salience.training import prepare
from modeling.schedule import ignore_step
from projects.errors import Refusal
from projects.progress import silent
from tests.learning.made_up import triples_told_by_object
from tests.learning.pmi_reference import reference_factors

TRAIN, DEV, UNSEEN = (triples_told_by_object(count, seed) for seed, count in enumerate([64, 16, 40]))
# Of several lengths; two share a subject and one is there twice, so that passes are shared.
PAIRS = [("一丁七", "万丈"), ("一丁七", "三上"), ("丁", "万丈三"), ("ab", "c"), ("丁", "万丈三")]
MIXED = pd.DataFrame(PAIRS, columns=["subject", "object"]).assign(predicate="p")


@pytest.fixture
def fit_pmi(fit, few_characters_encoder):
    def fit_pmi(train=TRAIN, *, phrasings=None, encoder=few_characters_encoder, **chosen):
        return fit(train, DEV, encoder=encoder, phrasings=phrasings, settings={"model": "pmi", **chosen})

    return fit_pmi


def reference(model, prompts, **options):
    network = AutoModelForMaskedLM.from_pretrained(model.settings.encoder)
    tokenizer = AutoTokenizer.from_pretrained(model.settings.encoder)
    return torch.stack(
        [reference_factors(network, tokenizer, prompts, s, "适用", o, "。", **options) for s, o in PAIRS]
    )


@pytest.mark.parametrize(
    ("masking", "epochs", "concept_side"),
    [("span", 0, "subject"), ("span", 1, "object"), ("token", 0, "object"), ("token", 0.25, "subject")],
)
def test_scores_are_those_of_the_plain_equations(fit_pmi, masking, epochs, concept_side):
    phrasings = {"p": Phrasing("{subject}适用{object}。", concept_side)}
    model = fit_pmi(phrasings=phrasings, masking=masking, epochs=epochs, fixed_lambda=0.3)
    prompts = model.scorer.prompts()
    assert (prompts is None) == (epochs == 0)
    expected = reference(model, prompts, masking=masking, concept_side=concept_side, weight=0.3).detach().numpy()
    assert model.predict(MIXED)[["pmi", "sufficiency", "necessity"]].to_numpy() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("narrowed_layouts", [{"bert"}, set()])
def test_gradients_of_a_padded_batch_are_those_of_the_plain_equations(fit_pmi, monkeypatch, narrowed_layouts):
    monkeypatch.setattr("modeling.salience.pmi.language_model.BERT_LAYOUT", narrowed_layouts)
    model = fit_pmi(phrasings={"p": Phrasing("{subject}适用{object}。")}, max_steps=1, fixed_lambda=0.5)
    tuning = model.scorer
    fast = tuning(tuning.questions(MIXED)).salience
    plain = reference(model, tuning.prompts(), masking="span", concept_side="subject", weight=0.5)[:, 0]
    gradients = [torch.autograd.grad(scores.sum(), tuning.prompt_encoder.raw)[0] for scores in (fast, plain)]
    assert torch.allclose(*gradients, atol=1e-3 * gradients[1].abs().max().item())


@pytest.mark.parametrize("loss", ["mse", "pairwise"])
def test_prompts_steer_the_frozen_model_towards_either_labelling(fit_pmi, loss):
    def learnt(labels):
        model = fit_pmi(TRAIN.assign(label=labels), loss=loss, epochs=8, learning_rate=0.02)
        return roc_auc_score(UNSEEN["label"], model.predict(UNSEEN)["pmi"])

    assert learnt(TRAIN["label"]) > 0.5 > learnt(1 - TRAIN["label"]) + 0.3


@pytest.mark.parametrize("factor", ["sufficiency", "necessity"])
def test_the_pairwise_loss_learns_a_factor_from_its_own_labels(few_characters_encoder, cache, factor):
    chosen = Settings("pmi", str(few_characters_encoder), loss="pairwise", epochs=8, learning_rate=0.02)

    def learnt(labels):
        # With one salience for all, the factor's term is the whole loss.
        lesson = Lesson(TRAIN.assign(**{factor: labels}, label=0), None, silent, ignore_step, None)
        scorer = train(prepare(TRAIN, chosen, {}, cache), lesson)
        return roc_auc_score(UNSEEN["label"], scorer.outputs(UNSEEN, silent)[factor])

    assert learnt(TRAIN["label"] / 2) - learnt(1 - TRAIN["label"] / 2) > 0.4


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.floats(-1, 1)] * 3, *[st.sampled_from([0, 0.5, 1, math.nan])] * 3), min_size=1))
def test_the_pairwise_loss_is_equation_13(rows):
    def term(k):
        return math.log(1 + sum(math.exp(j[k] - i[k]) for i in rows for j in rows if i[3 + k] > j[3 + k]))

    columns = torch.tensor(rows, dtype=torch.float64).unbind(dim=1)
    loss = pairwise_loss(Factors(*columns[:3]), Factors(*columns[3:]))
    assert loss.item() == pytest.approx(term(0) + 0.1 * term(1) + 0.1 * term(2))


def test_the_pairwise_loss_compares_triples_of_different_lengths(fit, few_characters_encoder):
    train, losses = TRAIN.assign(label=(TRAIN["subject"].str.len() == 2).astype(int)), []
    chosen = {"model": "pmi", "loss": "pairwise", "epochs": 1}
    fit(train, DEV, encoder=few_characters_encoder, settings=chosen, on_step=lambda *step: losses.append(step[2]))
    assert min(losses) > 0


def test_only_prompts_and_lambda_are_trained_and_saved(fit_pmi, tmp_path, cache):
    model = fit_pmi(epochs=1, learning_rate=0.02)
    stored = model.scorer.stored()
    assert {name.partition(".")[0] for name in stored.tensors} == {"prompt_encoder", "lambda_logit"}
    assert abs(stored.facts["lambda"] - 0.5) > 1e-3
    model.save(tmp_path / "model")
    assert load_model(tmp_path / "model", cache).predict(UNSEEN).equals(model.predict(UNSEEN))


def test_long_blank_and_special_text_is_scored(fit_pmi):
    triples = pd.DataFrame({"subject": ["长" * 999, "\u200b", "[MASK]"], "predicate": "是" * 999, "object": "一" * 999})
    assert np.isfinite(fit_pmi(max_steps=1).score(triples)).all()


def test_an_encoder_without_a_language_model_head_is_refused(fit_pmi, few_characters_encoder, tmp_path):
    folder = shutil.copytree(few_characters_encoder, tmp_path / "headless")
    AutoModel.from_pretrained(few_characters_encoder).save_pretrained(folder)
    with pytest.raises(Refusal, match="not a masked language model"):
        fit_pmi(encoder=folder)


def test_a_space_goes_with_the_word_after_it():
    sentence = (("a", "subject"), (" ", ""), ("b", "predicate"), (" is ", ""), ("c", "object"))
    assert [text for text, _ in with_leading_spaces(sentence)] == ["a", "", " b", " is", " c"]
