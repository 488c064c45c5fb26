"""A trained salience model, and its folder on disk."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors.numpy

from annotation.phrasing import Phrasing
from modeling.calibration import Calibration, calibrated
from modeling.salience.features import RECIPE
from modeling.salience.scorer import LOG_ODDS, Scorer, Setup, Stored, module_of
from modeling.salience.sentences import FIELDS
from modeling.salience.settings import Settings
from projects.errors import Refusal
from projects.progress import Progress, portion, silent
from projects.text import fold

FORMAT = "bsee-salience-model"
FORMAT_VERSION = 2
MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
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
        require_room_for_model(folder)
        stored = self.scorer.stored()
        weights = safetensors.numpy.save(stored.tensors)
        manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "settings": asdict(self.settings),
            "encoder_revision": self.setup.revision,
            "feature_recipe": RECIPE,
            "calibration": self.calibration,
            "threshold": self.threshold,
            "tuned": self.tuned,
            "trained_on": self.trained_on,
            "phrasings": {predicate: asdict(phrasing) for predicate, phrasing in self.phrasings.items()},
            # A save that is cut short between the two files is noticed, not read as a mix of two models.
            "weights_sha256": hashlib.sha256(weights).hexdigest(),
            "facts": stored.facts,
        }
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / MANIFEST).write_text(json.dumps(manifest, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
            (folder / WEIGHTS).write_bytes(weights)
        except OSError as error:
            raise cannot_save(folder, error) from error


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
    manifest = read_manifest(folder)
    if manifest is None:
        raise Refusal("{folder} is not a model. Name a folder that “bsee train” wrote.", folder=folder)
    if (manifest.get("format_version"), manifest.get("feature_recipe")) != (FORMAT_VERSION, RECIPE):
        raise Refusal(
            "The model in {folder} was saved by another version of BSEE Workbench. Use that version, or train again.",
            folder=folder,
        )
    damaged = Refusal("The model in {folder} is damaged. Copy it again, or train again.", folder=folder)
    try:
        weights = (folder / WEIGHTS).read_bytes()
        if hashlib.sha256(weights).hexdigest() != manifest["weights_sha256"]:
            raise damaged
        phrasings = {predicate: Phrasing(**fields) for predicate, fields in manifest["phrasings"].items()}
        setup = Setup(Settings(**manifest["settings"]), phrasings, manifest["encoder_revision"], cache)
        slope, offset = map(float, manifest["calibration"])
        return SalienceModel(
            setup=setup,
            scorer=module_of(setup.settings).restore(setup, Stored(safetensors.numpy.load(weights), manifest["facts"])),
            calibration=(slope, offset),
            threshold=float(manifest["threshold"]),
            tuned=manifest["tuned"],
            trained_on=manifest["trained_on"],
        )
    except (OSError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise damaged from error


def read_manifest(folder: Path) -> dict[str, Any] | None:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return None
    return manifest if isinstance(manifest, dict) and manifest.get("format") == FORMAT else None


def require_room_for_model(folder: Path) -> None:
    """A model goes into a new folder, an empty one, or over another model."""
    try:
        taken = any(folder.iterdir())
    except FileNotFoundError:
        return
    except OSError as error:
        raise cannot_save(folder, error) from error
    if taken and read_manifest(folder) is None:
        raise Refusal("{folder} holds files and is not a model. Name a new or empty folder.", folder=folder)


def cannot_save(folder: Path, error: OSError) -> Refusal:
    return Refusal("The model cannot be saved in {folder}: {cause}.", folder=folder, cause=error.strerror)
