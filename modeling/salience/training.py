"""Trains the quick salience model: a frozen encoder and a linear head. Test data never comes here."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from annotation.phrasing import Phrasing, phrasing_for
from modeling.calibration import best_f1_threshold
from modeling.encoders.files import find_encoder
from modeling.encoders.language import encoder_for_language
from modeling.salience.features import FeatureSource
from modeling.salience.head import FITTING, tuned_head, untuned_head
from modeling.salience.model import SalienceModel, load_model
from modeling.salience.sentences import sentences_of
from modeling.salience.settings import Settings
from projects.errors import Refusal
from projects.progress import Progress, portion, silent
from projects.text import fold

__all__ = ["DEFAULT_THRESHOLD", "SalienceModel", "load_model", "train_model"]

DEFAULT_THRESHOLD = 0.5
ENCODING_SHARE = 0.95


def train_model(
    train: pd.DataFrame,
    dev: pd.DataFrame,
    *,
    settings: Settings,
    phrasings: Mapping[str, Phrasing],
    cache: Path,
    progress: Progress = silent,
) -> SalienceModel:
    """The frames have `subject`, `predicate`, `object` and a `label` of 0 or 1."""
    if not has_both_classes(train):
        raise Refusal(
            "Training needs both salient and not salient triples, but {salient} of the {total} in train are salient. "
            "Label more triples.",
            salient=int(train["label"].sum()) if len(train) else 0,
            total=len(train),
        )
    tuned = has_both_classes(dev)
    triples = pd.concat([train, dev]) if tuned else train
    # The shipped phrasings are kept too, so that rewording one later does not change this model.
    phrasings = {**phrasings, **{fold(name): phrasing_for(name, phrasings) for name in triples["predicate"].unique()}}

    encoder = settings.encoder or encoder_for_language(triples["subject"] + " " + triples["object"])
    encoding, fitting = portion(progress, 0, ENCODING_SHARE), portion(progress, ENCODING_SHARE, 1)
    files = find_encoder(encoder, progress=encoding)
    source = FeatureSource(files.name, files.revision, cache)
    features = source.features(sentences_of(triples, phrasings), encoding)

    fitting(FITTING, 0)
    labels = train["label"].to_numpy(dtype=int)
    if tuned:
        dev_features, dev_labels = features[len(train) :], dev["label"].to_numpy(dtype=int)
        head = tuned_head(features[: len(train)], labels, dev_features, dev_labels, fitting)
        threshold = best_f1_threshold(head.scores(dev_features), dev_labels)
    else:
        head, threshold = untuned_head(features, labels), DEFAULT_THRESHOLD
    fitting(FITTING, 1)
    resolved = replace(settings, model="quick", encoder=files.name)
    return SalienceModel(resolved, phrasings, source, head, threshold, tuned)


def has_both_classes(triples: pd.DataFrame) -> bool:
    return not triples.empty and triples["label"].nunique() == 2
