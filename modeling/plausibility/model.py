"""A trained plausibility model, and its folder on disk."""

from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import numpy as np
import pandas as pd

from modeling.calibration import UNCALIBRATED, Calibration, calibrated, fit_calibration
from modeling.model_folders import opened_folder, save_folder
from modeling.plausibility.bins import Bins
from modeling.plausibility.glove import GloveFile
from modeling.plausibility.lexicon import FIELDS, Lexicon, Space, Tensors
from modeling.plausibility.settings import FORMAT, Settings, module_of
from modeling.plausibility.vectors import EncodedWords, WordVectors, naming, open_vectors
from projects.errors import Refusal, gettext_noop
from projects.progress import Progress, portion, silent

HEADER = {"format": FORMAT, "format_version": 1}
ROWS_AT_ONCE = 10_000
FITTING = gettext_noop("Fitting the model")


@dataclass(frozen=True)
class PlausibilityModel:
    settings: Settings
    lexicon: Lexicon
    tensors: Tensors
    calibration: Calibration
    trained_on: int
    threshold = 0.5

    def predict(self, events: pd.DataFrame, progress: Progress = silent) -> pd.DataFrame:
        """`score`, the chance that an event is plausible, and `plausible`, with the index of `events`."""
        scores = calibrated(self.log_odds(events, progress), self.calibration)
        return pd.DataFrame({"score": scores, "plausible": scores >= self.threshold}, index=events.index)

    def log_odds(self, events: pd.DataFrame, progress: Progress = silent) -> np.ndarray:
        found = np.empty(len(events))
        for start in range(0, len(events), ROWS_AT_ONCE):
            end = min(start + ROWS_AT_ONCE, len(events))
            part = self.lexicon.encode(events[start:end], portion(progress, start / len(events), end / len(events)))
            found[start:end] = module_of(self.settings).log_odds(self.tensors, part, self.settings)
        return found

    def save(self, folder: Path) -> None:
        lexicon, places = self.lexicon, self.lexicon.bins.places
        manifest = HEADER | {
            "settings": asdict(self.settings),
            "vectors_revision": lexicon.vectors.revision,
            "language": lexicon.vectors.language if isinstance(lexicon.vectors, EncodedWords) else None,
            "calibration": self.calibration,
            "trained_on": self.trained_on,
            "attributes": list(places.columns),
            "binned_nouns": list(places.index),
        }
        spaces = {"nouns": lexicon.noun_space, "verbs": lexicon.verb_space}
        words = {f"{name}.{part}": each for name, space in spaces.items() for part, each in vars(space).items()}
        save_folder(folder, manifest, self.tensors | words | {"places": places.to_numpy(float)})


def lexicon_for(
    events: pd.DataFrame, bins: Bins, settings: Settings, cache: Path, progress: Progress = silent
) -> Lexicon:
    words = sorted({word for field in FIELDS for word in events[field].unique()})
    vectors = open_vectors(settings, words, cache, progress)
    return Lexicon.of(
        events, bins if settings.kind.uses_bins else Bins(), vectors, settings.kind.reads_events, progress
    )


def train_model(
    train: pd.DataFrame, dev: pd.DataFrame, bins: Bins, settings: Settings, cache: Path, progress: Progress = silent
) -> PlausibilityModel:
    """The frames have `subject`, `predicate`, `object` and a `label` of 0 or 1. Dev only calibrates the scores."""
    if train["label"].nunique() < 2:
        raise Refusal("Training needs both plausible and implausible events in train. Label more events.")
    lexicon = lexicon_for(train, bins, settings, cache, portion(progress, 0, 0.3))
    events = lexicon.encode(train, portion(progress, 0.3, 0.8))
    progress(FITTING, 0.8)
    tensors = module_of(settings).fit(events, train["label"].to_numpy(int), settings)
    model = PlausibilityModel(naming(lexicon.vectors, settings), lexicon, tensors, UNCALIBRATED, len(train))
    if dev["label"].nunique() < 2:
        return model
    log_odds = model.log_odds(dev, portion(progress, 0.9, 1))
    return replace(model, calibration=fit_calibration(log_odds, dev["label"].to_numpy(int)))


def load_model(folder: Path, cache: Path) -> PlausibilityModel:
    with opened_folder(folder, HEADER) as (manifest, tensors):
        settings, revision = Settings(**manifest["settings"]), manifest["vectors_revision"]
        vectors: WordVectors = (
            GloveFile(Path(settings.vectors), revision)
            if settings.vectors
            else EncodedWords(settings.encoder, revision, manifest["language"], cache)
        )
        nouns, verbs = (
            Space(*(tensors[f"{name}.{part.name}"] for part in fields(Space))) for name in ("nouns", "verbs")
        )
        bins = Bins(pd.DataFrame(tensors["places"], manifest["binned_nouns"], manifest["attributes"]))
        slope, offset = map(float, manifest["calibration"])
        lexicon = Lexicon(vectors, nouns, verbs, bins, settings.kind.reads_events)
        return PlausibilityModel(settings, lexicon, tensors, (slope, offset), manifest["trained_on"])
