"""The quick model: a frozen encoder and a linear head."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.salience.features import Features, FeatureSource
from modeling.salience.head import FITTING, Head, tuned_head, untuned_head
from modeling.salience.scorer import LOG_ODDS, Lesson, Setup, Stored
from modeling.salience.sentences import sentences_of
from projects.progress import Progress, portion, silent

ENCODING_SHARE = 0.95


class Reader:
    """The frozen half, which needs no labels."""

    def __init__(self, setup: Setup) -> None:
        self.phrasings = setup.phrasings
        self.source = FeatureSource(setup.settings.encoder, setup.revision, setup.cache)

    def features(self, triples: pd.DataFrame, progress: Progress = silent) -> Features:
        return self.source.features(sentences_of(triples, self.phrasings), progress)


@dataclass(frozen=True)
class QuickScorer:
    reader: Reader
    head: Head

    def outputs(self, triples: pd.DataFrame, progress: Progress) -> dict[str, np.ndarray]:
        return {LOG_ODDS: self.head.log_odds(self.reader.features(triples, progress))}

    def stored(self) -> Stored:
        return Stored({"weights": self.head.weights, "bias": np.array([self.head.bias])})


def train(setup: Setup, lesson: Lesson) -> QuickScorer:
    reader, count = Reader(setup), len(lesson.train)
    features = reader.features(pd.concat([lesson.train, lesson.dev]), portion(lesson.progress, 0, ENCODING_SHARE))
    fitting = portion(lesson.progress, ENCODING_SHARE, 1)
    fitting(FITTING, 0)
    labels = lesson.train["label"].to_numpy(dtype=int)
    if lesson.dev is None:
        return QuickScorer(reader, untuned_head(features, labels))
    dev_labels = lesson.dev["label"].to_numpy(dtype=int)
    return QuickScorer(reader, tuned_head(features[:count], labels, features[count:], dev_labels, fitting))


def restore(setup: Setup, stored: Stored) -> QuickScorer:
    return QuickScorer(Reader(setup), Head(stored.tensors["weights"], float(stored.tensors["bias"][0])))
