"""The default encoder for a body of text, told by its script."""

import re
from collections.abc import Iterable

from projects.text import fold

CHINESE = "google-bert/bert-base-chinese"
ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

HAN = re.compile(r"[\u3400-\u9fff]")
KANA_OR_HANGUL = re.compile(r"[\u3040-\u30ff\uac00-\ud7af]")
# Real data has brand names and loan words in another script.
ONE_LANGUAGE_SHARE = 0.9


def encoder_for_language(texts: Iterable[str]) -> str:
    choices = [encoder_for_text(fold(text)) for text in texts]
    for encoder in (CHINESE, ENGLISH):
        if choices.count(encoder) > ONE_LANGUAGE_SHARE * len(choices):
            return encoder
    return MULTILINGUAL


def encoder_for_text(text: str) -> str:
    if HAN.search(text) and not KANA_OR_HANGUL.search(text):
        return CHINESE
    return ENGLISH if all(letter.isascii() for letter in text if letter.isalpha()) else MULTILINGUAL
