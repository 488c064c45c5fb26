"""A triple's concepts, in the folded form in which they are compared. No Django here."""

import re
from hashlib import blake2b

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from projects.text import fold

CONCEPT_SIDES = ("subject", "object")
SPACING_AND_PUNCTUATION = re.compile(r"[\s\-_.,;:!?'\"()/\u200b-\u2027\u3001\u3002\u3008-\u3011\u00b7\ufeff]+")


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


def loose_keys(triples: pd.DataFrame) -> "pd.Series[str]":
    """The same for triples that differ only in spacing and punctuation: "T-shirt" and "t shirt"."""
    parts = []
    for field in ("subject", "predicate", "object"):
        codes, distinct = folded_codes(triples[field])
        parts.append(np.array([SPACING_AND_PUNCTUATION.sub("", text) + "\n" for text in distinct], dtype=object)[codes])
    return pd.Series(parts[0] + parts[1] + parts[2], triples.index, dtype=object)


def drawn_order(keys: "pd.Series[str]", seed: int) -> "pd.Series[int]":
    """A random number from 1 to 2**30 for each item key. It depends on the key and the seed, not on the other items."""
    digests = (blake2b(f"{seed} {key}".encode(), digest_size=4).digest() for key in keys.tolist())
    return pd.Series([1 + (int.from_bytes(digest) >> 2) for digest in digests], keys.index, dtype="int64")
