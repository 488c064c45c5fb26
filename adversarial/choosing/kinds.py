"""Which concepts may stand in for which."""

from collections import Counter
from collections.abc import Collection, Iterable

import pandas as pd

from datasets.concepts import CONCEPT_SIDES
from projects.text import fold

# Each costs a pass through the encoder.
MOST_OF_A_KIND = 5000

Kind = tuple[str, ...]
"""A type, or a folded predicate and a side."""


class Kinds:
    """A concept's kind is its type if it has one, and otherwise its place in a predicate."""

    def __init__(self, triples: pd.DataFrame, types: Iterable[tuple[str, str]], barred: Collection[str]) -> None:
        """`types` has names and their types. The `barred` concepts, folded, are of no kind."""
        self.triples, self.barred = triples, barred
        self.listed = {fold(name): (name, each) for name, each in types}
        self.found: dict[Kind, list[str]] = {}

    def kind_of(self, concept: str, predicate: str, side: str) -> Kind:
        listed = self.listed.get(fold(concept))
        return (listed[1],) if listed else (fold(predicate), side)

    def members(self, kind: Kind) -> list[str]:
        """One spelling of each, the most used first."""
        if kind not in self.found:
            spellings = self._of_type(*kind) if len(kind) == 1 else self._in_place(*kind)
            distinct: dict[str, str] = {}
            for spelling in spellings:
                distinct.setdefault(fold(spelling), spelling)
            self.found[kind] = [each for key, each in distinct.items() if key not in self.barred][:MOST_OF_A_KIND]
        return self.found[kind]

    def _of_type(self, wanted: str) -> list[str]:
        uses = Counter(fold(concept) for side in CONCEPT_SIDES for concept in self.triples[side].tolist())
        return sorted(
            (name for name, each in self.listed.values() if each == wanted), key=lambda name: -uses[fold(name)]
        )

    def _in_place(self, predicate: str, side: str) -> list[str]:
        spellings = [each for each in self.triples["predicate"].unique() if fold(each) == predicate]
        concepts = self.triples.loc[self.triples["predicate"].isin(spellings), side]
        return [concept for concept, _ in Counter(concepts.tolist()).most_common()]
