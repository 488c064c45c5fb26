"""The default model: frozen encoders, and the mean of a linear head and a kernel head.

The constants were chosen on dev and by cross-validation on concepts, and are not tuned again for each dataset:
a small dev would choose noise.
"""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from modeling.encoders.files import find_encoder
from modeling.encoders.language import CHINESE, MULTILINGUAL, SENTENCE_ENCODERS
from modeling.salience.concepts import ConceptSource, cosines, overlap
from modeling.salience.features import FeatureSource
from modeling.salience.head import FITTING, FITTING_THREADS, SMALLEST_SPREAD
from modeling.salience.kernel import KernelRidge, fit_kernel_ridge
from modeling.salience.scorer import LOG_ODDS, Lesson, Setup, Stored
from modeling.salience.sentences import field_text, sentences_of
from projects.progress import Progress, portion

# BERT was not trained to compare phrases, so a sentence encoder does that beside it. Any other encoder does both.
CONCEPT_ENCODERS = {SENTENCE_ENCODERS[CHINESE]: SENTENCE_ENCODERS[MULTILINGUAL]}
MOST_PREDICATES = 32

# What each block of standardised features is multiplied by.
LINEAR_WEIGHTS = {"links": 1.0, "states": 0.125, "attention": 0.23}
KERNEL_WEIGHTS = {"links": 1.0, "states": 0.25}
INVERSE_PENALTY = 0.006
# The kernel head predicts a share. Times this, it varies about as much as the linear head's log odds.
KERNEL_TO_LOG_ODDS = 7.0

SENTENCE_SHARE = 0.93
ENCODING_SHARE = 0.95

Blocks = dict[str, np.ndarray]


class Reader:
    def __init__(self, setup: Setup, facts: dict, centre: np.ndarray | None = None) -> None:
        """Without a `centre`, that of the first triples read is kept."""
        self.phrasings, self.facts, self.centre = setup.phrasings, facts, centre
        self.sentences = FeatureSource(setup.settings.encoder, setup.revision, setup.cache, with_attention=True)
        self.concepts = ConceptSource(facts["concept_encoder"], facts["concept_encoder_revision"], setup.cache)

    def blocks(self, triples: pd.DataFrame, progress: Progress) -> Blocks:
        blocks = self.sentences.blocks(sentences_of(triples, self.phrasings), portion(progress, 0, SENTENCE_SHARE))
        subjects, predicates, objects = (triples[field].map(field_text) for field in ("subject", "predicate", "object"))
        places, concepts = pd.factorize(pd.concat([subjects, objects]))
        states = self.concepts.states(concepts.tolist(), portion(progress, SENTENCE_SHARE, 1))
        if self.centre is None:
            self.centre = states.mean(axis=0, dtype=np.float32)
        links = [
            blocks["links"],
            cosines(states, self.centre, *places.reshape(2, -1)),
            np.array(list(map(overlap, subjects, objects))),
            np.column_stack([predicates == known for known in self.facts["predicates"]]),
        ]
        return blocks | {"links": np.hstack(links, dtype=np.float32)}


@dataclass(frozen=True)
class CombinedScorer:
    reader: Reader
    scaling: Blocks
    """For each block, a row of means and a row of spreads."""
    linear_weights: np.ndarray
    kernel: KernelRidge
    bias: float
    """The sum of the two heads' own."""

    def outputs(self, triples: pd.DataFrame, progress: Progress) -> dict[str, np.ndarray]:
        blocks = self.reader.blocks(triples, progress)
        linear = matrix(blocks, self.scaling, LINEAR_WEIGHTS) @ self.linear_weights
        kernel = self.kernel.predict(matrix(blocks, self.scaling, KERNEL_WEIGHTS))
        return {LOG_ODDS: (linear + KERNEL_TO_LOG_ODDS * kernel + self.bias) / 2}

    def stored(self) -> Stored:
        assert self.reader.centre is not None
        tensors = {"centre": self.reader.centre, "linear_weights": self.linear_weights, **self.scaling}
        tensors |= {"anchors": self.kernel.anchors, "kernel_weights": self.kernel.weights}
        return Stored(tensors, self.reader.facts | {"kernel_scale": self.kernel.scale, "bias": self.bias})


def matrix(blocks: Blocks, scaling: Blocks, weights: dict[str, float]) -> np.ndarray:
    return np.hstack(
        [(blocks[name] - scaling[name][0]) * (weight / scaling[name][1]) for name, weight in weights.items()]
    )


def train(setup: Setup, lesson: Lesson) -> CombinedScorer:
    name, revision = setup.settings.encoder, setup.revision
    if name in CONCEPT_ENCODERS:
        files = find_encoder(CONCEPT_ENCODERS[name], progress=portion(lesson.progress, 0, 0))
        name, revision = files.name, files.revision
    predicates = lesson.train["predicate"].map(field_text).value_counts().index[:MOST_PREDICATES].tolist()
    reader = Reader(setup, {"concept_encoder": name, "concept_encoder_revision": revision, "predicates": predicates})
    blocks = reader.blocks(lesson.train, portion(lesson.progress, 0, ENCODING_SHARE))

    fitting = portion(lesson.progress, ENCODING_SHARE, 1)
    fitting(FITTING, 0)
    labels = lesson.train["label"].to_numpy(dtype=int)
    scaling = {
        name: np.stack([block.mean(0, np.float32), np.maximum(block.astype(np.float32).std(0), SMALLEST_SPREAD)])
        for name, block in blocks.items()
    }
    with threadpool_limits(FITTING_THREADS), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        linear = LogisticRegression(C=INVERSE_PENALTY, tol=1e-3).fit(matrix(blocks, scaling, LINEAR_WEIGHTS), labels)
        kernel = fit_kernel_ridge(matrix(blocks, scaling, KERNEL_WEIGHTS), labels - labels.mean(), fitting)
    return CombinedScorer(reader, scaling, linear.coef_[0], kernel, float(linear.intercept_[0] + logit(labels.mean())))


def restore(setup: Setup, stored: Stored) -> CombinedScorer:
    tensors, facts = stored.tensors, stored.facts
    return CombinedScorer(
        Reader(setup, facts, tensors["centre"]),
        {name: tensors[name] for name in LINEAR_WEIGHTS},
        tensors["linear_weights"],
        KernelRidge(tensors["anchors"], tensors["kernel_weights"], facts["kernel_scale"]),
        facts["bias"],
    )
