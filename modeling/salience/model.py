"""A trained salience model, and its folder on disk."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from annotation.phrasing import Phrasing
from modeling.calibration import Calibration, calibrated
from modeling.model_folders import opened_folder, save_folder
from modeling.salience.features import RECIPE
from modeling.salience.scorer import LOG_ODDS, Scorer, Setup, Stored, module_of
from modeling.salience.sentences import FIELDS
from modeling.salience.settings import Settings
from projects.progress import Progress, portion, silent
from projects.text import fold

FORMAT_VERSION = 2
HEADER = {"format": "bsee-salience-model", "format_version": FORMAT_VERSION, "feature_recipe": RECIPE}
# Bounds the memory that scoring a large pool takes.
ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class SalienceModel:
    setup: Setup
    scorer: Scorer
    calibration: Calibration
    threshold: float
    """A triple is predicted salient when its score is at least this."""
    tuned: bool
    """False when dev lacked a class: the threshold is then the default, and the scores are not calibrated."""
    trained_on: int
    dev_scores: np.ndarray | None = None
    """Kept from training, so that nobody scores dev twice. They are not saved."""

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def phrasings(self) -> Mapping[str, Phrasing]:
        return self.setup.phrasings

    def score(self, triples: pd.DataFrame, progress: Progress = silent) -> np.ndarray:
        """The probability that each triple is salient."""
        return self.predict(triples, progress)["score"].to_numpy()

    def predict(self, triples: pd.DataFrame, progress: Progress = silent) -> pd.DataFrame:
        """`score` and `salient`, with the index of `triples`. PMI-tuning adds `sufficiency`, `necessity` and `pmi`."""
        outputs = outputs_of(self.scorer, triples, progress)
        scores = calibrated(outputs.pop(LOG_ODDS), self.calibration)
        return pd.DataFrame({"score": scores, "salient": scores >= self.threshold, **outputs}, index=triples.index)

    def save(self, folder: Path) -> None:
        stored = self.scorer.stored()
        manifest = HEADER | {
            "settings": asdict(self.settings),
            "encoder_revision": self.setup.revision,
            "calibration": self.calibration,
            "threshold": self.threshold,
            "tuned": self.tuned,
            "trained_on": self.trained_on,
            "phrasings": {predicate: asdict(phrasing) for predicate, phrasing in self.phrasings.items()},
            "facts": stored.facts,
        }
        save_folder(folder, manifest, stored.tensors)


def outputs_of(scorer: Scorer, triples: pd.DataFrame, progress: Progress) -> dict[str, np.ndarray]:
    """Each distinct triple is scored once, so that rounding cannot give its repeats different scores."""
    if triples.empty:
        return {LOG_ODDS: np.empty(0)}
    places = triples.groupby([triples[field].map(fold).to_numpy() for field in FIELDS], sort=False).ngroup().to_numpy()
    triples, parts = triples.iloc[np.unique(places, return_index=True)[1]], []
    for start in range(0, len(triples), ROWS_AT_ONCE):
        end = min(start + ROWS_AT_ONCE, len(triples))
        parts.append(
            scorer.outputs(triples.iloc[start:end], portion(progress, start / len(triples), end / len(triples)))
        )
    return {name: np.concatenate([part[name] for part in parts], dtype=float)[places] for name in parts[0]}


def load_model(folder: Path, cache: Path) -> SalienceModel:
    with opened_folder(folder, HEADER) as (manifest, tensors):
        phrasings = {predicate: Phrasing(**fields) for predicate, fields in manifest["phrasings"].items()}
        setup = Setup(Settings(**manifest["settings"]), phrasings, manifest["encoder_revision"], cache)
        slope, offset = map(float, manifest["calibration"])
        return SalienceModel(
            setup=setup,
            scorer=module_of(setup.settings).restore(setup, Stored(tensors, manifest["facts"])),
            calibration=(slope, offset),
            threshold=float(manifest["threshold"]),
            tuned=manifest["tuned"],
            trained_on=manifest["trained_on"],
        )
