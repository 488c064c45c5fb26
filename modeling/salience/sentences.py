"""Triples as the sentences that an encoder reads."""

from collections.abc import Mapping

import pandas as pd

from annotation.phrasing import Phrasing, phrasing_for
from projects.text import fold

Sentence = tuple[tuple[str, str], ...]
"""The (text, field) pieces of `Phrasing.parts`."""

FIELDS = ["subject", "predicate", "object"]
# So that a paragraph pasted into one cell does not push the other fields out of the encoder's window.
LONGEST_FIELD = 100


def field_text(text: str) -> str:
    """Folded, so that every spelling of a triple gets the same score."""
    return fold(text)[:LONGEST_FIELD]


def sentences_of(triples: pd.DataFrame, phrasings: Mapping[str, Phrasing]) -> list[Sentence]:
    sentences = []
    for subject, predicate, object_ in triples[FIELDS].itertuples(index=False):
        texts = map(field_text, (subject, predicate, object_))
        sentences.append(tuple(phrasing_for(predicate, phrasings).parts(dict(zip(FIELDS, texts, strict=True)))))
    return sentences


def character_spans(sentence: Sentence, field: str) -> list[tuple[int, int]]:
    spans, start = [], 0
    for text, its_field in sentence:
        if its_field == field:
            spans.append((start, start + len(text)))
        start += len(text)
    return spans
