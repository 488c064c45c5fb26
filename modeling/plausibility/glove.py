"""Word vectors from a text file in GloVe's format: a word and its numbers on each line."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from projects.errors import Refusal
from projects.progress import Progress, silent
from projects.text import fold


class GloveFile:
    def __init__(self, path: Path, revision: str | None = None) -> None:
        self.path = path.resolve()
        try:
            with self.path.open("rb") as file:
                self.revision = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise Refusal("{file} cannot be read: {cause}.", file=path.name, cause=error.strerror) from error
        if revision not in (None, self.revision):
            raise Refusal("{file} has changed since the model was trained. Put it back, or train again.", file=path)
        self.missing: set[str] = set()
        self.found: dict[str, np.ndarray] = {}
        self.width = 0

    def nouns(self, words: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """A phrase gets the mean of its words. What the file lacks gets zeros."""
        if wanted := {part for word in words for part in word.split()} - self.found.keys() - self.missing:
            self._scan(wanted)
            self.missing |= wanted - self.found.keys()
        if not self.found:
            raise Refusal("{file} has a vector for none of the words.", file=self.path.name)
        known = [[self.found[part] for part in word.split() if part in self.found] for word in words]
        return np.array([np.mean(parts, axis=0) if parts else np.zeros(self.width) for parts in known], np.float32)

    verbs = nouns

    def events(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """Such a file says nothing about words in context."""
        return np.zeros((len(texts), 0), np.float32)

    def _scan(self, wanted: set[str]) -> None:
        """Of spellings that fold alike the first counts, as such files list the commonest first."""
        with self.path.open(encoding="utf-8-sig", errors="replace") as file:
            for row, line in enumerate(file, 1):
                word, *rest = line.split(maxsplit=1) or [""]
                if not rest or (row == 1 and word.isdecimal() and rest[0].strip().isdecimal()):
                    continue  # A blank line, or word2vec's two counts.
                self.width = self.width or len(rest[0].split())
                if (word := fold(word)) in wanted and word not in self.found:
                    cells = rest[0].split()
                    if len(cells) <= self.width:  # More is an entry with spaces in it.
                        self.found[word] = self._numbers(row, cells)

    def _numbers(self, row: int, cells: list[str]) -> np.ndarray:
        fault = Refusal(
            "{file}, row {row}: a word and {count} numbers were expected.",
            file=self.path.name,
            row=row,
            count=self.width,
        )
        try:
            vector = np.array(cells, dtype=np.float32)
        except ValueError:
            raise fault from None
        if len(vector) != self.width or not np.isfinite(vector).all():
            raise fault
        return vector
