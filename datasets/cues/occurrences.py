"""Which triples hold which cue, and on which side."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from datasets.concepts import CONCEPT_SIDES, folded_codes
from datasets.cues.tokens import WORD, cues_in

SIDES = (*CONCEPT_SIDES, "predicate")


@dataclass(frozen=True)
class Occurrences:
    cues: list[str]
    kinds: list[str]
    by_text: sparse.csr_array
    """A row for each distinct concept or predicate, and a column for each cue."""
    texts: dict[str, NDArray[np.intp]]
    """By side, each triple's row of `by_text`."""

    def on(self, side: str) -> sparse.csr_array:
        """A row for each triple, with 1 for the cues that this side of it holds."""
        return self.by_text[self.texts[side]]

    @cached_property
    def anywhere(self) -> sparse.csr_array:
        return (self.on("subject") + self.on("object") + self.on("predicate")).minimum(1)


def find_occurrences(triples: pd.DataFrame) -> Occurrences:
    """A predicate is one cue as a whole: the parts of its name say nothing about a concept."""
    ends, concepts = folded_codes(pd.concat([triples[side] for side in CONCEPT_SIDES]))
    verbs, predicates = folded_codes(triples["predicate"])
    found, kinds = cues_in(concepts)
    found += [{predicate} for predicate in predicates]
    kinds = dict.fromkeys(predicates, WORD) | kinds
    column_of = {cue: column for column, cue in enumerate(sorted(kinds))}
    columns = np.array([column_of[cue] for cues in found for cue in sorted(cues)], dtype=np.int32)
    starts = np.cumsum([0, *map(len, found)], dtype=np.int32)
    by_text = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(found), len(kinds)))
    texts = dict(zip(SIDES, [*np.split(ends, 2), verbs + len(concepts)], strict=True))
    return Occurrences(list(column_of), [kinds[cue] for cue in column_of], by_text, texts)
