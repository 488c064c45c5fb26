"""A model on disk: a JSON manifest and its weights as safetensors. Reading one runs no code from it."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from projects.errors import Refusal

MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"


def save_folder(folder: Path, manifest: Mapping[str, Any], tensors: Mapping[str, np.ndarray]) -> None:
    """`manifest` has a `format` that begins with "bsee-"."""
    require_room_for_model(folder)
    weights = safetensors.numpy.save({name: np.ascontiguousarray(each) for name, each in tensors.items()})
    # A save that is cut short between the two files is noticed, not read as a mix of two models.
    text = json.dumps({**manifest, "weights_sha256": hashlib.sha256(weights).hexdigest()}, ensure_ascii=False, indent=2)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")
        (folder / WEIGHTS).write_bytes(weights)
    except OSError as error:
        raise cannot_save(folder, error) from error


@contextmanager
def opened_folder(folder: Path, header: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], dict[str, np.ndarray]]]:
    """The manifest, which must agree with `header`, and the weights. What the block misses in them is damage."""
    manifest = read_manifest(folder)
    if manifest.get("format") != header["format"]:
        raise Refusal("{folder} is not a model. Name a folder that “bsee train” wrote.", folder=folder)
    if any(manifest.get(name) != value for name, value in header.items()):
        raise Refusal(
            "The model in {folder} was saved by another version of BSEE Workbench. Use that version, or train again.",
            folder=folder,
        )
    damaged = Refusal("The model in {folder} is damaged. Copy it again, or train again.", folder=folder)
    try:
        weights = (folder / WEIGHTS).read_bytes()
        if hashlib.sha256(weights).hexdigest() != manifest["weights_sha256"]:
            raise damaged
        yield manifest, safetensors.numpy.load(weights)
    except (OSError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise damaged from error


def read_manifest(folder: Path) -> dict[str, Any]:
    """Empty unless the folder holds one of our models."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return {}
    return manifest if isinstance(manifest, dict) and str(manifest.get("format")).startswith("bsee-") else {}


def require_room_for_model(folder: Path) -> None:
    """A model goes into a new folder, an empty one, or over another model."""
    try:
        taken = any(folder.iterdir())
    except FileNotFoundError:
        return
    except OSError as error:
        raise cannot_save(folder, error) from error
    if taken and not read_manifest(folder):
        raise Refusal("{folder} holds files and is not a model. Name a new or empty folder.", folder=folder)


def cannot_save(folder: Path, error: OSError) -> Refusal:
    return Refusal("The model cannot be saved in {folder}: {cause}.", folder=folder, cause=error.strerror)
