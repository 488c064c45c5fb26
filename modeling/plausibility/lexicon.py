"""What the models know about words: their vectors, and bins for every noun. No event's label is used here."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from modeling.plausibility.bins import Bins
from modeling.plausibility.propagation.nouns import BinPredictor
from modeling.plausibility.vectors import WordVectors
from projects.progress import Progress, portion, silent
from projects.text import fold

FIELDS = ["subject", "predicate", "object"]
LEADING_DIRECTIONS = 64
EMPHASIS = 0.8

Tensors = dict[str, np.ndarray]


@dataclass(frozen=True)
class Space:
    centre: np.ndarray
    axes: np.ndarray
    spreads: np.ndarray
    """Of the words along each axis, as a share of the widest."""

    @classmethod
    def of(cls, vectors: np.ndarray) -> "Space":
        centre = vectors.mean(axis=0)
        _, spreads, axes = randomized_svd(normalize(vectors - centre), LEADING_DIRECTIONS, random_state=0)
        return cls(centre, axes.T, spreads / (spreads[0] or 1))

    def place(self, vectors: np.ndarray) -> np.ndarray:
        """Centred and of length one. A word without a vector sits at the centre."""
        return normalize(vectors - self.centre) * vectors.any(axis=1, keepdims=True)

    def words(self, names: pd.Index, placed: np.ndarray) -> "Words":
        """The directions in which many words differ carry over to new words, so they count for more."""
        leading, stretch = placed @ self.axes, ((self.spreads + 0.1) / (self.spreads[-1] + 0.1)) ** EMPHASIS - 1
        return Words(names, normalize(placed + (leading * stretch) @ self.axes.T), leading)


@dataclass(frozen=True)
class Words:
    names: pd.Index
    vectors: np.ndarray
    leading: np.ndarray
    """The vectors in their leading directions, for the paper's models."""


@dataclass(frozen=True)
class Events:
    nouns: Words
    verbs: Words
    bins: np.ndarray
    """For each noun and attribute: people's bin, or else the expected one."""
    rows: np.ndarray
    """For each event, the places of its subject, verb and object among the words."""
    wholes: np.ndarray
    """For each event, its vector as one text. There are no columns unless the model reads them."""
    given_differences: np.ndarray | None = None
    """For each event, where pairs were predicted instead of nouns."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: np.ndarray | slice) -> "Events":
        given = None if self.given_differences is None else self.given_differences[which]
        return replace(self, rows=self.rows[which], wholes=self.wholes[which], given_differences=given)

    @property
    def differences(self) -> np.ndarray:
        """The subject's bins less the object's."""
        if self.given_differences is not None:
            return self.given_differences
        return self.bins[self.rows[:, 0]] - self.bins[self.rows[:, 2]]


def folded(events: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: events[name].map({text: fold(text) for text in set(events[name])}) for name in FIELDS})


def nouns_of(events: pd.DataFrame) -> pd.Series:
    """How often each folded noun occurs, in alphabetical order."""
    words = folded(events)
    return pd.concat([words["subject"], words["object"]]).value_counts().sort_index()


@dataclass(frozen=True)
class Lexicon:
    vectors: WordVectors
    noun_space: Space
    verb_space: Space
    bins: Bins
    reads_events: bool

    @classmethod
    def of(
        cls, events: pd.DataFrame, bins: Bins, vectors: WordVectors, reads_events: bool, progress: Progress
    ) -> "Lexicon":
        nouns = vectors.nouns(sorted({*nouns_of(events).index, *bins.places.index}), portion(progress, 0, 0.7))
        verbs = vectors.verbs(sorted(set(folded(events)["predicate"])), portion(progress, 0.7, 1))
        return cls(vectors, Space.of(nouns), Space.of(verbs), bins, reads_events)

    def knowing(self, bins: Bins) -> "Lexicon":
        return replace(self, bins=bins)

    def noun_vectors(self, nouns: pd.Index, progress: Progress = silent) -> np.ndarray:
        return self.noun_space.place(self.vectors.nouns(list(nouns), progress))

    @cached_property
    def predictors(self) -> dict[str, BinPredictor]:
        places = {name: self.bins.places[name].dropna() for name in self.bins.attributes}
        return {name: BinPredictor(self.noun_vectors(each.index), each.to_numpy(int)) for name, each in places.items()}

    def encode(self, events: pd.DataFrame, progress: Progress = silent) -> Events:
        words = folded(events)
        nouns, verbs = nouns_of(events).index, pd.Index(sorted(set(words["predicate"])))
        noun_vectors = self.noun_vectors(nouns, portion(progress, 0, 0.2))
        verb_vectors = self.verb_space.place(self.vectors.verbs(list(verbs)))
        bins = self.bins.places.reindex(index=nouns, columns=self.bins.attributes).to_numpy(np.float32, copy=True)
        for column, name in zip(bins.T, self.bins.attributes, strict=True):
            if (missing := np.isnan(column)).any():
                column[missing] = self.predictors[name].expected(noun_vectors[missing])
        rows = [
            names.get_indexer(pd.Index(words[name])) for names, name in zip((nouns, verbs, nouns), FIELDS, strict=True)
        ]
        texts = [" ".join(event) for event in words.to_numpy()]
        wholes = (
            self.vectors.events(texts, portion(progress, 0.2, 1)) if self.reads_events else np.zeros((len(texts), 0))
        )
        return Events(
            self.noun_space.words(nouns, noun_vectors),
            self.verb_space.words(verbs, verb_vectors),
            bins,
            np.column_stack(rows),
            wholes,
        )
