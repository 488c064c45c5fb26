"""Vectors of words and of events from a transformers encoder or a file."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from modeling.encoders.files import find_encoder
from modeling.encoders.language import ENGLISH, SENTENCE_ENCODERS, language_of
from modeling.encoders.mean_states import MeanStates
from modeling.plausibility.glove import GloveFile
from modeling.plausibility.settings import Settings
from projects.progress import Progress, silent

# Alone, "duck", "hammer" or "fly" could be a noun or a verb. A word is the mean of its readings in these frames.
NOUN_FRAMES = {ENGLISH: ("{}", "a photo of a {}", "How big is a {}?")}
VERB_FRAMES = {ENGLISH: ("to {} something", "You can {} an object.", "What does it take to {} something?")}
NO_FRAME = ("{}",)
EVENT_DEPTH = 0.5


class EncodedWords:
    def __init__(self, name: str, revision: str, language: str, cache: Path) -> None:
        self.name, self.revision, self.language = name, revision, language
        self.last, self.middle = (MeanStates(name, revision, cache, depth) for depth in (1, EVENT_DEPTH))

    def nouns(self, words: Sequence[str], progress: Progress = silent) -> np.ndarray:
        return self._in_frames(words, NOUN_FRAMES.get(self.language, NO_FRAME), progress)

    def verbs(self, words: Sequence[str], progress: Progress = silent) -> np.ndarray:
        return self._in_frames(words, VERB_FRAMES.get(self.language, NO_FRAME), progress)

    def events(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        return self.middle.of(texts, progress)

    def _in_frames(self, words: Sequence[str], frames: Sequence[str], progress: Progress) -> np.ndarray:
        vectors = self.last.of([frame.format(word) for word in words for frame in frames], progress)
        return vectors.reshape(len(words), len(frames), -1).mean(axis=1)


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
