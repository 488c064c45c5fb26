"""The features of sentences, from the cache where possible. torch and the encoder load only for the rest."""

import json
from collections.abc import Generator, Sequence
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
    def __init__(self, encoder: str, revision: str, cache: Path, *, with_attention: bool = False) -> None:
        """`with_attention` adds a large third block to the links and the states."""
        self.encoder, self.revision, self.with_attention = encoder, revision, with_attention
        self.cache = FeatureCache(cache, f"{'attention' if with_attention else 'salience'} {RECIPE} {revision}")
        self.probe: Probe | None = None

    def features(self, sentences: Sequence[Sentence], progress: Progress = silent) -> Features:
        blocks = self.blocks(sentences, progress)
        return Features(blocks["links"], blocks["states"])

    def blocks(self, sentences: Sequence[Sentence], progress: Progress) -> dict[str, np.ndarray]:
        keys = [json.dumps(sentence, ensure_ascii=False) for sentence in sentences]
        sentence_of = dict(zip(keys, sentences, strict=True))
        stored = self.cache.fill(
            keys,
            lambda missing: self.encode(missing, [sentence_of[key] for key in missing], progress),
            lambda share: progress(ENCODING, share),
        )
        rows = [safetensors.numpy.load(stored[key]) for key in keys]
        return {name: np.stack([row[name] for row in rows]) for name in rows[0]}

    def encode(self, keys: list[str], sentences: list[Sentence], progress: Progress) -> Generator[dict[str, bytes]]:
        if self.probe is None:
            files = find_encoder(self.encoder, self.revision, progress)
            progress(LOADING, 0)
            from modeling.salience.probe import Probe

            self.probe = Probe(files, self.with_attention)

        with closing(self.probe.batches(sentences)) as batches:
            for places, blocks in batches:
                yield {
                    keys[place]: safetensors.numpy.save({name: block[row] for name, block in blocks.items()})
                    for row, place in enumerate(places)
                }
