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
from modeling.salience.features import RECIPE, FeatureSource
from modeling.salience.head import Head
from modeling.salience.sentences import sentences_of
from modeling.salience.settings import Settings
from projects.errors import Refusal
from projects.progress import Progress, portion, silent

FORMAT = "bsee-salience-model"
FORMAT_VERSION = 1
MANIFEST = "model.json"
HEAD = "head.safetensors"
# Bounds the memory that scoring a large pool takes.
ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class SalienceModel:
    settings: Settings
    phrasings: Mapping[str, Phrasing]
    source: FeatureSource
    head: Head
    threshold: float
    """A triple is predicted salient when its score is at least this."""
    tuned: bool
    """False when dev lacked a class: the threshold is then the default, and the scores are not calibrated."""

    def score(self, triples: pd.DataFrame, progress: Progress = silent) -> np.ndarray:
        """The probability that each triple is salient."""
        scores = np.empty(len(triples))
        for start in range(0, len(triples), ROWS_AT_ONCE):
            end = min(start + ROWS_AT_ONCE, len(triples))
            sentences = sentences_of(triples.iloc[start:end], self.phrasings)
            step = portion(progress, start / len(triples), end / len(triples))
            scores[start:end] = self.head.scores(self.source.features(sentences, step))
        return scores

    def save(self, folder: Path) -> None:
        require_room_for_model(folder)
        head = safetensors.numpy.save({"weights": self.head.weights, "bias": np.array([self.head.bias])})
        manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "settings": asdict(self.settings),
            "encoder_revision": self.source.revision,
            "feature_recipe": RECIPE,
            "threshold": self.threshold,
            "tuned": self.tuned,
            "phrasings": {predicate: asdict(phrasing) for predicate, phrasing in self.phrasings.items()},
            # A save that is cut short between the two files is noticed, not read as a mix of two models.
            "head_sha256": hashlib.sha256(head).hexdigest(),
        }
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / MANIFEST).write_text(json.dumps(manifest, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")
            (folder / HEAD).write_bytes(head)
        except OSError as error:
            raise cannot_save(folder, error) from error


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
        head = (folder / HEAD).read_bytes()
        if hashlib.sha256(head).hexdigest() != manifest["head_sha256"]:
            raise damaged
        tensors = safetensors.numpy.load(head)
        settings = Settings(**manifest["settings"])
        return SalienceModel(
            settings=settings,
            phrasings={predicate: Phrasing(**fields) for predicate, fields in manifest["phrasings"].items()},
            source=FeatureSource(settings.encoder, manifest["encoder_revision"], cache),
            head=Head(tensors["weights"], float(tensors["bias"][0])),
            threshold=float(manifest["threshold"]),
            tuned=manifest["tuned"],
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
