from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from datasets.cues.tokens import cues_in
from projects.text import fold


@dataclass(frozen=True)
class Points:
    """Some concepts, each as two unit vectors: the encoder's, and the TF-IDF of its words and Chinese characters."""

    senses: np.ndarray
    words: sparse.csr_array

    def nearness(self, other: "Points") -> np.ndarray:
        """The mean of the two cosines, with a row for each of these and a column for each of the others."""
        return (self.senses @ other.senses.T + (self.words @ other.words.T).toarray()) / 2


class Meanings:
    def __init__(self, concepts: Sequence[str], vectors: np.ndarray) -> None:
        texts = [fold(concept) for concept in concepts]
        self.places = {text: place for place, text in enumerate(texts)}
        # Centred, because an encoder's vectors all point much the same way.
        self.senses = normalize(vectors - vectors.mean(axis=0))
        words = [{text, *cues} for text, cues in zip(texts, cues_in(texts)[0], strict=True)]
        self.words = sparse.csr_array(TfidfVectorizer(analyzer=list, dtype=np.float32).fit_transform(words))

    def of(self, concepts: Iterable[str]) -> Points:
        places = np.array([self.places[fold(concept)] for concept in concepts], dtype=int)
        return Points(self.senses[places], self.words[places])
