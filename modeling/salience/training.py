"""Trains any salience model, then calibrates it and chooses its threshold on dev. Test data never comes here."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from annotation.phrasing import Phrasing, phrasing_for
from modeling.calibration import UNCALIBRATED, best_f1_threshold, calibrated, fit_calibration
from modeling.encoders.files import find_encoder
from modeling.encoders.language import encoder_for_language
from modeling.salience.head import FITTING
from modeling.salience.model import FORMAT_VERSION, SalienceModel, load_model, outputs_of
from modeling.salience.scorer import LABEL_COLUMNS, LOG_ODDS, Lesson, Setup, module_of
from modeling.salience.sentences import FIELDS
from modeling.salience.settings import Settings
from modeling.schedule import OnStep, ignore_step
from projects.errors import Refusal
from projects.progress import Progress, portion, silent
from projects.text import fold

__all__ = ["DEFAULT_THRESHOLD", "SalienceModel", "has_both_classes", "load_model", "train_model"]

DEFAULT_THRESHOLD = 0.5
TRAINING_SHARE = 0.9


def train_model(
    train: pd.DataFrame,
    dev: pd.DataFrame,
    *,
    settings: Settings,
    phrasings: Mapping[str, Phrasing],
    cache: Path,
    progress: Progress = silent,
    on_step: OnStep = ignore_step,
    checkpoints: Path | None = None,
) -> SalienceModel:
    """The frames have `subject`, `predicate`, `object` and a `label` of 0 or 1.

    The pairwise loss also uses `sufficiency` and `necessity` if train has them: numbers, with NaN for none.
    To cancel, raise from `progress`. A run that was killed or cancelled resumes when it is given the same data,
    settings and `checkpoints` folder; one that finishes leaves nothing there.
    """
    if not has_both_classes(train):
        raise Refusal(
            "Training needs both salient and not salient triples, but {salient} of the {total} in train are salient. "
            "Label more triples.",
            salient=int(train["label"].sum()) if len(train) else 0,
            total=len(train),
        )
    tuned = has_both_classes(dev)
    setup = prepare(pd.concat([train, dev]) if tuned else train, settings, phrasings, cache, progress)
    train = share_of(train, settings.train_share, settings.seed)
    checkpoint = checkpoints / f"{fingerprint(setup, train)}.safetensors" if checkpoints else None
    lesson = Lesson(train, dev if tuned else None, portion(progress, 0, TRAINING_SHARE), on_step, checkpoint)
    scorer = module_of(settings).train(setup, lesson)

    log_odds = outputs_of(scorer, dev, portion(progress, TRAINING_SHARE, 1))[LOG_ODDS]
    calibration, threshold = UNCALIBRATED, DEFAULT_THRESHOLD
    if tuned:
        labels = dev["label"].to_numpy(dtype=int)
        calibration = fit_calibration(log_odds, labels)
        threshold = best_f1_threshold(calibrated(log_odds, calibration), labels)
    progress(FITTING, 1)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    return SalienceModel(setup, scorer, calibration, threshold, tuned, len(train), calibrated(log_odds, calibration))


def prepare(
    triples: pd.DataFrame,
    settings: Settings,
    phrasings: Mapping[str, Phrasing],
    cache: Path,
    progress: Progress = silent,
) -> Setup:
    """Settles every choice that the settings leave open, and downloads the encoder."""
    # The shipped phrasings are kept too, so that rewording one later does not change this model.
    phrasings = {**phrasings, **{fold(name): phrasing_for(name, phrasings) for name in triples["predicate"].unique()}}
    texts = triples["subject"] + " " + triples["object"]
    encoder = settings.encoder or encoder_for_language(texts, settings.kind.encoders)
    files = find_encoder(encoder, progress=portion(progress, 0, 0))
    return Setup(replace(settings.with_defaults(), encoder=files.name), phrasings, files.revision, cache)


def has_both_classes(triples: pd.DataFrame) -> bool:
    return not triples.empty and triples["label"].nunique() == 2


def share_of(train: pd.DataFrame, share: float, seed: int) -> pd.DataFrame:
    order, labels = np.random.default_rng(seed).permutation(len(train)), train["label"].to_numpy(dtype=int)
    by_label = [order[labels[order] == label] for label in (0, 1)]
    return train.iloc[np.sort(np.concatenate([rows[: math.ceil(share * len(rows))] for rows in by_label]))]


def fingerprint(setup: Setup, train: pd.DataFrame) -> str:
    rows = train.filter([*FIELDS, *LABEL_COLUMNS]).to_numpy().tolist()
    run = (FORMAT_VERSION, setup.settings, sorted(setup.phrasings.items()), setup.revision, rows)
    return hashlib.sha256(repr(run).encode()).hexdigest()[:24]
