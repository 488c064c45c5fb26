"""The features of sentences, from the cache where possible. torch and the encoder load only for the rest."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy

from modeling.encoders.cache import FeatureCache
from modeling.encoders.files import find_encoder
from modeling.salience.sentences import Sentence
from projects.errors import gettext_noop
from projects.progress import Progress, silent

if TYPE_CHECKING:
    from modeling.salience.probe import Probe

RECIPE = 1
"""Which features these are. Caches and saved models of another recipe are not used."""

LOADING = gettext_noop("Loading the encoder")
ENCODING = gettext_noop("Encoding triples")


@dataclass(frozen=True)
class Features:
    links: np.ndarray
    """How subject and object relate: attention between them for each head, and their similarity at each layer."""
    states: np.ndarray
    """What they are: the mean state of each."""

    def __getitem__(self, rows: slice) -> "Features":
        return Features(self.links[rows], self.states[rows])

    def matrix(self) -> np.ndarray:
        return np.hstack([self.links, self.states], dtype=np.float32)


class FeatureSource:
    def __init__(self, encoder: str, revision: str, cache: Path) -> None:
        self.encoder = encoder
        self.revision = revision
        self.cache = FeatureCache(cache, f"salience {RECIPE} {revision}")
        self.probe: Probe | None = None

    def features(self, sentences: Sequence[Sentence], progress: Progress = silent) -> Features:
        keys = [json.dumps(sentence, ensure_ascii=False) for sentence in sentences]
        distinct = dict(zip(keys, sentences, strict=True))
        stored = self.cache.read(distinct)
        if missing := {key: sentence for key, sentence in distinct.items() if key not in stored}:
            stored |= self.encode(missing, progress)
        progress(ENCODING, 1)
        rows = [safetensors.numpy.load(stored[key]) for key in keys]
        return Features(np.stack([row["links"] for row in rows]), np.stack([row["states"] for row in rows]))

    def encode(self, sentences: dict[str, Sentence], progress: Progress) -> dict[str, bytes]:
        if self.probe is None:
            files = find_encoder(self.encoder, self.revision, progress)
            progress(LOADING, 0)
            from modeling.salience.probe import Probe

            self.probe = Probe(files)

        keys = list(sentences)
        encoded: dict[str, bytes] = {}
        with closing(self.probe.batches(list(sentences.values()))) as batches:
            for places, (links, states) in batches:
                batch = {keys[place]: pack(links[row], states[row]) for row, place in enumerate(places)}
                self.cache.write(batch)
                encoded |= batch
                progress(ENCODING, len(encoded) / len(keys))
        return encoded


def pack(links: np.ndarray, states: np.ndarray) -> bytes:
    return safetensors.numpy.save({"links": links.astype(np.float16), "states": states.astype(np.float16)})
