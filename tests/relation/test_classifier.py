from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from modeling.relation.classifier import load_classifier, train_classifier
from modeling.relation.macro_f1 import macro_f1
from modeling.relation.marking import BLANK, OWN_TOKENS, SUBJECT_END, SUBJECT_START, Marked, Sentence, shortened
from modeling.relation.network import MarkerNetwork
from modeling.relation.settings import Settings

THINGS = "鞋帽伞杯灯锅床门车船笔纸"


def needs(subject_is_first):
    """One text, in which only the markers tell who needs whom."""
    return [Sentence("", one, "需要", other, "。", subject_is_first) for one, other in pairwise(THINGS)]


def test_direction_is_learnt_from_the_markers_and_survives_saving(tiny_encoder, tmp_path):
    forth, back = needs(True), needs(False)
    settings = Settings(tiny_encoder, epochs=30, learning_rate=3e-3)
    classifier = train_classifier(forth[:8] + back[:8], ["requires"] * 8 + ["none"] * 8, settings)
    probabilities = classifier.probabilities(forth[8:] + back[8:])
    assert [classifier.relations[best] for best in probabilities.argmax(axis=1)] == ["requires"] * 3 + ["none"] * 3

    classifier.save(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert np.array_equal(load_classifier(tmp_path).probabilities(forth[8:] + back[8:]), probabilities)
    far_apart = Sentence("长" * 500, "鞋", "长" * 500, "帽", "长" * 500, subject_is_first=True)
    assert classifier.probabilities([far_apart]).sum() == pytest.approx(1)


def test_mentions_are_blanked_in_training_only(tiny_encoder, monkeypatch):
    blanks, forward = {True: [], False: []}, MarkerNetwork.forward

    def watched(network, sequences):
        blanks[network.training] += [sequence.count(BLANK) for sequence in sequences]
        return forward(network, sequences)

    monkeypatch.setattr(MarkerNetwork, "forward", watched)
    settings = Settings(tiny_encoder, epochs=8, blank_share=0.3)
    train_classifier(needs(True), ["a", "b"] * 5 + ["a"], settings).probabilities(needs(True))
    assert np.mean(blanks[True]) / 2 == pytest.approx(0.3, abs=0.1)
    assert set(blanks[True]) == {0, 1, 2}
    assert set(blanks[False]) == {0}


@given(st.lists(st.integers(0, 60), min_size=5, max_size=5), st.integers(6, 120), st.booleans())
def test_shortening_fills_the_room_and_keeps_the_mentions(lengths, room, subject_is_first):
    pieces = [tuple(range(100 * place, 100 * place + length)) for place, length in enumerate(lengths)]
    whole = Marked(*pieces, subject_is_first)
    short = shortened(whole, room)
    tokens = short.tokens()
    assert len(tokens) == min(room, len(whole.tokens()))
    assert sorted(token for token in tokens if token < 0) == sorted(set(OWN_TOKENS) - {BLANK})
    if lengths[1] + lengths[3] + 4 <= room:
        assert (short.first, short.second) == (whole.first, whole.second)
        assert (
            tokens[tokens.index(SUBJECT_START) + 1 : tokens.index(SUBJECT_END)] == pieces[1 if subject_is_first else 3]
        )
    assert not short.before or short.before[-1] == whole.before[-1]


def test_macro_f1_joins_directions_counts_a_wrong_one_as_an_error_and_leaves_other_out():
    labels = ["A>", "A>", "A<", "B>", "Other", "Other"]
    predicted = ["A>", "A<", "A<", "Other", "A>", "Other"]
    score = macro_f1(labels, predicted, "Other", lambda label: label.rstrip("<>"))
    # A has precision 2/4 and recall 2/3, and B is never found.
    assert score(np.ones(6)) == pytest.approx((4 / 7 + 0) / 2)
    assert score(np.array([0, 0, 0, 0, 1, 1])) is None
    assert macro_f1([], [], "Other")(np.ones(0)) is None


def test_macro_f1_without_directions_is_scikit_learns():
    labels, predicted = np.random.default_rng(0).choice(["a", "b", "c", "none"], (2, 200)).tolist()
    expected = f1_score(labels, predicted, labels=["a", "b", "c"], average="macro")
    assert macro_f1(labels, predicted, "none")(np.ones(200)) == pytest.approx(expected)
