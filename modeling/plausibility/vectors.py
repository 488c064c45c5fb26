"""Vectors of words and of events from a transformers encoder, which loads only for those not cached on disk."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from modeling.encoders.cache import FeatureCache
from modeling.encoders.files import find_encoder
from modeling.encoders.language import ENGLISH, SENTENCE_ENCODERS, language_of
from modeling.plausibility.glove import GloveFile
from modeling.plausibility.settings import Settings
from projects.errors import gettext_noop
from projects.progress import Progress, silent

if TYPE_CHECKING:
    from modeling.encoders.loading import Encoder

ENCODING = gettext_noop("Encoding words and events")

# Alone, "duck", "hammer" or "fly" could be a noun or a verb. A word is the mean of its readings in these frames.
NOUN_FRAMES = {ENGLISH: ("{}", "a photo of a {}", "How big is a {}?")}
VERB_FRAMES = {ENGLISH: ("to {} something", "You can {} an object.", "What does it take to {} something?")}
NO_FRAME = ("{}",)
EVENT_DEPTH = 0.5


class EncodedWords:
    def __init__(self, name: str, revision: str, language: str, cache: Path) -> None:
        self.name, self.revision, self.language = name, revision, language
        self.last, self.middle = (MeanStates(name, revision, depth, cache) for depth in (1, EVENT_DEPTH))

    def nouns(self, words: Sequence[str], progress: Progress = silent) -> np.ndarray:
        return self._in_frames(words, NOUN_FRAMES.get(self.language, NO_FRAME), progress)

    def verbs(self, words: Sequence[str], progress: Progress = silent) -> np.ndarray:
        return self._in_frames(words, VERB_FRAMES.get(self.language, NO_FRAME), progress)

    def events(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        return self.middle.of(texts, progress)

    def _in_frames(self, words: Sequence[str], frames: Sequence[str], progress: Progress) -> np.ndarray:
        vectors = self.last.of([frame.format(word) for word in words for frame in frames], progress)
        return vectors.reshape(len(words), len(frames), -1).mean(axis=1)


class MeanStates:
    """Each text's mean state, at a share of the encoder's depth."""

    def __init__(self, name: str, revision: str, depth: float, cache: Path) -> None:
        self.name, self.revision, self.depth = name, revision, depth
        self.cache = FeatureCache(cache, f"mean state at {depth:.2f} {revision}")
        self.encoder: Encoder | None = None

    def of(self, texts: Sequence[str], progress: Progress) -> np.ndarray:
        stored = self.cache.read(texts)
        if missing := [text for text in dict.fromkeys(texts) if text not in stored]:
            stored |= self._encode(missing, progress)
        return np.stack([np.frombuffer(stored[text], np.float16) for text in texts], dtype=np.float32)

    def _encode(self, texts: list[str], progress: Progress) -> dict[str, bytes]:
        import torch

        from modeling.encoders.batching import run_batches, unpadded_batches
        from modeling.encoders.loading import load_encoder

        self.encoder = self.encoder or load_encoder(find_encoder(self.name, self.revision, progress), self.depth)
        encoder = self.encoder
        tokens, device = encoder.tokens_of(texts), encoder.network.device
        rows = [(*encoder.opening, *tokens[text][: encoder.max_tokens - 2], *encoder.separator) for text in texts]

        def run(batch: list[int]) -> np.ndarray:
            states = encoder.network(torch.tensor([rows[place] for place in batch], device=device)).last_hidden_state
            return torch.nn.functional.normalize(states.mean(dim=1)).half().cpu().numpy()

        encoded: dict[str, bytes] = {}
        with closing(run_batches(run, unpadded_batches(list(map(len, rows)), device), device)) as batches:
            for places, vectors in batches:
                batch = {texts[place]: vector.tobytes() for place, vector in zip(places, vectors, strict=True)}
                self.cache.write(batch)
                encoded |= batch
                progress(ENCODING, len(encoded) / len(texts))
        return encoded


WordVectors = EncodedWords | GloveFile


def open_vectors(settings: Settings, words: Iterable[str], cache: Path, progress: Progress = silent) -> WordVectors:
    if settings.vectors:
        return GloveFile(Path(settings.vectors))
    language = language_of(words)
    files = find_encoder(settings.encoder or SENTENCE_ENCODERS[language], progress=progress)
    return EncodedWords(files.name, files.revision, language, cache)


def naming(vectors: WordVectors, settings: Settings) -> Settings:
    """The settings, with where the vectors were found."""
    if isinstance(vectors, GloveFile):
        return replace(settings, vectors=str(vectors.path))
    return replace(settings, encoder=vectors.name)
