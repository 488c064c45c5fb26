"""A triple's concepts, in the folded form in which they are compared. No Django here."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from projects.text import fold

CONCEPT_SIDES = ("subject", "object")


def folded_codes(texts: "pd.Series[str]") -> tuple[NDArray[np.intp], list[str]]:
    """A code for each text, and the folded texts that the codes stand for, sorted."""
    codes, spellings = pd.factorize(texts.fillna(""))
    merged, distinct = pd.factorize(pd.Index([fold(str(text)) for text in spellings.tolist()]), sort=True)
    return merged[codes], distinct.tolist()


def folded(texts: "pd.Series[str]") -> "pd.Series[str]":
    codes, distinct = folded_codes(texts)
    return pd.Series(np.array(distinct, dtype=object)[codes], texts.index, dtype=object)


def concepts_of(triples: pd.DataFrame) -> set[str]:
    return {fold(text) for side in CONCEPT_SIDES for text in triples[side].unique().tolist()}


def holds_any(triples: pd.DataFrame, concepts: set[str]) -> "pd.Series[bool]":
    return folded(triples["subject"]).isin(concepts) | folded(triples["object"]).isin(concepts)
